#include "tools/bench/scene.h"

#include "tools/gpu/gl.h"
#include "tools/gpu/vulkan.h"

/* The target is a grid of cells, so that coordinates can stay between 0 and 1 at any density. */
enum { CELL_PIXELS = 64, ARRAY_LAYERS = 4, SMALLEST_SIDE = 512, VOLUME_SIDE = 128 };

/* Not 1, where trilinear filtering reads only one level and drivers have short cuts. */
static const float coherent_texels_per_pixel = 1.25F;

struct range {
    float from, to;
};

/* Neighbours continue each other, until the texture ends. */
static struct range coherent_range(uint32_t cell, uint32_t texture_size)
{
    float span = CELL_PIXELS * coherent_texels_per_pixel / (float)texture_size;
    float from = span * (float)(cell % (uint32_t)(1 / span));
    return (struct range){from, from + span};
}

/* Each cell spans the texture, so no two pixels share a cache line. A random shift keeps cells from
 * reading the same texels. */
static struct range scattered_range(GRand *random)
{
    float slack = 1.0F / 16, from = slack * (float)g_rand_double(random);
    return (struct range){from, from + 1 - slack};
}

static void add_cell(GArray *vertices, struct range x, struct range y, struct range u,
                     struct range v)
{
    const struct scene_vertex a = {x.from, y.from, u.from, v.from},
                              b = {x.to, y.from, u.to, v.from}, c = {x.to, y.to, u.to, v.to},
                              d = {x.from, y.to, u.from, v.to};
    const struct scene_vertex triangles[] = {a, b, c, a, c, d};
    g_array_append_vals(vertices, triangles, G_N_ELEMENTS(triangles));
}

static struct range position_range(uint32_t cell, uint32_t size)
{
    float step = 2.0F * CELL_PIXELS / (float)size;
    return (struct range){step * (float)cell - 1, step * (float)(cell + 1) - 1};
}

GArray *scene_vertices(const struct bench_run *run)
{
    GArray *vertices = g_array_new(FALSE, FALSE, sizeof(struct scene_vertex));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t size = run->result.size, cells = (size + CELL_PIXELS - 1) / CELL_PIXELS,
             texels = run->settings->texture_size;
    for (unsigned pattern = 0; pattern < BENCH_PATTERN_COUNT; pattern++) {
        for (uint32_t i = 0; i < cells * cells; i++) {
            uint32_t column = i % cells, row = i / cells;
            bool coherent = pattern == BENCH_COHERENT;
            struct range u = coherent ? coherent_range(column, texels) : scattered_range(random);
            struct range v = coherent ? coherent_range(row, texels) : scattered_range(random);
            add_cell(vertices, position_range(column, size), position_range(row, size), u, v);
        }
    }
    return vertices;
}

void scene_probe(const struct bench_run *run, unsigned index, int32_t *x, int32_t *y)
{
    /* A lattice in which no two share a row or column. */
    *x = (int32_t)((2 * index + 1) * run->result.size / (2 * SCENE_PROBES));
    *y = (int32_t)((2 * (index * 27 % SCENE_PROBES) + 1) * run->result.size / (2 * SCENE_PROBES));
}

struct scene_texture scene_texture_for(const struct bench_run *run, spvc_type image)
{
    SpvDim dimension = spvc_type_get_image_dimension(image);
    uint32_t side = dimension == SpvDim3D     ? VOLUME_SIDE
                    : dimension == SpvDimCube ? MAX(run->settings->texture_size / 2, SMALLEST_SIDE)
                                              : run->settings->texture_size;
    bool noise = !spvc_type_get_image_is_storage(image) && !spvc_type_get_image_multisampled(image);
    bool has_levels = run->settings->mipmaps && noise && dimension != SpvDimRect;
    return (struct scene_texture){
        .width = side,
        .height = dimension == SpvDim1D ? 1 : side,
        .depth = dimension == SpvDim3D ? side : 1,
        .layers = (dimension == SpvDimCube ? 6 : 1) *
                  (spvc_type_get_image_arrayed(image) ? ARRAY_LAYERS : 1),
        .levels = has_levels ? g_bit_storage(side) : 1,
        .is_noise = noise,
        .is_filtered = noise && run->settings->filter != BENCH_NEAREST &&
                       type_is_float(module_texel_type(run->module, image)),
    };
}

