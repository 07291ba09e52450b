/* One pass ID: its executions are gathered, and then reduced to the figures that reports show. */
#pragma once
#include "capture/label.h"
#include "capture/pass_id.h"
#include "capture/reader.h"
#include "capture/traffic.h"
#include "tools/analysis/distribution.h"
#include "tools/analysis/estimate.h"
#include "tools/analysis/shader_catalog.h"
#include "tools/findings/site.h"

/* The medians of the four byte fields. Zero is empty. */
struct traffic_distribution {
    struct distribution load, store, resolve, msaa_writeback;
    const char *unknown; /* as soon as one value is */
};

void traffic_distribution_add(struct traffic_distribution *distribution,
                              const struct cap_traffic *traffic);

/* Also frees the distribution's memory. */
struct cap_traffic traffic_distribution_reduce(struct traffic_distribution *distribution);

/* Draws, and vertices or groups, of a pass or of one shader in it. */
struct work {
    uint64_t draws, items; /* medians, once reduced */
    bool uncounted;        /* `items` is unknown */
    struct distribution all_draws, all_items;
};

struct shader_work {
    struct shader *shader;
    uint32_t index; /* among the pass's */
    struct work work;
    uint64_t total_draws;
    uint32_t states; /* a bit for each combination of enum cap_draw_state that it drew with */
    uint16_t largest_vertex;  /* or CAP_UNKNOWN_VERTEX_SIZE */
    uint64_t attribute_bytes; /* the median, once reduced */
    struct distribution all_attribute_bytes;
    struct estimate estimate;
    struct sampling sampling;
    bool reads_changing_image;
};

struct pass {
    char id[CAP_PASS_ID_SIZE];
    uint32_t index;                        /* among the stream's reported passes */
    uint64_t executions, timed_executions; /* in the frames that are reported */
    uint64_t split_executions;     /* after which rendering went on to the same attachments */
    struct cap_definition *target; /* that most executions have */
    struct cap_definition *label;  /* that it kept for longest; or NULL */
    const struct pass *render_before, *colored_before; /* in its last execution, or NULL */
    bool depth_is_reused;                              /* by a later pass with colour */
    enum cap_uncounted why_uncounted;                  /* if any execution has no counters */

    uint64_t measured_vertices; /* the median by pipeline statistics, or CAP_UNKNOWN */

    /* These hold once the pass is reduced. */
    enum cap_role role;
    bool has_unknown_shaders;
    struct cap_traffic traffic;
    struct work work;
    GPtrArray *shaders; /* struct shader_work, in order of first use */
    uint64_t gpu_ns;    /* if there are timed executions */
    struct estimate estimate;

    uint64_t all_executions; /* also outside the reported frames */

    /* The frame graph's, which sees every frame. */
    struct site *sites; /* one for each attachment, and a spare */
    uint32_t site_count;
    bool has_side_effects; /* or may have */
    uint32_t any_traits;   /* enum cap_pass_trait, of any execution */
    bool is_ambiguous;     /* executions with different attachments share its ID */
    bool position_varies;  /* in some frames its ID may be another pass's, and the reverse */
    bool is_unused;
    uint8_t latest_effects; /* of `latest_work` */
    uint64_t run_start;     /* 1 + the first of the executions that its latest one could join */
    struct cap_definition *latest_target, *latest_work, *latest_accesses;

    /* Of the latest execution. */
    enum cap_timing timing;
    uint32_t serial;
    GArray *resumed_serials; /* uint32_t; or NULL */
    struct cap_time time;

    /* While it is gathered. */
    struct traffic_distribution all_traffic;
    struct distribution all_gpu_ns;
    uint64_t target_signature, target_votes;
    struct cap_definition *latest_label;
    uint64_t label_streak, longest_label_streak;
    struct cap_definition *streak_work; /* the latest executions all did this work */
    uint64_t streak_length;
    size_t next_shader;                      /* the index of the one that is likely to come */
    GHashTable *shader_index;                /* from struct shader to struct shader_work */
    struct cap_definition *typical_accesses; /* may be NULL */
};

/* What is worked out once for each target, however often it runs. */
struct target_facts {
    struct cap_traffic traffic;
    uint64_t signature; /* equal for targets that differ only in their images */
    uint64_t images;    /* equal for targets with the same attachments */
    enum cap_role role;
    struct key_group *group; /* the stream's */
};

/* Makes `*held` hold `definition`, which may be NULL, instead. */
static inline void hold_instead(struct cap_definition **held, struct cap_definition *definition)
{
    if (*held == definition)
        return;
    cap_definition_release(*held);
    *held = definition ? cap_definition_hold(definition) : NULL;
}

struct target_facts *target_facts_derive(struct cap_definition *target);

static inline struct target_facts *target_facts_of(struct cap_definition *target)
{
    return target->derived ? target->derived : target_facts_derive(target);
}

struct pass *pass_new(const struct cap_execution *first, uint32_t ordinal);
void pass_free(void *object);

/* `programs` holds an array of struct shader for each of the stream's programs. */
void pass_add_execution(struct pass *pass, const struct cap_execution *execution,
                        const GPtrArray *programs);
void pass_add_time(struct pass *pass, struct cap_time time);

/* Call once. Adds the pass's work to its shaders. */
void pass_reduce(struct pass *pass, const GPtrArray *programs);

static inline enum cap_kind pass_kind(const struct pass *pass)
{
    return cap_kind_of(pass->target->target.operation);
}
