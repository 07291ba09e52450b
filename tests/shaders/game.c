#include "tests/shaders/game.h"

#include "capture/files.h"
#include "capture/hash.h"
#include "tools/reflect/glsl.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTURE = 1, FIRST_TARGET = TEXTURE + MOST_TEXTURES, TEXTURE_LEVELS = 4 };

struct text hash_of(const char *source)
{
    return text_format("%016" PRIx64, (uint64_t)XXH3_64bits(source, strlen(source)));
}

json_t *shader_in(const json_t *document, const char *source)
{
    return element_with(document, "shaders", "hash", hash_of(source).chars);
}

void use_malioc_stand_in(void)
{
    g_autofree char *path = g_strconcat(STAND_IN_DIR ":", getenv("PATH"), NULL);
    require(setenv("PATH", path, true) == 0);
}

static struct cap_shader add_shader(const char *directory, enum cap_api api, enum cap_stage stage,
                                    const char *source)
{
    const char *why = NULL;
    g_autoptr(GArray) words =
        api == CAP_API_VULKAN ? glsl_compile_for_vulkan(stage, source, &why, NULL) : NULL;
    if (why)
        fail_test("%s:\n%s", why, source);
    const void *code = words ? words->data : source;
    size_t size = words ? words->len * sizeof(uint32_t) : strlen(source);
    struct cap_shader shader = {XXH3_64bits(code, size), stage,
                                words ? CAP_ORIGIN_SPIRV : CAP_ORIGIN_GLSL};
    assert_int_equal(cap_files_write_shader(directory, &shader, code, size), 0);
    return shader;
}

void game_add_program(struct cap_encoder *encoder, const char *directory, enum cap_api api,
                      const struct material *material)
{
    const char *const sources[CAP_STAGE_COUNT] = {[CAP_STAGE_VERTEX] = material->vertex,
                                                  [CAP_STAGE_FRAGMENT] = material->fragment,
                                                  [CAP_STAGE_COMPUTE] = material->compute};
    struct cap_shader shaders[CAP_STAGE_COUNT];
    uint32_t count = 0;
    for (enum cap_stage stage = 0; stage < CAP_STAGE_COUNT; stage++)
        if (sources[stage])
            shaders[count++] = add_shader(directory, api, stage, sources[stage]);
    cap_encode_program(encoder, shaders, count);
}

static void draw(struct cap_recording *recording, const struct material *material, uint32_t program)
{
    for (size_t i = 0; material->textures && material->textures[i]; i++)
        cap_recording_access(recording,
                             &(struct cap_access){
                                 .image = TEXTURE + i,
                                 .program = program,
                                 .binding = CAP_ANY_BINDING,
                                 .layers = 1,
                                 .levels = TEXTURE_LEVELS,
                                 .aspects = CAP_ASPECT_COLOR,
                                 .filter = material->textures[i] == 't' ? CAP_FILTER_TRILINEAR : 0,
                             });
    uint32_t draws = material->draws ? material->draws : 1;
    recording->pending = (struct cap_tally){.draws = draws, .items = 3 * (uint64_t)draws};
    cap_recording_tally(recording, program);
}

/* Returns the first material of the next pass. */
static size_t add_pass(struct synthetic *capture, const struct game *game, size_t first)
{
    const struct material *materials = game->materials;
    size_t next = first;
    cap_recording_push_label(&capture->recording, materials[first].pass, NULL, 0);
    synthetic_begin(&capture->recording, synthetic_color(FIRST_TARGET + first, 64, 64), 0, 0);
    for (; next < game->count && g_strcmp0(materials[next].pass, materials[first].pass) == 0;
         next++)
        draw(&capture->recording, &materials[next], (uint32_t)next + 1);
    cap_recording_end(&capture->recording);
    cap_recording_pop_label(&capture->recording);
    synthetic_submit(capture);
    if (materials[first].pass_ns)
        cap_encode_times(&capture->encoder, capture->encoder.execution_count - 1,
                         &(struct cap_time){1, 1 + materials[first].pass_ns}, 1);
    return next;
}

void game_add(const char *directory, struct game game)
{
    static uint32_t runs;
    struct synthetic *capture = g_new0(struct synthetic, 1);
    struct cap_process process = {.name = "game", .started_ns = ++runs, .api = game.api};
    g_strlcpy(process.run, game.run ? game.run : "run", sizeof process.run);
    cap_encoder_init(&capture->encoder, &process);
    cap_encode_device(&capture->encoder,
                      &(struct cap_device){.name = game.device ? game.device : "Paper GPU",
                                           .clock = CAP_CLOCK_CALIBRATED});
    for (uint64_t image = TEXTURE; image < FIRST_TARGET; image++)
        cap_encode_image(
            &capture->encoder,
            &(struct cap_image){image, &rgba8, 8, 8, 1, TEXTURE_LEVELS, 1, CAP_IMAGE_SAMPLED});
    for (size_t i = 0; i < game.count; i++)
        game_add_program(&capture->encoder, directory, game.api, &game.materials[i]);
    for (int frame = 0; frame < GAME_FRAMES; frame++) {
        for (size_t i = 0; i < game.count;)
            i = game.materials[i].pass ? add_pass(capture, &game, i) : i + 1;
        cap_encode_frame(&capture->encoder, CAP_FRAME_PRESENT, 0);
    }
    synthetic_finish(capture, text_format("%s/%u.tmc", directory, runs).chars);
}

struct text game_capture(struct game game)
{
    struct text directory = scratch_create("shaders");
    game_add(directory.chars, game);
    return directory;
}
