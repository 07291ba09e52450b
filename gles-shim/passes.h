/* Infers one context's passes, as a tile-based driver would make them. It makes no GL call, and
 * hears only of calls that the driver accepts. Not thread-safe. */
#pragma once
#include "capture/recording.h"
#include "gles-shim/number_set.h"
#include "gles-shim/target.h"

/* The state that decides which attachments a draw or clear touches. */
struct shim_raster {
    bool depth_test, stencil_test, scissor_test, discard;
    bool depth_mask, alpha_to_coverage;
    bool conditional;                 /* a query decides whether draws, clears and blits happen */
    uint8_t color_masks[SHIM_COLORS]; /* by draw buffer */
    uint8_t stencil_masks[2];         /* front and back */
    bool stencil_changes[2];          /* an operation is other than "keep" */
    int32_t scissor[4];
    bool has_scissor; /* the app has set it */
};

/* A recording holds one pass, which is open during both calls. */
struct shim_listener {
    void (*began)(void *context, struct cap_recording *recording); /* only render passes */
    void (*ended)(void *context, struct cap_recording *recording);
    void (*submitted)(void *context); /* the passes since the last call; at least one */
    void *context;
};

/* A call other than a draw or clear. It is planned before the driver sees it, so that its label and
 * timers can go around it, and takes effect only if the driver accepts it. */
struct shim_plan {
    enum cap_end cause;
    bool splits;                    /* it ends the open pass, if there is one */
    bool submits;                   /* it sends all earlier work to the GPU */
    struct cap_recording recording; /* open if the call is a pass of its own */
    GLuint source;                  /* the framebuffer that a blit reads */
    uint32_t write_count;
    struct {
        struct shim_view view;
        unsigned aspects;
    } writes[SHIM_LEVELS];
};

struct shim_passes {
    struct cap_recording recording; /* open while a render pass is; has the app's labels */
    uint32_t program;               /* of the pending draws, like the next two */
    uint16_t draw_state, vertex_size;
    struct shim_raster raster;
    struct shim_listener listener;
    void (*ending)(void *context, enum cap_end cause); /* a trial's, or NULL; for render passes */
    bool unsubmitted;

    /* The open render pass. */
    bool on_bound; /* its attachments are those of `bound` */
    bool drawn;    /* it is too late to avoid a load */
    uint32_t left; /* the traits that it gets if it goes on: see CAP_TRAIT_REBOUND */
    uint32_t sampled_slots;
    uint32_t overwritten_slots; /* a late clear has made their loads useless */
    uint32_t label_depth,
        least_depth; /* of the app's labels: around its draws, and since it began */
    uint16_t events[SHIM_SLOTS];
    struct shim_number_set queries; /* that ended in it */
    struct shim_number_set images;  /* of its first `listed_accesses`; only rewrites need them */
    uint32_t listed_accesses;

    struct shim_target bound, target;
    struct shim_plan plan;
};

/* `passes` must be zeroed. */
void shim_passes_init(struct shim_passes *passes, struct shim_listener listener);
void shim_passes_finish(struct shim_passes *passes);

/* The target of later draws and clears. It is copied. */
void shim_passes_bind(struct shim_passes *passes, const struct shim_target *target);

/* What later draws are tallied under, with the raster state and the bound target. */
void shim_passes_use_program(struct shim_passes *passes, uint32_t program, uint16_t vertex_size);

/* Call when something outside the open pass writes to an image. True if that pass has read it. */
bool shim_passes_rewrite(struct shim_passes *passes, uint64_t image);

void shim_passes_pop_label(struct shim_passes *passes);

/* Call before a draw, unless nothing has changed since the last; then add the draw to
 * `recording.pending`. `sampled_slots` are the attachments that its program samples. */
void shim_passes_draw(struct shim_passes *passes, uint32_t sampled_slots);

/* The bits of `buffers` below SHIM_COLORS are draw buffers; the others are slots. */
void shim_passes_clear(struct shim_passes *passes, uint32_t buffers);

/* `part` is x, y, width and height; or NULL for all. */
void shim_passes_invalidate(struct shim_passes *passes, const struct shim_view *view,
                            unsigned aspects, const int32_t *part);

/* For a trial's invalidate of all of an attachment, which has this slot in its framebuffer. */
void shim_passes_drop(struct shim_passes *passes, const struct shim_view *view, uint32_t slot);

void shim_passes_query_ended(struct shim_passes *passes, uint32_t query);
bool shim_passes_hold_query(const struct shim_passes *passes, uint32_t query);

/* Ends the open pass, if there is one. */
void shim_passes_end(struct shim_passes *passes, enum cap_end cause);
void shim_passes_submit(struct shim_passes *passes);

/* Ends the open pass, resolves the surface and submits. */
void shim_passes_swap(struct shim_passes *passes, struct shim_surface *surface);

/* Starts a plan. Transfers split only if they are blits or touch an attachment; other causes do
 * always. End it with shim_plan_commit() or shim_plan_cancel(). */
void shim_plan_start(struct shim_passes *passes, enum cap_end cause);

/* Makes the call a pass. Call it before adding regions, and shim_plan_identify() after. */
void shim_plan_record(struct shim_passes *passes, enum cap_operation operation);
void shim_plan_identify(struct shim_passes *passes);

/* For a call that replaces an image's storage. */
void shim_plan_touch(struct shim_passes *passes, const struct shim_view *view);

/* `use` is a source or a destination. Returns the pixels, or compressed blocks, in the region. */
uint64_t shim_plan_region(struct shim_passes *passes, enum cap_use use,
                          const struct shim_view *view, struct cap_rect area, unsigned aspects);
/* Adds to the traits of each region so far that has this use. */
void shim_plan_mark(struct shim_passes *passes, enum cap_use use, enum cap_attachment_trait trait);
void shim_plan_buffer(struct shim_passes *passes, enum cap_use use, const struct cap_format *format,
                      uint64_t pixels);

void shim_plan_commit(struct shim_passes *passes);
void shim_plan_cancel(struct shim_passes *passes);

/* Whether the planned call runs while a render pass stays open. */
static inline bool shim_plan_is_nested(const struct shim_passes *passes)
{
    return passes->recording.open && !passes->plan.splits;
}
