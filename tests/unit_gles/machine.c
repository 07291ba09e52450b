#include "tests/unit_gles/machine.h"

#include <string.h>

struct machine machine;

static void on_began(void *context, struct cap_recording *recording)
{
    (void)context;
    assert_true(recording->open);
}

static void on_ended(void *context, struct cap_recording *recording)
{
    (void)context;
    const struct cap_pass *pass = cap_recording_open_pass(recording);
    require(pass && machine.count < COUNT_OF(machine.seen));
    const char *label = cap_recording_label(recording, pass->outer_label);
    struct seen *seen = &machine.seen[machine.count++];
    *seen = (struct seen){.operation = pass->operation,
                          .ended_by = pass->ended_by,
                          .draws = pass->draws,
                          .label = text_format("%s", label ? label : "")};
    for (uint32_t i = 0; pass->ended_by && i < pass->attachments.count; i++)
        seen->why[i] = cap_infer_operations(&recording->attachments.items[i], pass->ended_by);
    struct cap_target target = cap_recording_target(recording, pass);
    seen->traffic = cap_target_traffic(&target);
}

static void on_submitted(void *context)
{
    (void)context;
    machine.submits++;
}

int machine_setup(void **state)
{
    (void)state;
    memset(&machine, 0, sizeof(machine));
    shim_passes_init(&machine.passes,
                     (struct shim_listener){on_began, on_ended, on_submitted, NULL});
    return 0;
}

int machine_teardown(void **state)
{
    (void)state;
    shim_passes_finish(&machine.passes);
    shim_surface_finish(&machine.surface);
    for (size_t i = 0; i < COUNT_OF(machine.targets); i++)
        shim_target_finish(&machine.targets[i]);
    return 0;
}

static void attach(struct shim_target *target, GLenum format, struct storage storage)
{
    struct shim_level size = {
        shim_format_of(format, 0), W, H, CAP_MAX(storage.views, 1), CAP_MAX(storage.samples, 1),
        storage.chip_samples};
    struct shim_image *image = shim_image_new(CAP_MEMORY_IMAGE);
    require(image &&
            shim_image_define(image, 0, size, SHIM_ALL_LAYERS,
                              storage.fresh ? CAP_CONTENTS_UNDEFINED : CAP_CONTENTS_DEFINED));
    for (uint32_t slots = COLOR | DEPTH | STENCIL; slots;) {
        uint32_t slot = shim_take_slot(&slots);
        if (size.format->facts.aspects & shim_slot_aspect(slot)) {
            shim_view_init(&target->views[slot], image, 0);
            target->views[slot].multiview = storage.views;
            target->slots |= SHIM_SLOT(slot);
        }
    }
    shim_image_release(image);
}

void bind(const struct shim_target *target)
{
    shim_passes_bind(&machine.passes, target);
}

struct shim_target *bind_new(struct storage storage)
{
    require(machine.target_count + 1 < COUNT_OF(machine.targets));
    struct shim_target *target = &machine.targets[++machine.target_count];
    shim_target_init(target);
    if (storage.color)
        attach(target, storage.color, storage);
    if (storage.depth_stencil)
        attach(target, storage.depth_stencil, storage);
    shim_target_measure(target);
    bind(target);
    return target;
}

const struct shim_target *bind_surface(bool is_window, int samples)
{
    struct shim_target *target = &machine.targets[0];
    machine.surface.config = (struct shim_surface_config){8, 8, 8, 24, 8, samples};
    machine.surface.is_window = is_window;
    require(shim_surface_resize(&machine.surface, W, H));
    shim_target_finish(target);
    shim_target_init(target);
    shim_surface_target(&machine.surface, target);
    bind(target);
    return target;
}

void swap(void)
{
    shim_passes_swap(&machine.passes, &machine.surface);
    bind_surface(machine.surface.is_window, machine.surface.config.samples);
}

void draw_sampling(uint32_t slots)
{
    shim_passes_draw(&machine.passes, slots);
    machine.passes.recording.pending.draws++;
}

void draw(void)
{
    draw_sampling(0);
}

void clear(uint32_t buffers)
{
    shim_passes_clear(&machine.passes, buffers);
}

void scissor(int32_t x, int32_t y, int32_t width, int32_t height)
{
    machine.passes.raster.scissor_test = true;
    memcpy(machine.passes.raster.scissor, (int32_t[]){x, y, width, height}, sizeof(int32_t[4]));
}

void invalidate(const struct shim_target *target, uint32_t slots, const int32_t *part)
{
    while (slots) {
        uint32_t slot = shim_take_slot(&slots);
        shim_passes_invalidate(&machine.passes, &target->views[slot], shim_slot_aspect(slot), part);
    }
}

void call(enum cap_end cause)
{
    shim_plan_start(&machine.passes, cause);
    shim_plan_commit(&machine.passes);
}

void plan_transfer(enum cap_end cause, enum cap_operation operation, const struct shim_target *from,
                   const struct shim_target *to)
{
    struct shim_passes *passes = &machine.passes;
    shim_plan_start(passes, cause);
    shim_plan_record(passes, operation);
    if (from)
        shim_plan_region(passes, CAP_USE_SOURCE, &from->views[0], from->area, CAP_ASPECT_COLOR);
    if (to)
        shim_plan_region(passes, CAP_USE_DESTINATION, &to->views[0], to->area, CAP_ASPECT_COLOR);
    shim_plan_identify(passes);
}

const struct seen *finish(void)
{
    call(CAP_END_FINISH);
    require(machine.count > 0);
    return &machine.seen[machine.count - 1];
}
