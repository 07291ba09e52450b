#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_test_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _fail(file, line);
    abort();
}

void assert_contains_at(const char *file, int line, const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_test_at(file, line, "\"%s\" is not in:\n%s", part, text ? text : "(null)");
}

struct text text_format(const char *format, ...)
{
    struct text text;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text.chars, sizeof text.chars, format, arguments);
    va_end(arguments);
    require(length >= 0 && (size_t)length < sizeof text.chars);
    return text;
}
