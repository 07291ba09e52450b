/* What an entry point takes in and gives out. */
#include "tools/reflect/reflected_module.h"

/* Sizes saturate, so that a product of two never overflows. */
static uint64_t capped(uint64_t bytes)
{
    return MIN(bytes, UINT32_MAX);
}

bool spirv_array_length(spvc_compiler compiler, spvc_type type, unsigned dimension,
                        uint32_t *length)
{
    *length = spvc_type_get_array_dimension(type, dimension);
    if (spvc_type_array_dimension_is_literal(type, dimension))
        return true;
    spvc_constant constant = spvc_compiler_get_constant_handle(compiler, *length);
    *length = constant ? spvc_constant_get_scalar_u32(constant, 0, 0) : 0;
    return constant;
}

static uint32_t array_length(struct module *module, spvc_type type, unsigned dimension)
{
    uint32_t length;
    if (!spirv_array_length(module->compiler, type, dimension, &length))
        module->problem = "the size of an input or output is computed when it is specialized";
    return length;
}

/* NOLINTNEXTLINE(misc-no-recursion): structures nest. */
static uint64_t type_bytes(struct module *module, spvc_type_id type_id, bool relaxed,
                           bool element_per_vertex)
{
    spvc_type type = spvc_compiler_get_type_handle(module->compiler, type_id);
    if (!type) {
        module->problem = UNREADABLE;
        return 0;
    }
    uint64_t bytes = 0;
    if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
        spvc_type_id base = spvc_type_get_base_type_id(type);
        for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++) {
            if (spvc_compiler_has_member_decoration(module->compiler, base, i,
                                                    SpvDecorationPatch) ||
                spvc_compiler_has_member_decoration(module->compiler, base, i,
                                                    SpvDecorationPerPrimitiveEXT))
                continue;
            bool member_relaxed = spvc_compiler_has_member_decoration(
                module->compiler, base, i, SpvDecorationRelaxedPrecision);
            bytes += type_bytes(module, spvc_type_get_member_type(type, i),
                                relaxed || member_relaxed, false);
        }
    } else {
        unsigned bits = spvc_type_get_bit_width(type);
        module->precisions |=
            bits < 32 || (relaxed && bits == 32) ? PRECISION_MEDIUM : PRECISION_HIGH;
        bytes = (uint64_t)(relaxed && bits == 32 ? 2 : bits / 8) * spvc_type_get_vector_size(type) *
                spvc_type_get_columns(type);
    }
    /* The outermost dimension comes last. */
    for (unsigned i = 0; i + element_per_vertex < spvc_type_get_num_array_dimensions(type); i++)
        bytes = capped(bytes) * array_length(module, type, i);
    return capped(bytes);
}

bool spirv_sees_several_vertices(enum cap_stage stage, bool outputs)
{
    if (outputs)
        return stage == CAP_STAGE_TESS_CONTROL || stage == CAP_STAGE_MESH;
    return stage == CAP_STAGE_TESS_CONTROL || stage == CAP_STAGE_TESS_EVALUATION ||
           stage == CAP_STAGE_GEOMETRY;
}

/* Returns `bytes`. */
static uint64_t add_variable(struct module *module, const char *name, uint64_t bytes,
                             uint8_t precision, bool is_output)
{
    struct stage_variable variable = {
        .bytes = (uint32_t)bytes, .precision = precision, .is_output = is_output};
    g_strlcpy(variable.name, name, sizeof variable.name);
    if (bytes && !module->past_first_entry)
        g_array_append_val(module->reflection->variables, variable);
    return bytes;
}

