/* Drives the stream's GPU-wide source, if the settings ask for one. For the overlapped method it
 * records samples from a thread of its own. For the isolated method, front ends call it. */
#pragma once
#include "capture/counters/source.h"

struct cap_stream;
struct cap_sampler;

/* NULL if no source is wanted or none works; the capture then says why. */
struct cap_sampler *cap_sampler_open(struct cap_stream *stream);
void cap_sampler_close(struct cap_sampler *sampler); /* accepts NULL */

/* The number of its set if passes are to be isolated, and otherwise 0. Accepts NULL. */
uint32_t cap_sampler_isolated_set(const struct cap_sampler *sampler);

/* Call these around one pass at a time, each when the GPU is idle. Both wait for the kernel.
 * The values point into `sample`, and their count is 0 if either call failed. */
void cap_sampler_begin_pass(struct cap_sampler *sampler);
struct cap_values cap_sampler_end_pass(struct cap_sampler *sampler, struct cap_sample *sample);
