/* Which passes of a capture a trial would see under each signature. */
#pragma once
#include "capture/trial/signature.h"
#include "tools/analysis/capture.h"

/* How often one pass ran under one signature. */
struct sighting {
    uint64_t signature;
    const struct pass *pass;
    uint64_t executions;
    uint32_t serial;       /* of one of them */
    struct sighting *next; /* with the same signature */
    bool is_sampled;       /* for CAP_CONTEXT_KEY: some of them are in the later contexts too */
};

struct pass_sightings {
    GPtrArray *in_context[CAP_CONTEXTS]; /* struct sighting */
    bool has_segments;                   /* that were recorded apart */
};

struct sightings {
    GHashTable *all;          /* a set of struct sighting */
    GHashTable *by_signature; /* to the first struct sighting */
    GHashTable *by_pass;      /* to struct pass_sightings */
    GHashTable *unread;       /* uint64_t, from cap_trial_binding() */
};

/* Reads the capture's files again. The contexts after CAP_CONTEXT_KEY cover only the start of a
 * long stream. */
void sightings_init(struct sightings *sightings, struct capture *capture);
void sightings_finish(struct sightings *sightings);
