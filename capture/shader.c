#include "capture/shader.h"

#include "capture/hash.h"

#include <inttypes.h>
#include <stdio.h>

const char *cap_stage_name(enum cap_stage stage)
{
    static const char *const names[CAP_STAGE_COUNT] = {
        "vert", "tesc", "tese",  "geom",  "frag",  "task",  "mesh",  "comp",
        "rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "other",
    };
    return names[stage];
}

const char *cap_shader_file(const struct cap_shader *shader, char file[CAP_SHADER_FILE_SIZE])
{
    if (shader->origin != CAP_ORIGIN_SPIRV && shader->origin != CAP_ORIGIN_GLSL)
        return NULL;
    snprintf(file, CAP_SHADER_FILE_SIZE, "shaders/%016" PRIx64 ".%s%s", shader->hash,
             cap_stage_name(shader->stage), shader->origin == CAP_ORIGIN_SPIRV ? ".spv" : "");
    return file;
}

uint64_t cap_shader_key(const struct cap_shader *shader)
{
    return cap_hash_mix(cap_hash_mix(0, shader->hash), shader->stage) | 1;
}

uint64_t cap_program_hash(const struct cap_shader *shaders, uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = cap_hash_mix(hash, cap_shader_key(&shaders[i]));
    return hash;
}
