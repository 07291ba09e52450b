#include "tools/analysis/estimate.h"

#include "capture/hash.h"
#include "tools/findings/shader_access.h"
#include "tools/report/words.h"

uint64_t estimate_sum(uint64_t a, uint64_t b)
{
    return a == CAP_UNKNOWN || b == CAP_UNKNOWN ? CAP_UNKNOWN : a + b;
}

static void estimate_geometry(struct shader_work *in_pass)
{
    enum cap_stage stage = in_pass->shader->facts.stage;
    /* Only the GPU knows how many vertices these make. */
    if (stage == CAP_STAGE_MESH || stage == CAP_STAGE_GEOMETRY || stage == CAP_STAGE_TESS_CONTROL ||
        stage == CAP_STAGE_TESS_EVALUATION)
        in_pass->estimate.vertex_output_bytes = CAP_UNKNOWN;
    if (stage != CAP_STAGE_VERTEX)
        return;
    const struct reflection *reflection = shader_reflection(in_pass->shader);
    bool counted = !in_pass->work.uncounted;
    in_pass->estimate.attribute_bytes =
        counted && in_pass->largest_vertex != CAP_UNKNOWN_VERTEX_SIZE ? in_pass->attribute_bytes
                                                                      : CAP_UNKNOWN;
    in_pass->estimate.vertex_output_bytes =
        counted && reflection ? in_pass->work.items * reflection->output_bytes : CAP_UNKNOWN;
}

static void note_largest(struct texture_use *largest, const struct shader_access *item)
{
    if ((uint64_t)item->width * item->height > (uint64_t)largest->width * largest->height)
        *largest = (struct texture_use){item->width, item->height};
}

static bool has_one_level(const struct cap_access *access)
{
    return access->levels == 1 || access->filter & CAP_FILTER_ONE_LEVEL;
}

static bool is_trilinear(const struct cap_access *access)
{
    return !has_one_level(access) && access->filter & CAP_FILTER_TRILINEAR;
}

static void note_sampling(struct sampling *sampling, const struct shader_access *item)
{
    const struct cap_access *access = item->access;
    if (has_one_level(access))
        note_largest(&sampling->without_mipmaps, item);
    if (is_trilinear(access))
        note_largest(&sampling->trilinear, item);
    if (access->filter & CAP_FILTER_ANISOTROPIC)
        note_largest(&sampling->anisotropic, item);
}

/* Adds the item to one of `estimate`'s sizes, unless it is there already. */
static void count_once(GHashTable *counted, struct estimate *estimate,
                       const struct shader_access *item)
{
    const struct cap_access *access = item->access;
    uint64_t *total =
        access->kind == CAP_ACCESS_SAMPLED ? &estimate->texture_bytes : &estimate->writable_bytes;
    /* Buffers have no numbers, so their bindings tell them apart. */
    uint64_t part = access->kind == CAP_ACCESS_BUFFER
                        ? (uint64_t)access->set << 16 | access->binding
                        : XXH3_64bits(&item->span, sizeof(item->span));
    uint64_t key =
        cap_hash_mix(cap_hash_mix(cap_hash_mix(0, (uintptr_t)total), access->image), part);
    if (g_hash_table_add(counted, g_memdup2(&key, sizeof(key))))
        *total = estimate_sum(*total, item->bytes);
}

/* GL puts the unit of an image or buffer in place of the set, and GLSL usually states it. */
static bool has_resource_like(struct shader *shader, const struct cap_access *access)
{
    enum resource_kind kind = access->kind == CAP_ACCESS_SAMPLED  ? RESOURCE_TEXTURE
                              : access->kind == CAP_ACCESS_BUFFER ? RESOURCE_STORAGE_BUFFER
                                                                  : RESOURCE_STORAGE_IMAGE;
    bool is_glsl = shader->facts.origin == CAP_ORIGIN_GLSL, any = false, on_unit = false,
         writes_unit = false;
    const struct reflection *reflection = shader_reflection(shader);
    if (is_glsl && kind == RESOURCE_TEXTURE && (access->set >> shader->facts.stage & 1))
        return false;
    for (guint i = 0; reflection && i < reflection->resources->len; i++) {
        const struct resource *resource = &g_array_index(reflection->resources, struct resource, i);
        if (resource->kind != kind)
            continue;
        any |= resource->used && (kind == RESOURCE_TEXTURE || resource->writable);
        if (kind != RESOURCE_TEXTURE && is_glsl && resource->binding == access->set) {
            on_unit = true;
            writes_unit |= resource->used && resource->writable;
        }
    }
    return !reflection || (on_unit ? writes_unit : any);
}

