/* One tab of headless Chromium, driven over DevTools' pipe. Any error on the page, such as an
 * exception or a breach of its security policy, fails the running test. */
#pragma once
#include "tests/support/test.h"

/* For cmocka's group set-up and tear-down. */
int browser_start(void **state);
int browser_stop(void **state);

/* Returns once the page has loaded. `color_scheme` is the system's: "light" or "dark". */
void browser_open(const char *path, const char *color_scheme);

/* The value of a JavaScript expression, as text. */
struct text browser_evaluate(const char *expression);

/* The text of the first element that a CSS selector matches. */
struct text browser_text(const char *selector);

int browser_count(const char *selector);

/* With the mouse, at this fraction of the element's width. */
void browser_click_at(const char *selector, double across);
#define browser_click(selector) browser_click_at(selector, 0.5)

/* To the element that has the focus. `key` is a name such as "Enter" or "ArrowLeft". */
void browser_press(const char *key);
void browser_type(const char *text);

/* How many requests the last page made, beside the one for itself. */
int browser_requests(void);
