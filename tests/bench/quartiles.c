#include "tests/bench/quartiles.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

struct quartiles quartiles_of(double *values, int count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (struct quartiles){values[count / 4], (values[(count - 1) / 2] + values[count / 2]) / 2,
                              values[count - 1 - count / 4]};
}
