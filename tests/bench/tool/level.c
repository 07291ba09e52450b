#include "tests/bench/tool/level.h"

#include "tests/shaders/game.h"

#include <inttypes.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    MATERIALS = 40,
    POST_PROGRAMS = 12,
    COMPUTE_PROGRAMS = 8,
    TEXTURES = 600,
    TEXTURES_OF_MATERIAL = 3,
    CASCADES = 4,
    SPOT_LIGHTS = 6,
    SWAPCHAIN = 3,
    BLOOM_LEVELS = 6,
    DISPATCHES = 20,
    FRAMES_OF_A_VIEW = 30, /* then one material has other textures */
};

struct level {
    struct synthetic *capture;
    bool numbers_labels;
    uint64_t random, frame, last_image;
    uint64_t *pass_ns;
    struct cap_attachment shadows[CASCADES + SPOT_LIGHTS], depth, gbuffer[3], lit;
    struct cap_attachment bloom[BLOOM_LEVELS], post[2], swapchain[SWAPCHAIN], blur;
    uint64_t textures[TEXTURES];
    uint32_t first_texture[MATERIALS];
};

static struct cap_attachment new_image(struct level *level, const struct cap_format *format,
                                       uint32_t width, uint32_t height, uint32_t traits)
{
    struct cap_attachment whole = synthetic_color(++level->last_image, width, height);
    whole.format = format;
    whole.use = format == &rgba8 ? CAP_USE_COLOR : CAP_USE_DEPTH_STENCIL;
    whole.memory = traits & CAP_IMAGE_PRESENTABLE ? CAP_MEMORY_SWAPCHAIN : CAP_MEMORY_IMAGE;
    cap_encode_image(&level->capture->encoder,
                     &(struct cap_image){whole.image, format, width, height, 1, 1, 1,
                                         traits | CAP_IMAGE_SAMPLED | CAP_IMAGE_STARTS_UNDEFINED});
    return whole;
}

static struct cap_attachment new_target(struct level *level, uint32_t halvings)
{
    return new_image(level, &rgba8, WIDTH >> halvings, HEIGHT >> halvings, CAP_IMAGE_ATTACHABLE);
}

static void add_program(struct level *level, const char *directory, enum cap_api api, int number)
{
    const char *version = api == CAP_API_VULKAN ? "450" : "310 es";
    g_autofree char *vertex = g_strdup_printf(
        "#version %s\nlayout(location = 0) in vec4 p; layout(location = 0) out vec2 uv;\n"
        "void main() { gl_Position = p; uv = p.xy * %d.5; }\n",
        version, number);
    g_autofree char *fragment = g_strdup_printf(
        "#version %s\nprecision mediump float;\n"
        "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n"
        "layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b;\n"
        "layout(binding = 2) uniform sampler2D c;\n"
        "void main() { color = texture(a, uv) * texture(b, uv) + texture(c, uv * %d.5); }\n",
        version, number);
    g_autofree char *compute = g_strdup_printf(
        "#version %s\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer B { int b[]; };\n"
        "void main() { b[gl_GlobalInvocationID.x] += %d; }\n",
        version, number);
    game_add_program(&level->capture->encoder, directory, api,
                     number < MATERIALS + POST_PROGRAMS
                         ? &(struct material){.vertex = vertex, .fragment = fragment}
                         : &(struct material){.compute = compute});
}

struct level *level_new(struct synthetic *capture, const char *directory, enum cap_api api,
                        bool numbers_labels)
{
    struct level *level = g_new0(struct level, 1);
    level->capture = capture;
    level->numbers_labels = numbers_labels;
    for (int i = 0; i < MATERIALS + POST_PROGRAMS + COMPUTE_PROGRAMS; i++)
        add_program(level, directory, api, i);
    for (size_t i = 0; i < COUNT_OF(level->shadows); i++)
        level->shadows[i] = new_image(level, &d16, 1024, 1024, CAP_IMAGE_ATTACHABLE);
    level->depth = new_image(level, &d24s8, WIDTH, HEIGHT, CAP_IMAGE_ATTACHABLE);
    for (size_t i = 0; i < COUNT_OF(level->gbuffer); i++)
        level->gbuffer[i] = new_target(level, 0);
    level->lit = new_target(level, 0);
    for (uint32_t i = 0; i < BLOOM_LEVELS; i++)
        level->bloom[i] = new_target(level, i + 1);
    for (size_t i = 0; i < COUNT_OF(level->post); i++)
        level->post[i] = new_target(level, 1);
    for (size_t i = 0; i < SWAPCHAIN; i++)
        level->swapchain[i] =
            new_image(level, &rgba8, WIDTH, HEIGHT, CAP_IMAGE_ATTACHABLE | CAP_IMAGE_PRESENTABLE);
    for (size_t i = 0; i < TEXTURES; i++)
        level->textures[i] = new_image(level, &rgba8, 512, 512, 0).image;
    for (size_t i = 0; i < MATERIALS; i++)
        level->first_texture[i] = random_below(&level->random, TEXTURES - TEXTURES_OF_MATERIAL);
    return level;
}

