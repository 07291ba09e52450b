/* Reflects SPIR-V through SPIRV-Cross. */
#include "tools/reflect/reflected_module.h"

static void read_declarations(struct module *module)
{
    struct reflection *reflection = module->reflection;
    const SpvCapability *capabilities = NULL;
    size_t count = 0;
    check(module, spvc_compiler_get_declared_capabilities(module->compiler, &capabilities, &count));
    for (size_t i = 0; i < count; i++) {
        reflection->has_side_effects |= capabilities[i] == SpvCapabilityTransformFeedback;
        reflection->writes_unsized_memory |=
            capabilities[i] == SpvCapabilityPhysicalStorageBufferAddresses ||
            capabilities[i] == SpvCapabilityAddresses;
    }

    /* With these, a shader reaches resources that no typed variable declares. */
    static const char *const hiding[] = {"SPV_KHR_untyped_pointers", "SPV_EXT_descriptor_heap",
                                         "SPV_NV_bindless_texture", NULL};
    const char **extensions = NULL;
    count = 0;
    check(module, spvc_compiler_get_declared_extensions(module->compiler, &extensions, &count));
    for (size_t i = 0; i < count; i++) {
        if (g_strv_contains(hiding, extensions[i]))
            module->problem = "it uses untyped pointers, descriptor heaps or image handles";
        reflection->reads_attachments |= g_str_equal(extensions[i], "SPV_EXT_shader_tile_image");
    }
}

static void add_resource(struct module *module, const struct spirv_variable *variable,
                         enum resource_kind kind, bool writable)
{
    struct resource added = {
        .set = spvc_compiler_get_decoration(module->compiler, variable->id,
                                            SpvDecorationDescriptorSet),
        .binding =
            spvc_compiler_get_decoration(module->compiler, variable->id, SpvDecorationBinding),
        .kind = kind,
        .used = variable->used,
        .writable = writable,
    };
    g_array_append_val(module->reflection->resources, added);
    module->reflection->has_side_effects |= writable;
}

static void read_image(struct module *module, const struct spirv_variable *variable, spvc_type type)
{
    SpvDim dimension = spvc_type_get_image_dimension(type);
    bool storage = spvc_type_get_image_is_storage(type) && dimension != SpvDimSubpassData;
    bool writable = storage && !decorated(module, variable->id, SpvDecorationNonWritable);
    if (dimension == SpvDimBuffer)
        module->reflection->writes_unsized_memory |= writable;
    else
        add_resource(module, variable, storage ? RESOURCE_STORAGE_IMAGE : RESOURCE_TEXTURE,
                     writable);
    module->reflection->reads_attachments |= dimension == SpvDimSubpassData && variable->used;
}

/* NOLINTNEXTLINE(misc-no-recursion): GL lets structures hold samplers, at any depth. */
static void read_uniform(struct module *module, const struct spirv_variable *variable,
                         spvc_type_id type_id)
{
    spvc_type type = spvc_compiler_get_type_handle(module->compiler, type_id);
    spvc_basetype base = type ? spvc_type_get_basetype(type) : SPVC_BASETYPE_UNKNOWN;
    if (base == SPVC_BASETYPE_UNKNOWN || base > SPVC_BASETYPE_ACCELERATION_STRUCTURE)
        module->problem = "it has a resource of an unknown type";
    else if (base == SPVC_BASETYPE_IMAGE || base == SPVC_BASETYPE_SAMPLED_IMAGE)
        read_image(module, variable, type);
    else if (base == SPVC_BASETYPE_STRUCT)
        for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++)
            read_uniform(module, variable, spvc_type_get_member_type(type, i));
}

static void read_block(struct module *module, const struct spirv_variable *variable)
{
    spvc_type type = spvc_compiler_get_type_handle(module->compiler, variable->type);
    if (!type || spvc_type_get_basetype(type) != SPVC_BASETYPE_STRUCT) {
        module->problem = "it has a buffer that is not a block";
        return;
    }
    if (variable->storage == SpvStorageClassUniform &&
        !decorated(module, spvc_type_get_base_type_id(type), SpvDecorationBufferBlock))
        return;

    /* These are the variable's decorations, and those that all of its members share. */
    const SpvDecoration *decorations = NULL;
    size_t count = 0;
    check(module, spvc_compiler_get_buffer_block_decorations(module->compiler, variable->id,
                                                             &decorations, &count));
    bool writable = true;
    for (size_t i = 0; i < count; i++)
        writable &= decorations[i] != SpvDecorationNonWritable;
    add_resource(module, variable, RESOURCE_STORAGE_BUFFER, writable);
}

static void read_variable(struct module *module, const struct spirv_variable *variable)
{
    switch (variable->storage) {
    case SpvStorageClassUniformConstant:
        read_uniform(module, variable, variable->type);
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        read_block(module, variable);
        break;
    case SpvStorageClassAtomicCounter:
        module->reflection->has_side_effects = true;
        break;
    /* These are read-only, or last no longer than the draw. */
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPushConstant:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassShaderRecordBufferKHR:
        break;
    default:
        module->problem = "it has a variable in an unknown kind of storage";
    }
}

static void read_module(struct module *module, const struct spirv_scan *scan)
{
    struct reflection *reflection = module->reflection;
    reflection->discards = scan->discards;
    reflection->early_tests = true; /* until an entry point does not */
    read_declarations(module);
    for (guint i = 0; i < scan->variables->len && !module->problem; i++)
        read_variable(module, &g_array_index(scan->variables, struct spirv_variable, i));
    reflection->has_side_effects |= reflection->writes_unsized_memory;

    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    check(module, spvc_compiler_get_entry_points(module->compiler, &entries, &count));
    for (size_t i = 0; i < count && !module->problem; i++)
        if (spirv_stage(entries[i].execution_model) == module->stage)
            reflect_entry_point(module, &entries[i]);
}

struct reflection *reflect_spirv(enum cap_stage stage, const uint32_t *words, size_t count,
                                 const char **why)
{
    struct spirv_scan scan;
    if (!spirv_scan(stage, words, count, &scan, why))
        return NULL;

    struct module module = {.stage = stage, .reflection = g_new0(struct reflection, 1)};
    module.reflection->resources = g_array_new(FALSE, FALSE, sizeof(struct resource));
    module.reflection->variables = g_array_new(FALSE, FALSE, sizeof(struct stage_variable));
    spvc_context context = NULL;
    spvc_parsed_ir parsed = NULL;
    if (check(&module, spvc_context_create(&context)) &&
        check(&module, spvc_context_parse_spirv(context, words, count, &parsed)) &&
        check(&module,
              spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed,
                                           SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &module.compiler)))
        read_module(&module, &scan);
    spvc_context_destroy(context);
    g_array_unref(scan.variables);
    if (!module.problem)
        return module.reflection;
    *why = module.problem;
    reflection_free(module.reflection);
    return NULL;
}
