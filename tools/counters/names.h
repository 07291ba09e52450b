/* What a counter's name tells: whether it adds up, and whether it is one that we know. */
#pragma once
#include "tools/counters/counter.h"

/* The runs of letters and digits in lower case, each between spaces; "%" and "/" become "percent"
 * and "per". For g_free(). */
char *name_words(const char *name);

/* Sets its kind, unit and scale from its name, and from any unit that the file has as text. */
void counter_guess_kind(struct counter *counter, const char *unit_text);

/* Sets `known_as`, and a description if it has none. */
void counter_recognise(struct counter *counter);
