#pragma once

struct quartiles {
    double lower, median, upper;
};

/* Sorts the values. */
struct quartiles quartiles_of(double *values, int count);
