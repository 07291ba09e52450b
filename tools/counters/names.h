/* What a counter's name tells: whether it adds up, and whether it is one that we know. */
#pragma once
#include "tools/counters/counter.h"

/* The runs of letters and digits in lower case, each between spaces; "%" and "/" become "percent"
 * and "per". For g_free(). */
char *name_words(const char *name);

/* For a counter that comes without units. */
void counter_guess_kind(struct counter *counter);

/* Sets `known_as`, and a description if it has none. */
void counter_recognise(struct counter *counter);
