/* `counters --csv`: a row for each pass that has a share in each value. To standard output. */
#pragma once
#include "tools/counters/attribution.h"

struct shares_csv *shares_csv_new(const struct capture *capture);

/* Prints the header, unless a row has. */
void shares_csv_finish(struct shares_csv *csv, bool succeeded);

/* A sharing_function, whose context is the struct shares_csv. */
void shares_csv_sample(void *context, const struct sharing *sharing);

/* The values that were measured for single executions, each of which has the whole share. */
void shares_csv_executions(struct shares_csv *csv);
