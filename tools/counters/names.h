/* What a counter's name tells: whether it adds up, and whether it is one that we know. */
#pragma once
#include "tools/counters/counter.h"

/* The runs of letters and digits in lower case, each between spaces; "%" and "/" become "percent"
 * and "per". For g_free(). */
char *name_words(const char *name);

/* Sets its kind, unit and scale from its name, and from any unit that the file has as text. */
void counter_guess_kind(struct counter *counter, const char *unit_text);

/* What else a name suggests, where counter_guess_kind() has fallen back on a count. */
enum name_hint {
    HINT_NONE,
    HINT_COUNT,   /* a unit that adds up, or a plural */
    HINT_SHARE,   /* such as "busy", which can be in percent or in cycles */
    HINT_READING, /* such as "clock" */
};

enum name_hint counter_name_hint(const char *name, const char *unit_text);

/* Sets `known_as`, and a description if it has none. */
void counter_recognise(struct counter *counter);
