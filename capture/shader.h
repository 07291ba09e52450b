/* How shaders are identified. The enums' values are written to captures: add to their ends only. */
#pragma once
#include <stdint.h>

enum cap_stage {
    CAP_STAGE_VERTEX,
    CAP_STAGE_TESS_CONTROL,
    CAP_STAGE_TESS_EVALUATION,
    CAP_STAGE_GEOMETRY,
    CAP_STAGE_FRAGMENT,
    CAP_STAGE_TASK,
    CAP_STAGE_MESH,
    CAP_STAGE_COMPUTE,
    CAP_STAGE_RAY_GENERATION,
    CAP_STAGE_INTERSECTION,
    CAP_STAGE_ANY_HIT,
    CAP_STAGE_CLOSEST_HIT,
    CAP_STAGE_MISS,
    CAP_STAGE_CALLABLE,
    CAP_STAGE_OTHER,
    CAP_STAGE_COUNT
};

enum cap_origin {
    CAP_ORIGIN_SPIRV,
    CAP_ORIGIN_GLSL,
    CAP_ORIGIN_IDENTIFIER, /* these two come without code */
    CAP_ORIGIN_BINARY,
    CAP_ORIGIN_COUNT
};

struct cap_shader {
    uint64_t hash; /* XXH3-64 of the code, identifier or binary */
    enum cap_stage stage;
    enum cap_origin origin;
};

/* The value that the app gave a specialization constant. */
struct cap_constant {
    uint32_t id;
    uint64_t bits;
};

enum { CAP_SHADER_FILE_SIZE = 48 };

/* The file suffix that glslang and malioc expect, such as "frag". */
const char *cap_stage_name(enum cap_stage stage);

/* The shader's file, relative to the capture directory; NULL if it has no code. Returns `file`. */
const char *cap_shader_file(const struct cap_shader *shader, char file[CAP_SHADER_FILE_SIZE]);

/* A non-zero map key for the hash and stage. */
uint64_t cap_shader_key(const struct cap_shader *shader);

/* The same for a program in every run. */
uint64_t cap_program_hash(const struct cap_shader *shaders, uint32_t count);
