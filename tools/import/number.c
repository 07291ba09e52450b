#include "tools/import/number.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 96, EXACT_DIGITS = 18 };

/* Moves past any of `choices`, which end with NULL. */
static bool skip_any(const char **text, const char *const *choices)
{
    for (; **text && *choices; choices++)
        if (**text == **choices && g_str_has_prefix(*text, *choices)) {
            *text += strlen(*choices);
            return true;
        }
    return false;
}

static bool skip_space(const char **text)
{
    return skip_any(text, (const char *const[]){" ", "\u00a0", "\u202f", "\u2009", NULL});
}

static size_t copy_digits(const char **text, char **plain)
{
    size_t count = 0;
    for (; g_ascii_isdigit(**text); count++)
        *(*plain)++ = *(*text)++;
    return count;
}

/* False if its groups are not thousands. India's other groups have two digits. */
static bool copy_whole_part(const char **text, char **plain, enum decimal_mark mark)
{
    const char *const separators[] = {mark == MARK_POINT ? "," : ".", "'", "\u2019", NULL};
    bool can_group = **text != '0';
    size_t group = copy_digits(text, plain), groups = 1;
    can_group &= group >= 1 && group <= 3;
    for (const char *next = *text;
         (skip_any(&next, separators) || skip_space(&next)) && g_ascii_isdigit(*next); groups++) {
        if (!can_group || (groups > 1 && group != 3 && group != 2))
            return false;
        group = copy_digits(&next, plain);
        *text = next;
    }
    return groups == 1 || group == 3;
}

/* Most cells are digits, perhaps around a mark, and need none of the rest. The divisor and the
 * digits are exact, so the quotient is rounded as strtold() would. */
static bool parse_plain(const char *cell, char mark, struct number *number)
{
    int64_t digits = 0, divisor = 0;
    size_t count = 0;
    for (; count < EXACT_DIGITS && g_ascii_isdigit(*cell); count++) {
        digits = digits * 10 + (*cell++ - '0');
        divisor *= 10;
        if (*cell == mark && !divisor) {
            divisor = 1;
            cell++;
        }
    }
    *number = (struct number){divisor ? (long double)digits / divisor : digits, false};
    return count > 0 && !*cell;
}

bool number_parse(const char *cell, enum decimal_mark mark, struct number *number)
{
    if (parse_plain(cell, mark == MARK_POINT ? '.' : ',', number))
        return true;
    char plain[LONGEST_NUMBER + 1], *end = plain;
    if (strlen(cell) > LONGEST_NUMBER)
        return false;
    while (skip_space(&cell))
        ;
    if (skip_any(&cell, (const char *const[]){"-", "\u2212", NULL}))
        *end++ = '-';
    else if (*cell == '+')
        cell++;
    if (!copy_whole_part(&cell, &end, mark))
        return false;
    if (*cell == (mark == MARK_POINT ? '.' : ',')) {
        cell++;
        *end++ = '.';
        copy_digits(&cell, &end);
    }
    if (*cell == 'e' || *cell == 'E') {
        *end++ = *cell++;
        if (*cell == '+' || *cell == '-')
            *end++ = *cell++;
        copy_digits(&cell, &end);
    }
    *end = '\0';
    while (skip_space(&cell))
        ;
    number->is_percent = *cell == '%';
    char *parsed;
    number->value = strtold(plain, &parsed);
    return !cell[number->is_percent] && parsed == end && end > plain;
}

bool number_is_missing(const char *cell)
{
    static const char *const spellings[] = {"",      "-",       "--",      "\u2013", "\u2014",
                                            "?",     "n/a",     "na",      "nan",    "-nan",
                                            "null",  "none",    "#n/a",    "\\n",    "inf",
                                            "#num!", "#div/0!", "#value!", "#ref!",  "#name?"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings) && !g_ascii_isdigit(*cell); i++)
        if (g_ascii_strcasecmp(cell, spellings[i]) == 0)
            return true;
    return false;
}
