#include "tools/pipeline/partners.h"

#include "tools/pipeline/varyings.h"
#include "tools/reflect/glsl.h"

#define VULKAN "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
#define MESHES "#extension GL_EXT_mesh_shader : enable\n"
#define ATTRIBUTE "layout(location = 0) in vec4 " PARTNER_ATTRIBUTE ";\n"
#define SEED_IS(value) "vec4 " VARYINGS_SEED " = " value ";\n"
#define SUM_IS(value) "float " VARYINGS_SUM " = " value ";\n"
#define FLAT_POSITION "gl_Position = vec4(" PARTNER_ATTRIBUTE ".xy, 0.0, 1.0);\n"
#define ANY_POSITION "gl_Position = " PARTNER_ATTRIBUTE ";\n"

static char *assemble(const char *header, const char *first, struct varyings varyings,
                      const char *last)
{
    g_autofree char *declarations = varyings.declarations, *statements = varyings.statements;
    return g_strconcat(header, declarations, "void main() {\n", first, statements, last, "}\n",
                       NULL);
}

static struct partner vertex_before(const struct spirv_module *module)
{
    return (struct partner){
        CAP_STAGE_VERTEX,
        assemble(VULKAN ATTRIBUTE, SEED_IS(PARTNER_ATTRIBUTE),
                 varyings_written(module, VARYINGS_BY_LOCATION),
                 module->stage == CAP_STAGE_FRAGMENT ? FLAT_POSITION : ANY_POSITION)};
}

static struct partner control_before(const struct spirv_module *module)
{
    g_autofree char *header =
        g_strdup_printf(VULKAN "layout(vertices = %u) out;\n",
                        module_has_mode(module, SpvExecutionModeOutputVertices)
                            ? spvc_compiler_get_execution_mode_argument(
                                  module->compiler, SpvExecutionModeOutputVertices)
                            : PARTNER_PATCH_VERTICES);
    return (struct partner){
        CAP_STAGE_TESS_CONTROL,
        assemble(header, SEED_IS("gl_in[gl_InvocationID].gl_Position"),
                 varyings_written(module, VARYINGS_BY_LOCATION),
                 "gl_out[gl_InvocationID].gl_Position = " VARYINGS_SEED ";\n"
                 "for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = " VARYINGS_SEED "[i];\n"
                 "for (int i = 0; i < 2; i++) gl_TessLevelInner[i] = " VARYINGS_SEED "[i];\n")};
}

static struct partner evaluation_after(const struct spirv_module *module)
{
    const char *header =
        module_has_mode(module, SpvExecutionModeTriangles)  ? VULKAN "layout(triangles) in;\n"
        : module_has_mode(module, SpvExecutionModeIsolines) ? VULKAN "layout(isolines) in;\n"
                                                            : VULKAN "layout(quads) in;\n";
    return (struct partner){CAP_STAGE_TESS_EVALUATION,
                            assemble(header, SUM_IS("gl_TessCoord.x"), varyings_read(module),
                                     "gl_Position = gl_in[0].gl_Position * " VARYINGS_SUM ";\n")};
}

static struct partner fragment_after(const struct spirv_module *module)
{
    const char *header = module->stage == CAP_STAGE_MESH
                             ? VULKAN MESHES "layout(location = 0) out vec4 color;\n"
                             : VULKAN "layout(location = 0) out vec4 color;\n";
    return (struct partner){CAP_STAGE_FRAGMENT,
                            assemble(header, SUM_IS("0.0"), varyings_read(module),
                                     "color = vec4(" VARYINGS_SUM ");\n")};
}

static const char plain_vertex[] = VULKAN ATTRIBUTE "void main() { " ANY_POSITION "}\n";
static const char plain_mesh[] =
    VULKAN MESHES "layout(local_size_x = 1) in;\n"
                  "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
                  "void main() { SetMeshOutputsEXT(0, 0); }\n";
static const char plain_ray_generation[] =
    VULKAN "#extension GL_EXT_ray_tracing : require\n"
           "layout(location = 0) rayPayloadEXT vec4 payload;\n"
           "layout(location = 0) callableDataEXT vec4 data;\n"
           "void main() {\n"
           "traceRayEXT(accelerationStructureEXT(gl_LaunchIDEXT.xy), 0, 255, 0, 0, 0,\n"
           "            vec3(gl_LaunchIDEXT), 0.0, vec3(gl_LaunchSizeEXT), 1.0, 0);\n"
           "executeCallableEXT(0, 0);\n"
           "}\n";

size_t partners_for_vulkan(const struct spirv_module *module, struct partner partners[MAX_PARTNERS])
{
    switch (module->stage) {
    case CAP_STAGE_VERTEX:
    case CAP_STAGE_MESH:
        partners[0] = fragment_after(module);
        return 1;
    case CAP_STAGE_TESS_CONTROL:
        partners[0] = vertex_before(module);
        partners[1] = evaluation_after(module);
        return 2;
    case CAP_STAGE_TESS_EVALUATION:
        partners[0] = (struct partner){CAP_STAGE_VERTEX, g_strdup(plain_vertex)};
        partners[1] = control_before(module);
        partners[2] = fragment_after(module);
        return 3;
    case CAP_STAGE_GEOMETRY:
        partners[0] = vertex_before(module);
        partners[1] = fragment_after(module);
        return 2;
    case CAP_STAGE_FRAGMENT:
        partners[0] = vertex_before(module);
        return 1;
    case CAP_STAGE_TASK:
        partners[0] = (struct partner){CAP_STAGE_MESH, g_strdup(plain_mesh)};
        return 1;
    case CAP_STAGE_COMPUTE:
    case CAP_STAGE_RAY_GENERATION:
        return 0;
    default:
        partners[0] = (struct partner){CAP_STAGE_RAY_GENERATION, g_strdup(plain_ray_generation)};
        return 1;
    }
}

char *partner_for_gl(const struct spirv_module *fragment, const char *source)
{
    g_autoptr(GString) header = g_string_new(NULL);
    const struct glsl_version version = glsl_version_of(source);
    if (version.number)
        g_string_append_printf(header, "#version %d %s\n", version.number, version.profile);

    /* Those that bear on how inputs are declared. */
    g_autoptr(GRegex) regex = g_regex_new(
        "^[ \\t]*#\\s*extension\\s+(\\w+_(?:separate_shader_objects|io_blocks|enhanced_layouts|"
        "interpolation|gpu_shader\\w+|arrays_of_arrays|420pack|explicit_attrib_location))\\b",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(header, "#extension %s : enable\n", name);
    }
    bool old = version.number < 130;
    g_string_append_printf(header, "%s vec4 " PARTNER_ATTRIBUTE ";\n", old ? "attribute" : "in");
    return assemble(header->str, SEED_IS(PARTNER_ATTRIBUTE),
                    varyings_written(fragment, old ? VARYINGS_OLD_BY_NAME : VARYINGS_BY_NAME),
                    FLAT_POSITION);
}