/* Without built-ins, and without what exists once for a patch or primitive. */
static uint64_t interface_bytes(struct module *module, spvc_resources resources,
                                spvc_resource_type direction)
{
    const spvc_reflected_resource *list = NULL;
    size_t count = 0;
    check(module, spvc_resources_get_resource_list_for_type(resources, direction, &list, &count));
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        SpvId id = list[i].id;
        if (decorated(module, id, SpvDecorationPatch) ||
            decorated(module, id, SpvDecorationPerPrimitiveEXT))
            continue;
        module->precisions = 0;
        uint64_t size = type_bytes(
            module, list[i].type_id, decorated(module, id, SpvDecorationRelaxedPrecision),
            spirv_sees_several_vertices(module->stage,
                                        direction == SPVC_RESOURCE_TYPE_STAGE_OUTPUT) ||
                decorated(module, id, SpvDecorationPerVertexKHR));
        bytes += add_variable(module, list[i].name, size, module->precisions,
                              direction == SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
    }
    return bytes;
}

static bool writes_builtin(const struct module *module, SpvBuiltIn builtin)
{
    return spvc_compiler_has_active_builtin(module->compiler, builtin, SpvStorageClassOutput);
}

static uint64_t builtin_output_bytes(struct module *module, spvc_resources resources)
{
    const spvc_reflected_builtin_resource *list = NULL;
    size_t count = 0;
    check(module, spvc_resources_get_builtin_resource_list_for_type(
                      resources, SPVC_BUILTIN_RESOURCE_TYPE_STAGE_OUTPUT, &list, &count));
    bool relaxed_point_size = false; /* as in GLSL ES 1.00 */
    for (size_t i = 0; i < count; i++)
        relaxed_point_size |= list[i].builtin == SpvBuiltInPointSize &&
                              decorated(module, list[i].resource.id, SpvDecorationRelaxedPrecision);
    uint64_t bytes = 0;
    if (writes_builtin(module, SpvBuiltInPosition))
        bytes += add_variable(module, "gl_Position", 4 * sizeof(float), PRECISION_HIGH, true);
    if (writes_builtin(module, SpvBuiltInPointSize))
        bytes += add_variable(module, "gl_PointSize", relaxed_point_size ? 2 : sizeof(float),
                              relaxed_point_size ? PRECISION_MEDIUM : PRECISION_HIGH, true);
    return bytes;
}

static bool forces_early_tests(struct module *module)
{
    const SpvExecutionMode *modes = NULL;
    size_t count = 0;
    check(module, spvc_compiler_get_execution_modes(module->compiler, &modes, &count));
    for (size_t i = 0; i < count; i++)
        if (modes[i] == SpvExecutionModeEarlyFragmentTests)
            return true;
    return false;
}

/* The capture does not say which of a stage's entry points ran, so the worst of each counts. */
void reflect_entry_point(struct module *module, const spvc_entry_point *entry)
{
    spvc_resources resources = NULL;
    if (!check(module, spvc_compiler_set_entry_point(module->compiler, entry->name,
                                                     entry->execution_model)) ||
        !check(module, spvc_compiler_create_shader_resources(module->compiler, &resources)))
        return;
    spvc_compiler_update_active_builtins(module->compiler);

    struct reflection *reflection = module->reflection;
    uint64_t inputs = interface_bytes(module, resources, SPVC_RESOURCE_TYPE_STAGE_INPUT);
    uint64_t outputs = builtin_output_bytes(module, resources);
    outputs += interface_bytes(module, resources, SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
    reflection->input_bytes = (uint32_t)capped(MAX(reflection->input_bytes, inputs));
    reflection->output_bytes = (uint32_t)capped(MAX(reflection->output_bytes, outputs));
    reflection->discards |= writes_builtin(module, SpvBuiltInSampleMask);
    reflection->writes_depth |= writes_builtin(module, SpvBuiltInFragDepth) ||
                                writes_builtin(module, SpvBuiltInFragStencilRefEXT);
    reflection->early_tests &= forces_early_tests(module);
    if (!module->past_first_entry)
        g_strlcpy(reflection->entry_point, entry->name, sizeof reflection->entry_point);
    module->past_first_entry = true;
}
