/* What the shim keeps for a context and for its share group. A context is used only by the thread
 * on which it is current. */
#pragma once
#include "capture/map.h"
#include "capture/stream.h"
#include "gles-shim/app_queries.h"
#include "gles-shim/counters/counting.h"
#include "gles-shim/driver.h"
#include "gles-shim/framebuffers.h"
#include "gles-shim/labels.h"
#include "gles-shim/passes.h"
#include "gles-shim/programs.h"
#include "gles-shim/textures.h"
#include "gles-shim/timers.h"
#include "gles-shim/vertex_arrays.h"

/* The maps go from GL's names to objects. */
struct shim_group {
    _Atomic uint32_t references;
    pthread_mutex_t lock; /* guards the objects; draws and binds never take it */
    struct cap_map textures, renderbuffers, shaders, programs;
    uint32_t shaders_after_sweep;
    struct shim_context *contexts;
    struct cap_stream *stream; /* of the first context to start */
    _Atomic(struct shim_texture *) spare_textures;
    _Atomic uint32_t storage_changes;
    _Atomic uint8_t texture_kinds[1 << 16]; /* by name, for binds; 0 before the first */
    _Atomic uint8_t sampler_filters[1 << 16];
};

/* Names that are 65,536 apart share one, which can only mislead a hint about filtering. */
static inline _Atomic uint8_t *shim_sampler_filter(struct shim_group *group, GLuint name)
{
    return &group->sampler_filters[name % CAP_COUNT(group->sampler_filters)];
}

/* What has changed since the last draw. */
enum shim_stale {
    SHIM_STALE_TARGET = 1,
    SHIM_STALE_PROGRAM = 2,
    SHIM_STALE_SAMPLERS = 4, /* they may now reach an attachment */
    SHIM_STALE_PASS = 8,     /* the raster state, or anything about the open pass */
    SHIM_STALE_VERTICES = 16,
    SHIM_STALE_TEXTURES = 32, /* what samplers read, but none of it is an attachment */
    SHIM_STALE_ALL = 63,
};

/* What we took from the driver, and owe to glGetError. Mesa keeps the first error and drops later
 * ones, and so do we, until a driver shows that it has a flag for each (as ANGLE has). */
struct shim_errors {
    GLenum owed[8];
    uint32_t count;
    bool has_flags;
};

struct shim_context {
    uint32_t stale;      /* enum shim_stale */
    uint32_t draw_modes; /* a bit for each that is valid */
    struct shim_passes passes;
    struct cap_pending pending; /* the open pass */
    struct shim_group *group;
    struct shim_context *next_in_group;
    struct shim_framebuffers framebuffers;
    struct shim_vertex_arrays vertex_arrays;
    bool feeds_back; /* transform feedback is active, and not paused */
    bool is_retired; /* nothing more will be recorded, so hooks only forward */
    bool in_list;    /* a display list is open, and would take in our calls too */
    struct shim_programs programs;
    struct shim_labels labels;
    struct shim_timers timers;
    struct shim_app_queries app_queries;

    struct shim_driver gl;
    struct cap_stream *stream; /* NULL until the context is first current */
    uint32_t device, queue;
    struct shim_errors errors;
    struct shim_counting *counting; /* NULL without counters */
    struct shim_trial *trial;       /* NULL outside a trial */

    /* Set from the moment that an edge has its timestamp until other work follows. */
    bool at_edge;
    struct shim_stamp edge;

    struct shim_units units;
};

/* NULL without a context that we follow, and while a window system call is in the driver. */
extern _Thread_local struct shim_context *shim_current;

/* `shared` may be NULL. NULL if memory ran out. */
struct shim_context *shim_context_new(struct shim_context *shared);

/* It need not be current: this makes no GL call. Accepts NULL. */
void shim_context_free(struct shim_context *context);

/* Call when it is first current. False if we cannot follow it. */
bool shim_context_start(struct shim_context *context);

/* Call where no pass is open. Once the stream has ended and our results are in, this retires the
 * current context, and leaves nothing of ours in it that the app could see. */
void shim_retire_if_done(struct shim_context *context);

/* Around a call whose fate matters; the second says whether the driver accepted it. */
void shim_watch_errors(struct shim_context *context);
bool shim_accepted(struct shim_context *context);
GLenum shim_get_error(struct shim_context *context, GLenum from_driver);

struct shim_listener shim_edge_listener(struct shim_context *context);

/* Around a call that has been planned. The second makes no GL call, unless that call is a pass or
 * `collect` is set. */
void shim_begin_plan(struct shim_context *context);
void shim_end_plan(struct shim_context *context, bool accepted, bool collect);

/* Plans and begins a call that only ends the open pass. */
void shim_begin_split(struct shim_context *context, enum cap_end cause);

/* Before a call that binds another framebuffer than this, or changes its attachments. */
void shim_leave(struct shim_context *context, const struct shim_framebuffer *framebuffer,
                enum cap_pass_trait how);

/* Around a swap. `surface` is NULL if we do not know it; or, afterwards, if the swap failed. */
void shim_begin_swap(struct shim_context *context, const struct shim_surface *surface);
void shim_end_swap(struct shim_context *context, struct shim_surface *surface);

/* Hides the names from the app. False, with no error left for the app, if the driver gave none. */
bool shim_generate_queries(struct shim_context *context, struct shim_query_names *names,
                           GLuint *items, uint32_t count);

/* Replaces `*label` with a copy of `text`, or says that memory ran out. */
void shim_keep_label(struct shim_context *context, char **label, const char *text);

/* Adds to a map of objects, or says that memory ran out. */
bool shim_keep(struct shim_context *context, struct cap_map *map, GLuint name, void *object);
