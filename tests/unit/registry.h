/* Queries on a Khronos XML registry, for tests that check our tables against it. */
#pragma once
#include "tests/support/test.h"

#include <libxml/tree.h>

/* Runs tests on the registry at `path`. Returns how many failed; 1 if it cannot be parsed. */
int registry_run_tests(const char *path, const struct CMUnitTest *tests, size_t count);
xmlNode *registry_root(void);

/* The value of an XPath expression, evaluated at `node`. */
struct text string_at(xmlNode *node, const char *expression);

/* Calls `check` on each node that `path` selects. Returns how many there are. */
size_t for_each(const char *path, void (*check)(xmlNode *));

/* `pattern` is an extended regular expression. */
bool matches(const char *pattern, const char *text);
