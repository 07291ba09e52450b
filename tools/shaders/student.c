#include "tools/shaders/student.h"

#include <math.h>

#define CONFIDENCE 0.95

/* P(|T| < t) where t = sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double central_probability(double angle, size_t freedom)
{
    double squared = cos(angle) * cos(angle), term = freedom % 2 ? cos(angle) : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom && term > 1e-20; power += 2) {
        sum += term;
        term *= squared * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double critical_value(size_t freedom)
{
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(central_probability(middle, freedom) < CONFIDENCE ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan(low);
}

struct interval student_interval(const double *values, size_t count)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i];
    mean /= (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    double half = critical_value(count - 1) * sqrt(squares / (double)(count - 1) / (double)count);
    return (struct interval){mean - half, mean + half};
}
