#include "gles-shim/counters/isolation.h"

static _Atomic uint32_t open_passes, last_ticket;

void shim_isolation_begin(struct shim_isolation *isolation, struct cap_sampler *sampler)
{
    uint32_t ticket = ++last_ticket;
    isolation->ticket = open_passes++ == 0 ? ticket : 0;
    isolation->is_open = true;
    cap_sampler_begin_pass(sampler);
}

void shim_isolation_end(struct shim_isolation *isolation, struct cap_sampler *sampler)
{
    isolation->values = cap_sampler_end_pass(sampler, &isolation->sample);
    isolation->why = isolation->ticket == last_ticket ? CAP_COUNTED : CAP_UNCOUNTED_NOT_ALONE;
    isolation->is_open = false;
    open_passes--;
}

void shim_isolation_abandon(struct shim_isolation *isolation)
{
    open_passes -= isolation->is_open;
    isolation->is_open = false;
    isolation->why = CAP_UNCOUNTED_FAILED;
}