struct scene_texture scene_level(struct scene_texture texture, uint32_t level)
{
    texture.width = MAX(texture.width >> level, 1);
    texture.height = MAX(texture.height >> level, 1);
    texture.depth = MAX(texture.depth >> level, 1);
    return texture;
}

size_t scene_texel_count(struct scene_texture level)
{
    return (size_t)level.width * level.height * level.depth * level.layers;
}

void *scene_noise(size_t bytes)
{
    /* Marsaglia's xorshift: GRand takes several times as long to fill a texture. */
    static uint64_t state = 88172645463325252;
    size_t count = bytes / sizeof state + 1;
    uint64_t *words = g_new(uint64_t, count), next = state;
    for (size_t i = 0; i < count; i++) {
        next ^= next << 13;
        next ^= next >> 7;
        next ^= next << 17;
        words[i] = next | GUINT64_TO_LE(0x8000000080000000);
    }
    state = next;
    return words;
}

struct scene_format scene_storage_format(struct bench_run *run, spvc_type image)
{
    static const struct scene_format formats[] = {
        [SpvImageFormatRgba32f] = {VK_FORMAT_R32G32B32A32_SFLOAT, GL_RGBA32F},
        [SpvImageFormatRgba16f] = {VK_FORMAT_R16G16B16A16_SFLOAT, GL_RGBA16F},
        [SpvImageFormatRg32f] = {VK_FORMAT_R32G32_SFLOAT, GL_RG32F},
        [SpvImageFormatRg16f] = {VK_FORMAT_R16G16_SFLOAT, GL_RG16F},
        [SpvImageFormatR32f] = {VK_FORMAT_R32_SFLOAT, GL_R32F},
        [SpvImageFormatR16f] = {VK_FORMAT_R16_SFLOAT, GL_R16F},
        [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, GL_R11F_G11F_B10F},
        [SpvImageFormatRgba8] = {VK_FORMAT_R8G8B8A8_UNORM, GL_RGBA8},
        [SpvImageFormatRgba8Snorm] = {VK_FORMAT_R8G8B8A8_SNORM, GL_RGBA8_SNORM},
        [SpvImageFormatRg8] = {VK_FORMAT_R8G8_UNORM, GL_RG8},
        [SpvImageFormatR8] = {VK_FORMAT_R8_UNORM, GL_R8},
        [SpvImageFormatRgba32i] = {VK_FORMAT_R32G32B32A32_SINT, GL_RGBA32I},
        [SpvImageFormatRgba16i] = {VK_FORMAT_R16G16B16A16_SINT, GL_RGBA16I},
        [SpvImageFormatRgba8i] = {VK_FORMAT_R8G8B8A8_SINT, GL_RGBA8I},
        [SpvImageFormatR32i] = {VK_FORMAT_R32_SINT, GL_R32I},
        [SpvImageFormatRgba32ui] = {VK_FORMAT_R32G32B32A32_UINT, GL_RGBA32UI},
        [SpvImageFormatRgba16ui] = {VK_FORMAT_R16G16B16A16_UINT, GL_RGBA16UI},
        [SpvImageFormatRgba8ui] = {VK_FORMAT_R8G8B8A8_UINT, GL_RGBA8UI},
        [SpvImageFormatR32ui] = {VK_FORMAT_R32_UINT, GL_R32UI},
    };
    size_t format = spvc_type_get_image_storage_format(image);
    if (format == SpvImageFormatUnknown) {
        spvc_type texel = module_texel_type(run->module, image);
        format = type_is_float(texel)    ? SpvImageFormatRgba8
                 : type_is_signed(texel) ? SpvImageFormatR32i
                                         : SpvImageFormatR32ui;
    }
    if (format < G_N_ELEMENTS(formats) && formats[format].gl)
        return formats[format];
    if (!run->why)
        run->why = g_strdup("it has a storage image of a format that the benchmark lacks");
    return formats[SpvImageFormatRgba8];
}