static void estimate_access(struct pass *pass, const GPtrArray *shaders,
                            const struct shader_access *item, GHashTable *counted)
{
    const struct cap_access *access = item->access;
    bool is_texture = access->kind == CAP_ACCESS_SAMPLED;
    for (guint i = 0; i < shaders->len && (is_texture || pass_counts_groups(pass)); i++) {
        struct shader_work *in_pass = g_hash_table_lookup(pass->shader_index, shaders->pdata[i]);
        bool sure;
        const struct resource *resource = shader_resource(shaders->pdata[i], access, &sure);
        bool counts = sure ? resource && resource->used && (is_texture || resource->writable)
                           : has_resource_like(shaders->pdata[i], access);
        if (!in_pass || !counts)
            continue;
        count_once(counted, &pass->estimate, item);
        count_once(counted, &in_pass->estimate, item);
        in_pass->reads_changing_image |= !item->is_static;
        in_pass->sampling.textures += is_texture;
        in_pass->sampling.trilinear_textures += is_texture && is_trilinear(access);
        if (item->is_static && access->aspects == CAP_ASPECT_COLOR)
            note_sampling(&in_pass->sampling, item);
    }
}

static bool uses_resources(const struct reflection *reflection, bool textures)
{
    for (guint i = 0; i < reflection->resources->len; i++) {
        const struct resource *resource = &g_array_index(reflection->resources, struct resource, i);
        if (resource->used && (textures ? resource->kind == RESOURCE_TEXTURE
                                        : resource->kind != RESOURCE_TEXTURE && resource->writable))
            return true;
    }
    return false;
}

/* A shader that uses resources of which we saw none has them from descriptors that we do not
 * follow. */
static void mark_unseen(const struct pass *pass, struct shader_work *in_pass, bool follows_all)
{
    const struct reflection *reflection = shader_reflection(in_pass->shader);
    struct estimate *estimate = &in_pass->estimate;
    if (!reflection ||
        (uses_resources(reflection, true) && (estimate->texture_bytes == 0 || !follows_all)))
        estimate->texture_bytes = CAP_UNKNOWN;
    if (pass_counts_groups(pass) &&
        (!reflection || reflection->writes_unsized_memory ||
         (uses_resources(reflection, false) && (estimate->writable_bytes == 0 || !follows_all))))
        estimate->writable_bytes = CAP_UNKNOWN;
}

void estimate_pass(struct pass *pass, const GPtrArray *programs, bool follows_all)
{
    const struct shader_accesses *accesses =
        pass->typical_accesses ? pass->typical_accesses->derived : NULL;
    g_autoptr(GHashTable) counted =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (uint32_t i = 0; accesses && pass->shader_index && i < accesses->count; i++) {
        uint32_t program = accesses->items[i].access->program;
        if (program)
            estimate_access(pass, programs->pdata[program - 1], &accesses->items[i], counted);
    }

    struct estimate *total = &pass->estimate;
    for (guint i = 0; i < pass->shaders->len; i++) {
        struct shader_work *in_pass = pass->shaders->pdata[i];
        if (in_pass->work.draws == 0 && !pass_counts_groups(pass))
            continue; /* not in a typical execution */
        estimate_geometry(in_pass);
        mark_unseen(pass, in_pass, follows_all);
        total->attribute_bytes =
            estimate_sum(total->attribute_bytes, in_pass->estimate.attribute_bytes);
        total->vertex_output_bytes =
            estimate_sum(total->vertex_output_bytes, in_pass->estimate.vertex_output_bytes);
        if (in_pass->estimate.texture_bytes == CAP_UNKNOWN)
            total->texture_bytes = CAP_UNKNOWN;
        if (in_pass->estimate.writable_bytes == CAP_UNKNOWN)
            total->writable_bytes = CAP_UNKNOWN;
    }
    if (pass->has_unknown_shaders)
        *total = pass_counts_groups(pass)
                     ? (struct estimate){0, 0, CAP_UNKNOWN, CAP_UNKNOWN}
                     : (struct estimate){CAP_UNKNOWN, CAP_UNKNOWN, CAP_UNKNOWN, 0};
}
