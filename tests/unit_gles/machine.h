/* Drives the pass inference as the shim's hooks would, and keeps the passes that come out. */
#pragma once
#include "capture/traffic.h"
#include "gles-shim/passes.h"
#include "tests/support/test.h"

enum { W = 40, H = 30, PIXELS = W * H };
enum { COLOR = SHIM_SLOT(0), DEPTH = SHIM_SLOT(SHIM_DEPTH), STENCIL = SHIM_SLOT(SHIM_STENCIL) };

struct seen {
    enum cap_operation operation;
    enum cap_end ended_by;
    uint32_t draws;
    struct cap_traffic traffic;
    struct cap_reasons why[SHIM_SLOTS]; /* by attachment */
    struct text label;
};

struct machine {
    struct shim_passes passes;
    struct shim_surface surface;
    struct seen seen[16];
    uint32_t count, submits;
    struct shim_target targets[4];
    uint32_t target_count;
};

extern struct machine machine;

int machine_setup(void **state);
int machine_teardown(void **state);

struct storage {
    GLenum color, depth_stencil;
    uint16_t samples, chip_samples; /* 0 for none */
    uint32_t views;
    bool fresh; /* otherwise it holds contents */
};

/* Makes a target of W by H pixels, and binds it. */
#define TARGET(...) bind_new((struct storage){__VA_ARGS__})
struct shim_target *bind_new(struct storage storage);
void bind(const struct shim_target *target);

/* Binds `machine.surface`, with RGBA8 and D24S8. */
const struct shim_target *bind_surface(bool is_window, int samples);
void swap(void);

void draw(void);
void draw_sampling(uint32_t slots);
void clear(uint32_t buffers);
void scissor(int32_t x, int32_t y, int32_t width, int32_t height);
void invalidate(const struct shim_target *target, uint32_t slots, const int32_t *part);

/* A call that does nothing but end the pass. */
void call(enum cap_end cause);

/* Plans a transfer of the colour of whole targets, either of which may be NULL. */
void plan_transfer(enum cap_end cause, enum cap_operation operation, const struct shim_target *from,
                   const struct shim_target *to);

/* Ends the open pass with a glFinish, and returns the last pass. */
const struct seen *finish(void);

#define assert_bytes(pass, load, store)                       \
    do {                                                      \
        assert_null((pass)->traffic.unknown);                 \
        assert_int_equal((pass)->traffic.load_bytes, load);   \
        assert_int_equal((pass)->traffic.store_bytes, store); \
    } while (0)
