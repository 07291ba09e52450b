#include "tools/pipeline/module.h"

#include "tools/reflect/reflect_parts.h"

bool module_decorates(const struct spirv_module *module, SpvId id, SpvDecoration decoration)
{
    return spvc_compiler_has_decoration(module->compiler, id, decoration);
}

unsigned module_decoration(const struct spirv_module *module, SpvId id, SpvDecoration decoration)
{
    return spvc_compiler_get_decoration(module->compiler, id, decoration);
}

bool module_has_mode(const struct spirv_module *module, SpvExecutionMode mode)
{
    const SpvExecutionMode *modes = NULL;
    size_t count = 0;
    spvc_compiler_get_execution_modes(module->compiler, &modes, &count);
    while (count && modes[count - 1] != mode)
        count--;
    return count;
}

bool module_has_capability(const struct spirv_module *module, SpvCapability capability)
{
    const SpvCapability *capabilities = NULL;
    size_t count = 0;
    spvc_compiler_get_declared_capabilities(module->compiler, &capabilities, &count);
    while (count && capabilities[count - 1] != capability)
        count--;
    return count;
}

bool module_writes_depth(const struct spirv_module *module)
{
    return spvc_compiler_has_active_builtin(module->compiler, SpvBuiltInFragDepth,
                                            SpvStorageClassOutput);
}

bool module_is_storage_buffer(const struct spirv_module *module,
                              const struct module_variable *block)
{
    return block->storage == SpvStorageClassStorageBuffer ||
           module_decorates(module, spvc_type_get_base_type_id(block->type),
                            SpvDecorationBufferBlock);
}

static struct module_variable variable_of(const struct spirv_module *module,
                                          const struct spirv_variable *scanned)
{
    return (struct module_variable){
        .id = scanned->id,
        .type = spvc_compiler_get_type_handle(module->compiler, scanned->type),
        .storage = scanned->storage,
        .name = spvc_compiler_get_name(module->compiler, scanned->id),
        .used = scanned->used,
    };
}

static bool is_per_vertex(const struct spirv_module *module, const struct module_variable *variable)
{
    bool arrayed =
        spirv_sees_several_vertices(module->stage, variable->storage == SpvStorageClassOutput) ||
        module_decorates(module, variable->id, SpvDecorationPerVertexKHR);
    return arrayed && spvc_type_get_num_array_dimensions(variable->type) &&
           !module_decorates(module, variable->id, SpvDecorationPatch) &&
           !spvc_compiler_has_member_decoration(
               module->compiler, spvc_type_get_base_type_id(variable->type), 0, SpvDecorationPatch);
}

static bool is_listed(spvc_resources resources, spvc_resource_type kind, SpvId id)
{
    const spvc_reflected_resource *list = NULL;
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(resources, kind, &list, &count);
    while (count && list[count - 1].id != id)
        count--;
    return count;
}

static void sort_variables(struct spirv_module *module, spvc_resources resources,
                           const GArray *scanned)
{
    for (guint i = 0; i < scanned->len; i++) {
        struct module_variable variable =
            variable_of(module, &g_array_index(scanned, struct spirv_variable, i));
        switch (variable.storage) {
        case SpvStorageClassInput:
        case SpvStorageClassOutput:
            variable.per_vertex = is_per_vertex(module, &variable);
            if (is_listed(resources, SPVC_RESOURCE_TYPE_STAGE_INPUT, variable.id))
                g_array_append_val(module->inputs, variable);
            else if (is_listed(resources, SPVC_RESOURCE_TYPE_STAGE_OUTPUT, variable.id))
                g_array_append_val(module->outputs, variable);
            break;
        case SpvStorageClassUniformConstant:
        case SpvStorageClassUniform:
        case SpvStorageClassStorageBuffer:
        case SpvStorageClassPushConstant:
        case SpvStorageClassAtomicCounter:
            if (variable.used)
                g_array_append_val(module->resources, variable);
            break;
        default:
            break;
        }
    }
}

static bool parse(struct spirv_module *module, const GArray *scanned)
{
    spvc_parsed_ir parsed;
    const spvc_entry_point *entries;
    size_t count, i = 0;
    if (spvc_context_parse_spirv(module->context, (SpvId *)module->words->data, module->words->len,
                                 &parsed) ||
        spvc_context_create_compiler(module->context, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &module->compiler) ||
        spvc_compiler_get_entry_points(module->compiler, &entries, &count))
        return false;
    while (i < count && spirv_stage(entries[i].execution_model) != module->stage)
        i++;
    spvc_resources resources;
    if (i == count ||
        spvc_compiler_set_entry_point(module->compiler, entries[i].name,
                                      entries[i].execution_model) ||
        spvc_compiler_create_shader_resources(module->compiler, &resources))
        return false;
    module->entry = entries[i].name;
    spvc_compiler_update_active_builtins(module->compiler);
    sort_variables(module, resources, scanned);
    return true;
}

struct spirv_module *module_open(enum cap_stage stage, GArray *words, char **why)
{
    struct spirv_scan scan;
    const char *problem;
    if (!spirv_scan(stage, (uint32_t *)words->data, words->len, &scan, &problem)) {
        *why = g_strdup(problem);
        g_array_unref(words);
        return NULL;
    }
    g_autoptr(GArray) scanned = scan.variables;
    struct spirv_module *module = g_new(struct spirv_module, 1);
    *module = (struct spirv_module){
        .stage = stage,
        .words = words,
        .discards = scan.discards,
        .inputs = g_array_new(FALSE, FALSE, sizeof(struct module_variable)),
        .outputs = g_array_new(FALSE, FALSE, sizeof(struct module_variable)),
        .resources = g_array_new(FALSE, FALSE, sizeof(struct module_variable)),
    };
    if (spvc_context_create(&module->context) != SPVC_SUCCESS)
        g_error("out of memory");
    bool is_parsed = parse(module, scanned);
    problem = is_parsed ? module_over_limits(module)
                        : spvc_context_get_last_error_string(module->context);
    if (is_parsed && !problem)
        return module;
    *why = g_strconcat(is_parsed ? "" : "SPIRV-Cross cannot read it: ", problem, NULL);
    module_free(module);
    return NULL;
}

