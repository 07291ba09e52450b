/* The triangles and textures of the benchmark, the same for every API. */
#pragma once
#include "tools/bench/backend.h"

enum { SCENE_PROBES = 64, SCENE_TEXEL_BUFFER_BYTES = 65536 };

/* Of the partner vertex shader's attribute (see partners.h). */
struct scene_vertex {
    float x, y, u, v;
};

/* Triangles that cover the target, for one pattern after the other. Only their coordinates differ.
 */
GArray *scene_vertices(const struct bench_run *run);

/* Pixels that are spread over the target. */
void scene_probe(const struct bench_run *run, unsigned index, int32_t *x, int32_t *y);

struct scene_texture {
    uint32_t width, height, depth;
    uint32_t layers; /* counting a cube's faces */
    uint32_t levels;
    bool is_noise;    /* storage and multisampled images are left blank */
    bool is_filtered; /* as the settings ask; others take the nearest texel */
};

struct scene_texture scene_texture_for(const struct bench_run *run, spvc_type image);

/* The size of a level, with all its layers. */
struct scene_texture scene_level(struct scene_texture texture, uint32_t level);
size_t scene_texel_count(struct scene_texture level);

/* At least `bytes` of noise, for g_free(), different at each call but the same in every run. Each
 * fourth byte is at least 128, so that most alpha tests pass. */
void *scene_noise(size_t bytes);

struct scene_format {
    uint32_t vulkan, gl;
};

/* That a storage image declares. Sets the run's failure if it is not one of the usual ones. */
struct scene_format scene_storage_format(struct bench_run *run, spvc_type image);
