/* The counter tracks of a capture's periodic samples, recorded or imported. */
#pragma once
#include "tools/analysis/capture.h"
#include "tools/export/trace_writer.h"

/* Only the samples that meet `range`. */
void export_samples(const struct capture *capture, struct cap_time range,
                    struct trace_writer *writer);
