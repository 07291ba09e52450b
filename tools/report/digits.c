#include "tools/report/digits.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define ZERO_CHARACTERS UINT64_C(0x3030303030303030)
#define EIGHT_DIGITS UINT64_C(100000000)

/* A digit in each byte, the first in the lowest. Each step halves all groups at once: the products
 * and shifts divide by 100, and then by 10. */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (pairs - 10 * tens) << 8;
}

static inline size_t put_spread(char *text, uint64_t spread, unsigned skipped)
{
    uint64_t characters = GUINT64_TO_LE((spread + ZERO_CHARACTERS) >> 8 * skipped);
    memcpy(text, &characters, sizeof(characters));
    return 8 - skipped;
}

static inline size_t put_leading(char *text, uint64_t value)
{
    uint64_t spread = spread_digits(value);
    return put_spread(text, spread, (unsigned)__builtin_ctzll(spread | UINT64_C(1) << 56) / 8);
}

size_t digits_of_whole(char *text, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return put_leading(text, value);
    uint64_t upper = value / EIGHT_DIGITS;
    size_t size = put_leading(text, upper < EIGHT_DIGITS ? upper : upper / EIGHT_DIGITS);
    if (upper >= EIGHT_DIGITS)
        size += put_spread(text + size, spread_digits(upper % EIGHT_DIGITS), 0);
    return size + put_spread(text + size, spread_digits(value % EIGHT_DIGITS), 0);
}

struct decimal {
    uint64_t digits;
    int places;
};

/* From 1e-8 to 1e14. These powers are exact, so dividing by one rounds as reading the text would.
 */
static struct decimal round_to_decimal(double value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* The binary exponent gives the places for 15 digits, or a few fewer. 1233 / 4096 is log10(2).
     */
    uint64_t bits;
    memcpy(&bits, &value, sizeof(bits));
    int places = (1023 + 46 - (int)(bits >> 52)) * 1233 / 4096;
    while (value * powers[places] < 1e14)
        places++;
    double scale = powers[places], product = value * scale, rounded = rint(product);
    if (rounded / scale == value)
        return (struct decimal){(uint64_t)(int64_t)rounded, places};
    double rest = product - rounded + fma(value, scale, -product);
    return (struct decimal){(uint64_t)((int64_t)rounded * 100 + (int64_t)rint(rest * 100)),
                            places + 2};
}

static size_t without_last_zeros(const char *text, size_t size)
{
    while (text[size - 1] == '0')
        size--;
    return size;
}

static size_t put_fraction(char *text, double value)
{
    enum { MOST_DIGITS = 24 }; /* a copy of a known size needs no call */
    struct decimal decimal = round_to_decimal(value);
    char digits[2 * MOST_DIGITS] = {0};
    size_t count = digits_of_whole(digits, decimal.digits);
    int whole = (int)count - decimal.places; /* how many stand before the point */
    count = without_last_zeros(digits, count);
    if (whole <= 0 && whole > -4) {
        memcpy(text, "0.000", sizeof("0.000"));
        memcpy(text + 2 - whole, digits, MOST_DIGITS);
        return 2 - whole + count;
    }
    size_t before = MAX(whole, 1), size = count > before ? count + 1 : before;
    memcpy(text, digits, MOST_DIGITS);
    text[before] = '.';
    memcpy(text + before + 1, digits + before, MOST_DIGITS);
    if (whole > 0)
        return size;
    memcpy(text + size, (const char[]){'e', '-', '0', (char)('0' + 1 - whole)}, 4);
    return size + 4;
}

size_t digits_of_real(char *text, double value)
{
    if (value >= 0 && value < 0x1p63 && value == (double)(int64_t)value)
        return digits_of_whole(text, (uint64_t)(int64_t)value);
    if (value > 1.1e-8 && value < 1e14)
        return put_fraction(text, value);
    if (g_ascii_strtod(g_ascii_formatd(text, DIGITS_ROOM, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, DIGITS_ROOM, value);
    return strlen(text);
}
