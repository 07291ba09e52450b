/* Numbers as spreadsheets write them, in any locale. Pure functions. */
#pragma once
#include <stdbool.h>

enum decimal_mark { MARK_POINT, MARK_COMMA, MARKS };

struct number {
    long double value; /* wide enough for every nanosecond of a time */
    bool is_percent;
};

/* False unless the whole cell is a number when read with this decimal mark: thousands must then
 * stand in threes. */
bool number_parse(const char *cell, enum decimal_mark mark, struct number *number);

/* Whether the cell stands for "no value". */
bool number_is_missing(const char *cell);
