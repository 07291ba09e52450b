/* Counters in JSON. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/counters/counter.h"

#include <jansson.h>

/* An integer where it is whole; null for NAN. */
json_t *json_amount(double value);

/* Takes `value`. */
void json_set_by_counter(json_t *object, const struct series *series, json_t *value);

/* What each of the stream's counters is. */
json_t *json_counter_list(const struct stream *stream);

/* Measured bytes beside modelled ones; null if none were measured. */
json_t *json_measured_bytes(const struct stream *stream, const struct pass *pass);

/* Sets `counters`, for one execution, and how each was measured. */
void json_set_counters(json_t *object, const struct stream *stream, const struct pass *pass);

/* What `counters --json` prints: totals over the capture. */
json_t *counters_document(const struct capture *capture, const GPtrArray *notes);
