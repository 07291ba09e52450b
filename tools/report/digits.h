/* Numbers as printf() writes them, for outputs with billions, where it would take most of the time.
 * Each needs DIGITS_ROOM bytes at `text`, returns the length, and writes no NUL. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { DIGITS_ROOM = 64 };

size_t digits_of_whole(char *text, uint64_t value);

/* As "%.15g" if that reads back the same, and else as "%.17g"; a whole number with all its digits.
 */
size_t digits_of_real(char *text, double value);
