#include "tools/findings/shader_access.h"

const struct resource *shader_resource(struct shader *shader, const struct cap_access *access,
                                       bool *sure)
{
    const struct reflection *reflection = shader_reflection(shader);
    *sure = reflection && shader->facts.origin == CAP_ORIGIN_SPIRV &&
            access->binding != CAP_ANY_BINDING;
    const struct resource *found = NULL;
    for (guint i = 0; *sure && i < reflection->resources->len; i++) {
        const struct resource *resource = &g_array_index(reflection->resources, struct resource, i);
        if (resource->set == access->set && resource->binding == access->binding &&
            (!found || (resource->used && (!found->used || resource->writable))))
            found = resource;
    }
    return found;
}

bool shaders_may_read(const GPtrArray *shaders, const struct cap_access *access)
{
    for (guint i = 0; i < shaders->len; i++) {
        bool sure;
        if (shader_resource(shaders->pdata[i], access, &sure) || !sure)
            return true;
    }
    return false;
}

static bool may_be_read(const struct graph *graph, const struct cap_access *access)
{
    return access->program == 0 ||
           shaders_may_read(graph->programs->pdata[access->program - 1], access);
}

static void follow(struct graph *graph, struct image *image, const struct shader_access *item)
{
    if (item->access->kind == CAP_ACCESS_DISCARD) {
        image_undefine(image, item->span);
        return;
    }
    bool is_storage = item->access->kind == CAP_ACCESS_STORAGE;
    image_read(image, item->span,
               (struct reader){graph->pass, is_storage ? READ_STORAGE : READ_SAMPLED});
    graph_touch(graph, image);
    image->last_shader_read = graph->now;
    if (is_storage) {
        image_define(image, item->span);
        graph_note_change(graph, image);
        image->was_storage = true;
        image->last_write = graph->now;
    }
}

/* Most textures are filled once. Each is read here, the first time, and costs nothing after that.
 */
static void resolve(struct graph *graph, const struct cap_definition *definition,
                    struct shader_accesses *resolved)
{
    struct shader_access *others = g_new(struct shader_access, definition->accesses.count);
    uint32_t other_count = 0;
    *resolved = (struct shader_accesses){.epoch = graph->epoch};
    for (uint32_t i = 0; i < definition->accesses.count; i++) {
        const struct cap_access *access = &definition->accesses.items[i];
        struct image *image =
            access->kind == CAP_ACCESS_BUFFER ? NULL : graph_image(graph, access->image);
        struct shader_access item = {
            .access = access, .span = access_span(access), .bytes = access->image};
        if ((!image && access->kind != CAP_ACCESS_BUFFER) || !may_be_read(graph, access))
            continue;
        if (image) {
            item.bytes = image_bytes(image, item.span);
            item.width = image->facts.width >> MIN(access->level, 31);
            item.height = image->facts.height >> MIN(access->level, 31);
            item.is_static = access->kind == CAP_ACCESS_SAMPLED && !image->changes;
            image->is_static |= item.is_static;
        }
        if (item.is_static)
            follow(graph, image, &item);
        if (image && !item.is_static)
            resolved->items[resolved->followed++] = item;
        else
            others[other_count++] = item;
    }
    resolved->count = resolved->followed;
    for (uint32_t i = 0; i < other_count; i++)
        resolved->items[resolved->count++] = others[i];
    g_free(others);
}

void follow_shader_accesses(struct graph *graph, struct cap_definition *accesses)
{
    struct shader_accesses *resolved = accesses->derived;
    if (!resolved || resolved->epoch != graph->epoch) {
        if (!resolved)
            resolved = accesses->derived =
                g_malloc(sizeof(*resolved) + accesses->accesses.count * sizeof(resolved->items[0]));
        resolve(graph, accesses, resolved);
    }
    for (uint32_t i = 0; i < resolved->followed; i++) {
        struct image *image = graph_image(graph, resolved->items[i].access->image);
        if (image)
            follow(graph, image, &resolved->items[i]);
    }
}
