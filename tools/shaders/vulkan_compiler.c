/* Statistics from a Vulkan driver, through VK_KHR_pipeline_executable_properties. */
#include "tools/gpu/compiler.h"
#include "tools/pipeline/pipeline.h"
#include "tools/shaders/compiler.h"

#include <math.h>
#include <string.h>

/* What drivers call the figures that we have a name for. */
static const struct {
    const char *ours, *theirs[5];
} common_names[] = {
    {FIGURE_INSTRUCTIONS, {"Instruction Count"}},
    {FIGURE_REGISTERS, {"VGPRs", "Register Count", "Registers used", "Number of GPRs"}},
    {FIGURE_SPILLS, {"Spilled VGPRs", "Spill Count", "Spills to memory"}},
    {FIGURE_WAVES, {"Subgroups per SIMD", "Max Waves Per Core", "Max warps/SM"}},
    {FIGURE_CYCLES, {"Inverse Throughput", "Cycle Count", "Static cycle count"}},
};

static const char *figure_name(const char *theirs)
{
    for (size_t i = 0; i < G_N_ELEMENTS(common_names); i++)
        for (const char *const *name = common_names[i].theirs; *name; name++)
            if (g_ascii_strcasecmp(theirs, *name) == 0)
                return common_names[i].ours;
    return theirs;
}

static double value_of(const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return (double)statistic->value.u64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
        return statistic->value.f64;
    default:
        return NAN;
    }
}

/* The first that holds the shader's stage. Ray-tracing stages may all be built into one program,
 * under any stage. */
static bool find_executable(const struct pipeline *pipeline, enum cap_stage stage, uint32_t *index,
                            char **why)
{
    const VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                    .pipeline = pipeline->handle};
    uint32_t count = 0;
    if (!GPU_TRY(pipeline->device, why, GetPipelineExecutablePropertiesKHR, &info, &count, NULL))
        return false;
    g_autofree VkPipelineExecutablePropertiesKHR *executables =
        g_new0(VkPipelineExecutablePropertiesKHR, count);
    for (uint32_t i = 0; i < count; i++)
        executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (!GPU_TRY(pipeline->device, why, GetPipelineExecutablePropertiesKHR, &info, &count,
                 executables))
        return false;
    for (*index = 0; *index < count; ++*index)
        if (executables[*index].stages & pipeline->stage ||
            (count == 1 && stage >= CAP_STAGE_RAY_GENERATION))
            return true;
    *why = g_strdup("the driver reports no code for its stage");
    return false;
}

static void read_statistics(const struct pipeline *pipeline, uint32_t executable,
                            struct figures *figures, char **why)
{
    const VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = pipeline->handle,
        .executableIndex = executable,
    };
    uint32_t count = 0;
    if (!GPU_TRY(pipeline->device, why, GetPipelineExecutableStatisticsKHR, &info, &count, NULL))
        return;
    g_autofree VkPipelineExecutableStatisticKHR *statistics =
        g_new0(VkPipelineExecutableStatisticKHR, count);
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (!GPU_TRY(pipeline->device, why, GetPipelineExecutableStatisticsKHR, &info, &count,
                 statistics))
        return;
    /* Hashes and addresses are no quantities, and would be compared as such. */
    for (uint32_t i = 0; i < count; i++)
        if (!strcasestr(statistics[i].name, "hash") && !strcasestr(statistics[i].name, "address"))
            figures_set(figures, figure_name(statistics[i].name), value_of(&statistics[i]));
    if (figures->count == 0)
        *why = g_strdup("the driver gives no statistics for it");
}

static char *compile(void *device, struct shader *shader, struct figures *figures)
{
    char *why = NULL;
    struct spirv_module *module = module_of_shader(shader, &why);
    struct pipeline *pipeline =
        module ? pipeline_build(device, module, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, &why)
               : NULL;
    uint32_t executable;
    if (pipeline && find_executable(pipeline, module->stage, &executable, &why))
        read_statistics(pipeline, executable, figures, &why);
    pipeline_free(pipeline);
    module_free(module);
    return why;
}

static void *open_driver(const char *target, char **text)
{
    return gpu_compiler_open(target, text);
}

const struct compiler vulkan_compiler = {
    .name = "vulkan",
    .how_to_get = "Install a Vulkan driver with VK_KHR_pipeline_executable_properties. Mesa's RADV "
                  "(the package mesa-vulkan-drivers or vulkan-radeon) needs no GPU.",
    .shaders_per_start = 16, /* RADV compiles its own shaders first */
    .target_in = gpu_compiler_target_in,
    .open = open_driver,
    .compile = compile,
};
