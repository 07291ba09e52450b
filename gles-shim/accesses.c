#include "gles-shim/accesses.h"

/* GLSL's reflection has no bindings. See struct cap_access for what stands in for the set. */
static struct cap_access access_by(uint32_t program, enum cap_access_kind kind, uint32_t unit)
{
    return (struct cap_access){.program = program,
                               .binding = CAP_ANY_BINDING,
                               .set = (uint8_t)unit,
                               .kind = (uint8_t)kind};
}

static inline void note_texture(struct shim_context *context, struct cap_recording *recording,
                                uint32_t program, const struct shim_sampler *sampler)
{
    _Static_assert(CAP_ACCESS_SAMPLED == 0 && offsetof(struct cap_access, binding) == 12 &&
                       offsetof(struct cap_access, filter) == 23,
                   "");
    struct shim_group *group = context->group;
    struct shim_sampled *texture = cap_map_get(
        &group->textures, shim_texture_on(&context->units, sampler->unit, sampler->kind));
    uint64_t image = texture ? atomic_load_explicit(&texture->image, memory_order_relaxed) : 0;
    if (!image)
        return;
    GLuint object = context->units.samplers[sampler->unit];
    uint64_t filter = atomic_load_explicit(
        object ? shim_sampler_filter(group, object) : &texture->filter, memory_order_relaxed);
    cap_recording_access_words(recording, image,
                               cap_access_user(program, sampler->absent_stages) |
                                   (uint64_t)CAP_ANY_BINDING << 32,
                               atomic_load_explicit(&texture->part, memory_order_relaxed) |
                                   (filter ^ SHIM_DEFAULT_FILTER) << 56);
}

static void note_stored(struct shim_context *context, GLuint texture)
{
    struct shim_units *units = &context->units;
    for (uint32_t i = 0; i < units->stored.count; i++)
        if (units->stored.items[i] == texture)
            return;
    context->passes.recording.failed |= !CAP_EXTEND(&units->stored, &texture, 1);
}

static bool has_layers(enum shim_kind kind)
{
    return kind != SHIM_2D && kind != SHIM_2D_MULTISAMPLE && kind != SHIM_1D &&
           kind != SHIM_RECTANGLE && kind != SHIM_EXTERNAL;
}

static void note_image(struct shim_context *context, struct cap_recording *recording,
                       uint32_t program, uint32_t unit)
{
    const struct shim_image_unit *binding = &context->units.images[unit];
    const struct shim_sampled *texture =
        binding->texture ? cap_map_get(&context->group->textures, binding->texture) : NULL;
    struct cap_access access = access_by(program, CAP_ACCESS_STORAGE, unit);
    access.image = texture ? texture->image : 0;
    if (!access.image)
        return;
    bool one_layer = binding->layer < CAP_ALL_LAYERS && has_layers(texture->kind);
    access.base_layer = one_layer ? (uint16_t)binding->layer : 0;
    access.layers = one_layer ? 1 : CAP_ALL_LAYERS;
    access.level = (uint8_t)CAP_MIN(binding->level, SHIM_LEVELS);
    access.levels = 1;
    access.aspects = CAP_ASPECT_COLOR;
    cap_recording_access(recording, &access);
    if (binding->writable)
        note_stored(context, binding->texture);
}

static void note_every_unit(struct shim_context *context, struct cap_recording *recording,
                            const struct shim_in_use *in_use)
{
    /* The default textures are on every unit. */
    for (uint32_t unit = 0; unit < CAP_MIN(context->units.used + 1, context->units.count); unit++)
        for (enum shim_kind kind = SHIM_2D; kind < SHIM_TEXTURE_KINDS; kind++)
            note_texture(context, recording, in_use->number,
                         &(struct shim_sampler){.unit = (uint8_t)unit, .kind = (uint8_t)kind});
    for (uint32_t unit = 0; in_use->any && unit < SHIM_IMAGE_UNITS; unit++)
        note_image(context, recording, in_use->number, unit);
}

static void note_units(struct shim_context *context, struct cap_recording *recording,
                       const struct shim_in_use *in_use)
{
    if (in_use->reads_any_unit) {
        note_every_unit(context, recording, in_use);
        return;
    }
    for (uint32_t p = 0; p < in_use->count; p++) {
        const struct shim_program *program = in_use->programs[p];
        for (uint32_t i = 0; i < program->samplers.count; i++)
            note_texture(context, recording, in_use->number, &program->samplers.items[i]);
        for (uint32_t i = 0; i < program->images.count; i++)
            note_image(context, recording, in_use->number, program->images.items[i].unit);
    }
}

void shim_note_draw_accesses(struct shim_context *context)
{
    const struct shim_in_use *in_use = &context->programs.drawing;
    context->stale = 0;
    cap_pending_renew(&context->pending);
    if (!in_use->only_samplers) {
        note_units(context, &context->passes.recording, in_use);
        return;
    }
    const struct shim_sampler *sampler = in_use->only_samplers->items;
    for (uint32_t left = in_use->only_samplers->count; left; left--)
        note_texture(context, &context->passes.recording, in_use->number, sampler++);
}

static GLint64 indexed_state(const struct shim_driver *gl, GLenum name, GLuint index)
{
    GLint64 value = 0;
    gl->GetInteger64i_v(name, index, &value);
    return value;
}

/* Only a bound buffer can be asked for its size. */
static uint64_t whole_size(const struct shim_driver *gl, GLuint buffer)
{
    GLuint bound = (GLuint)shim_driver_integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    /* Another context may have deleted either, and then it cannot be bound again. */
    if (!gl->IsBuffer(buffer) || (bound && !gl->IsBuffer(bound)))
        return CAP_UNKNOWN;
    GLint64 size = 0;
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gl->GetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, bound);
    return (uint64_t)size;
}

void shim_note_dispatch_accesses(struct shim_context *context, struct cap_recording *recording,
                                 const struct shim_in_use *in_use)
{
    const struct shim_driver *gl = &context->gl;
    const struct shim_program *program = in_use->count ? in_use->programs[0] : NULL;
    note_units(context, recording, in_use);
    for (uint32_t i = 0; program && i < program->storage_bindings.count; i++) {
        GLuint binding = program->storage_bindings.items[i];
        GLuint buffer = (GLuint)indexed_state(gl, GL_SHADER_STORAGE_BUFFER_BINDING, binding);
        if (!buffer)
            continue;
        GLint64 range = indexed_state(gl, GL_SHADER_STORAGE_BUFFER_SIZE, binding);
        struct cap_access access = access_by(in_use->number, CAP_ACCESS_BUFFER, binding);
        access.image = range ? (uint64_t)range : whole_size(gl, buffer);
        cap_recording_access(recording, &access);
    }
}