#define ATTACHMENTS(...) \
    (struct cap_attachment[]){__VA_ARGS__}, COUNT_OF(((struct cap_attachment[]){__VA_ARGS__}))

static void begin(struct level *level, enum cap_operation operation, const char *label,
                  uint32_t usual_us, const struct cap_attachment *attachments, size_t count)
{
    struct cap_recording *recording = &level->capture->recording;
    char numbered[64];
    if (level->numbers_labels)
        g_snprintf(numbered, sizeof(numbered), "%s, frame %" PRIu64, label, level->frame);
    *level->pass_ns++ = 900 * usual_us + random_below(&level->random, 200 * usual_us);
    cap_recording_push_label(recording, level->numbers_labels ? numbered : label, NULL, 0);
    require(cap_recording_begin(recording, operation, 0));
    for (size_t i = 0; i < count; i++) {
        struct cap_attachment *added = cap_recording_attach(recording);
        require(added);
        *added = attachments[i];
    }
    cap_recording_identify(recording);
    cap_recording_pop_label(recording);
}

static struct cap_attachment loaded(struct cap_attachment attachment)
{
    attachment.load = CAP_LOAD_MEMORY;
    return attachment;
}

static void sample(struct level *level, uint32_t program, uint16_t binding, uint64_t image)
{
    cap_recording_access(&level->capture->recording,
                         &(struct cap_access){
                             .image = image,
                             .program = program,
                             .binding = binding,
                             .layers = 1,
                             .levels = 1,
                             .aspects = CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH,
                         });
}

static void draw(struct level *level, uint32_t program, uint32_t draws, uint64_t items)
{
    level->capture->recording.pending = (struct cap_tally){
        .draws = draws, .items = items, .state = CAP_DEPTH_TEST, .vertex_size = 32};
    cap_recording_tally(&level->capture->recording, program);
}

/* Culling leaves other counts in each frame. */
static void draw_materials(struct level *level, uint32_t first, uint32_t count, bool are_textured)
{
    for (uint32_t m = first; m < first + count; m++) {
        uint32_t draws = 5 + m % 7 * 4 + random_below(&level->random, 8);
        for (uint16_t t = 0; are_textured && t < TEXTURES_OF_MATERIAL; t++)
            sample(level, 1 + m, t, level->textures[level->first_texture[m] + t]);
        draw(level, 1 + m, draws, 3 * draws * (uint64_t)(400 + random_below(&level->random, 200)));
    }
}

static void filter(struct level *level, const char *label, uint32_t kind, uint64_t source,
                   struct cap_attachment target)
{
    uint32_t program = 1 + MATERIALS + kind % POST_PROGRAMS;
    begin(level, CAP_OP_RENDER, label, 20 + target.width / 16, ATTACHMENTS(target));
    sample(level, program, 0, source);
    draw(level, program, 1, 3);
}

static void stream_texture(struct level *level)
{
    uint64_t *texture = &level->textures[random_below(&level->random, TEXTURES)];
    cap_encode_image_event(&level->capture->encoder, *texture, CAP_IMAGE_DESTROYED);
    struct cap_attachment to = new_image(level, &rgba8, 512, 512, 0), from = to;
    *texture = to.image;
    to.load = from.load = CAP_LOAD_NONE;
    from.store = CAP_STORE_NONE;
    from.image = 0;
    from.memory = CAP_MEMORY_BUFFER;
    cap_set_transfer_use(&from, CAP_USE_SOURCE, true, false);
    cap_set_transfer_use(&to, CAP_USE_DESTINATION, true, false);
    begin(level, CAP_OP_COPY, "Stream texture", 60, ATTACHMENTS(from, to));
}

