/* cmocka, with the headers it needs before it. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike cmocka's own failures, these are known not to return, so analysers follow them. */
#define fail_test(...) fail_test_at(__FILE__, __LINE__, __VA_ARGS__)
#define require(condition) ((condition) ? (void)0 : fail_test("%s", #condition))
#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, text, part)

_Noreturn void fail_test_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void assert_contains_at(const char *file, int line, const char *text, const char *part);

/* A list of strings that ends with NULL, for arguments and environments. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A short string held by value, so that a test has nothing to free. `text_format(...).chars` lives
 * until the end of the statement. */
struct text {
    char chars[2048];
};

struct text text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
