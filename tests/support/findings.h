/* What a report must find, and must not. Passes are named by their labels. */
#pragma once
#include "tests/support/tool.h"

struct expected_saving {
    const char *rule, *pass;
    json_int_t bytes;
    const char *fix; /* a part of it; or NULL */
};

/* The findings that save bytes must be exactly these, in any order. */
#define EXPECT_SAVINGS(stream, ...)                                 \
    expect_savings(stream, (struct expected_saving[]){__VA_ARGS__}, \
                   COUNT_OF(((struct expected_saving[]){__VA_ARGS__})))
#define EXPECT_NO_SAVINGS(stream) expect_savings(stream, NULL, 0)
void expect_savings(const json_t *stream, const struct expected_saving *expected, size_t count);

/* The rule must name exactly these passes, which are listed in its order and joined by ", ". */
void expect_rule_in(const json_t *stream, const char *rule, const char *passes);

json_t *pass_labelled(const json_t *stream, const char *label);
json_t *finding_in(const json_t *stream, const char *rule, const char *pass);

/* Each is about what the pass stores in its first attachment. Without a `reader`, it is the
 * one that write_and_read() adds. */
void expect_read(const json_t *stream, const char *pass, const char *how, const char *reader);
void expect_unknown_fate(const json_t *stream, const char *pass, const char *part_of_reason);

/* Compares the captures of a scene and of its twin. */
void expect_promises_kept(const char *original, const char *fixed);