void module_free(struct spirv_module *module)
{
    if (!module)
        return;
    spvc_context_destroy(module->context);
    g_array_unref(module->words);
    g_array_unref(module->inputs);
    g_array_unref(module->outputs);
    g_array_unref(module->resources);
    g_free(module);
}

uint32_t module_array_length(const struct spirv_module *module, spvc_type type, unsigned dimension,
                             uint32_t unsized)
{
    uint32_t length;
    if (!spirv_array_length(module->compiler, type, dimension, &length))
        return 1;
    return length ? length : unsized;
}

uint32_t module_element_count(const struct spirv_module *module, spvc_type type, uint32_t unsized)
{
    uint32_t count = 1;
    for (unsigned i = 0; i < spvc_type_get_num_array_dimensions(type); i++)
        count *= module_array_length(module, type, i, unsized);
    return count;
}

bool type_is_float(spvc_type type)
{
    spvc_basetype base = spvc_type_get_basetype(type);
    return base == SPVC_BASETYPE_FP16 || base == SPVC_BASETYPE_FP32 || base == SPVC_BASETYPE_FP64;
}

bool type_is_signed(spvc_type type)
{
    spvc_basetype base = spvc_type_get_basetype(type);
    return base == SPVC_BASETYPE_INT8 || base == SPVC_BASETYPE_INT16 ||
           base == SPVC_BASETYPE_INT32 || base == SPVC_BASETYPE_INT64;
}

spvc_type module_texel_type(const struct spirv_module *module, spvc_type image)
{
    return spvc_compiler_get_type_handle(module->compiler, spvc_type_get_image_sampled_type(image));
}

struct walk {
    const struct spirv_module *module;
    const struct leaf_visitor *visitor;
    GString *path;
};

static void walk_value(struct walk *walk, struct leaf leaf, unsigned dimensions, uint32_t stride);

/* NOLINTNEXTLINE(misc-no-recursion): structures nest. */
static void walk_member(struct walk *walk, const struct leaf *parent, unsigned index)
{
    spvc_compiler compiler = walk->module->compiler;
    spvc_type_id base = spvc_type_get_base_type_id(parent->type);
    const char *name = spvc_compiler_get_member_name(compiler, base, index);
    if (walk->path->len)
        g_string_append_c(walk->path, '.');
    if (*name && !walk->visitor->numbered)
        g_string_append(walk->path, name);
    else
        g_string_append_printf(walk->path, "m%u", index);

    spvc_type_id type_id = spvc_type_get_member_type(parent->type, index);
    spvc_type type = spvc_compiler_get_type_handle(compiler, type_id);
    unsigned scalar = spvc_type_get_bit_width(type) / 8, vector = 0;
    if (spvc_compiler_has_member_decoration(compiler, base, index, SpvDecorationMatrixStride))
        spvc_compiler_type_struct_member_matrix_stride(
            compiler, spvc_compiler_get_type_handle(compiler, base), index, &vector);
    bool by_row = spvc_compiler_has_member_decoration(compiler, base, index, SpvDecorationRowMajor);
    const struct leaf member = {
        .type = type,
        .offset = parent->offset +
                  spvc_compiler_get_member_decoration(compiler, base, index, SpvDecorationOffset),
        .row_stride = by_row ? vector : scalar,
        .column_stride = by_row ? scalar : vector,
    };
    walk_value(walk, member, spvc_type_get_num_array_dimensions(type),
               module_decoration(walk->module, type_id, SpvDecorationArrayStride));
}

/* `stride` is that of the outermost of its `dimensions`. NOLINTNEXTLINE(misc-no-recursion) */
static void walk_value(struct walk *walk, struct leaf leaf, unsigned dimensions, uint32_t stride)
{
    size_t path_length = walk->path->len;
    if (dimensions) {
        const struct spirv_module *module = walk->module;
        uint32_t length = module_array_length(module, leaf.type, dimensions - 1, UNSIZED_ELEMENTS);
        uint32_t inner =
            dimensions > 1 ? module_array_length(module, leaf.type, dimensions - 2, 1) : 1;
        for (uint32_t i = 0; i < length; i++, leaf.offset += stride) {
            g_string_append_printf(walk->path, "[%u]", i);
            walk_value(walk, leaf, dimensions - 1, stride / inner);
            g_string_truncate(walk->path, path_length);
        }
    } else if (spvc_type_get_basetype(leaf.type) == SPVC_BASETYPE_STRUCT) {
        for (unsigned i = 0; i < spvc_type_get_num_member_types(leaf.type); i++) {
            walk_member(walk, &leaf, i);
            g_string_truncate(walk->path, path_length);
        }
    } else {
        leaf.path = walk->path->str;
        walk->visitor->visit(walk->visitor->context, &leaf);
    }
}

void module_visit(const struct spirv_module *module, spvc_type type, unsigned skipped,
                  const char *name, const struct leaf_visitor *visitor)
{
    g_autoptr(GString) path = g_string_new(name);
    unsigned dimensions = spvc_type_get_num_array_dimensions(type);
    walk_value(&(struct walk){module, visitor, path}, (struct leaf){.type = type},
               dimensions - MIN(skipped, dimensions), 0);
}
