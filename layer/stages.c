#include "layer/stages.h"

#include "capture/array.h"

static const struct {
    VkShaderStageFlagBits bit;
    uint32_t execution_model; /* SPIR-V's */
    enum cap_stage stage;
} stages[] = {
    {VK_SHADER_STAGE_VERTEX_BIT, 0, CAP_STAGE_VERTEX},
    {VK_SHADER_STAGE_FRAGMENT_BIT, 4, CAP_STAGE_FRAGMENT},
    {VK_SHADER_STAGE_COMPUTE_BIT, 5, CAP_STAGE_COMPUTE},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, 1, CAP_STAGE_TESS_CONTROL},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, 2, CAP_STAGE_TESS_EVALUATION},
    {VK_SHADER_STAGE_GEOMETRY_BIT, 3, CAP_STAGE_GEOMETRY},
    {VK_SHADER_STAGE_TASK_BIT_EXT, 5364, CAP_STAGE_TASK},
    {VK_SHADER_STAGE_MESH_BIT_EXT, 5365, CAP_STAGE_MESH},
    {VK_SHADER_STAGE_TASK_BIT_NV, 5267, CAP_STAGE_TASK},
    {VK_SHADER_STAGE_MESH_BIT_NV, 5268, CAP_STAGE_MESH},
    {VK_SHADER_STAGE_RAYGEN_BIT_KHR, 5313, CAP_STAGE_RAY_GENERATION},
    {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, 5314, CAP_STAGE_INTERSECTION},
    {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, 5315, CAP_STAGE_ANY_HIT},
    {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, 5316, CAP_STAGE_CLOSEST_HIT},
    {VK_SHADER_STAGE_MISS_BIT_KHR, 5317, CAP_STAGE_MISS},
    {VK_SHADER_STAGE_CALLABLE_BIT_KHR, 5318, CAP_STAGE_CALLABLE},
};

enum cap_stage layer_stage_of(VkShaderStageFlags stage)
{
    for (size_t i = 0; i < CAP_COUNT(stages); i++)
        if (stages[i].bit == stage)
            return stages[i].stage;
    return CAP_STAGE_OTHER;
}

static enum cap_stage stage_of_model(uint32_t execution_model)
{
    for (size_t i = 0; i < CAP_COUNT(stages); i++)
        if (stages[i].execution_model == execution_model)
            return stages[i].stage;
    return CAP_STAGE_OTHER;
}

/* They all stand before the first function. */
uint32_t layer_entry_point_stages(const uint32_t *words, size_t count)
{
    enum { MAGIC = 0x07230203, HEADER_WORDS = 5, OP_ENTRY_POINT = 15, OP_FUNCTION = 54 };
    uint32_t found = 0;
    for (size_t i = HEADER_WORDS; i + 1 < count && words[0] == MAGIC; i += words[i] >> 16) {
        uint32_t opcode = words[i] & 0xffff;
        if (opcode == OP_FUNCTION || words[i] >> 16 == 0)
            break;
        if (opcode == OP_ENTRY_POINT)
            found |= 1U << stage_of_model(words[i + 1]);
    }
    return found ? found : 1U << CAP_STAGE_OTHER;
}