static void simulate(struct level *level)
{
    static const char *const labels[] = {"Skinning", "Particles", "Cull lights", "Cloth"};
    for (uint32_t i = 0; i < DISPATCHES; i++) {
        uint32_t program = 1 + MATERIALS + POST_PROGRAMS + i % COMPUTE_PROGRAMS;
        begin(level, CAP_OP_COMPUTE, labels[i % COUNT_OF(labels)], 40, NULL, 0);
        cap_recording_access(&level->capture->recording,
                             &(struct cap_access){.image = 65536 << i % 4,
                                                  .program = program,
                                                  .kind = CAP_ACCESS_BUFFER});
        draw(level, program, 1, 100 + (i % 2 ? random_below(&level->random, 400) : i));
    }
}

static void draw_scene(struct level *level)
{
    for (uint32_t i = 0; i < CASCADES + SPOT_LIGHTS; i++) {
        char label[32];
        g_snprintf(label, sizeof(label), i < CASCADES ? "Cascade %u" : "Spot light %u",
                   i < CASCADES ? i : (uint32_t)(i + level->frame / 100) % 50);
        begin(level, CAP_OP_RENDER, label, 200, ATTACHMENTS(level->shadows[i]));
        draw_materials(level, i, i < CASCADES ? 6 : 2, false);
    }
    begin(level, CAP_OP_RENDER, "Depth", 500, ATTACHMENTS(level->depth));
    draw_materials(level, 0, 6, false);
    begin(
        level, CAP_OP_RENDER, "G-buffer", 2500,
        ATTACHMENTS(level->gbuffer[0], level->gbuffer[1], level->gbuffer[2], loaded(level->depth)));
    draw_materials(level, 0, 30, true);
    begin(level, CAP_OP_RENDER, "Lighting", 1500, ATTACHMENTS(level->lit));
    for (size_t i = 0; i < COUNT_OF(level->gbuffer) + COUNT_OF(level->shadows); i++)
        sample(level, 1 + MATERIALS, (uint16_t)(i % 3),
               i < 3 ? level->gbuffer[i].image : level->shadows[i - 3].image);
    draw(level, 1 + MATERIALS, 1, 3);
    /* Nothing reads the depth that this stores, which gives `try` a fix to plan. */
    begin(level, CAP_OP_RENDER, "Transparent", 700,
          ATTACHMENTS(loaded(level->lit), loaded(level->depth)));
    draw_materials(level, 30, 6, true);
}

void level_record(struct level *level, uint64_t frame, uint64_t pass_ns[LEVEL_PASSES])
{
    static const char *const effects[] = {"Fog", "Reflections", "Occlusion", "Blur", "Flare"};
    level->frame = frame;
    level->pass_ns = pass_ns;
    if (frame % FRAMES_OF_A_VIEW == 0)
        level->first_texture[random_below(&level->random, MATERIALS)] =
            random_below(&level->random, TEXTURES - TEXTURES_OF_MATERIAL);
    stream_texture(level);
    simulate(level);
    draw_scene(level);

    uint64_t source = level->lit.image;
    for (uint32_t i = 0; i < BLOOM_LEVELS; source = level->bloom[i++].image)
        filter(level, "Bloom", 1, source, level->bloom[i]);
    for (uint32_t i = 0; level->pass_ns < pass_ns + LEVEL_PASSES - 3; i++) {
        struct cap_attachment target = level->post[(frame + i) % 2];
        filter(level, effects[i % COUNT_OF(effects)], 2 + i % 9, source, target);
        source = target.image;
    }
    level->blur = new_target(level, 2);
    filter(level, "Menu blur", 3, source, level->blur);
    filter(level, "Tone map", 11, level->blur.image, level->swapchain[frame % SWAPCHAIN]);
    struct cap_attachment redrawn = loaded(level->swapchain[frame % SWAPCHAIN]);
    redrawn.area.width = 1 + random_below(&level->random, WIDTH);
    redrawn.area.height = 1 + random_below(&level->random, HEIGHT);
    redrawn.pixels = (uint64_t)redrawn.area.width * redrawn.area.height;
    begin(level, CAP_OP_RENDER, "UI", 200, ATTACHMENTS(redrawn));
    draw_materials(level, 36, 4, true);
    cap_recording_end(&level->capture->recording);
}

uint64_t level_end_frame(struct level *level)
{
    cap_encode_image_event(&level->capture->encoder, level->blur.image, CAP_IMAGE_DESTROYED);
    return level->swapchain[level->frame % SWAPCHAIN].image;
}
