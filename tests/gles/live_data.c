/* Every way of reading an image keeps its store, and keeps no other. */
#include "tests/gles/harness/steps.h"

#define COLOR_ONLY(texture, level, layer) target_on(GL_COLOR_ATTACHMENT0, texture, level, layer)

static void expect_sampled(const json_t *stream, const char *label)
{
    expect_read(stream, label, "sampled", NULL);
}

static const struct sampler_kind {
    const char *type, *colour;
    GLenum kind, format;
} sampler_kinds[] = {
    {"sampler2D", "texture(image, place)", GL_TEXTURE_2D, GL_RGBA8},
    {"usampler2D", "texture(image, place)", GL_TEXTURE_2D, GL_RGBA8UI},
    {"isampler2D", "texture(image, place)", GL_TEXTURE_2D, GL_RGBA8I},
    {"sampler2DShadow", "texture(image, place.xyy)", GL_TEXTURE_2D, D16},
    {"samplerCube", "texture(image, place.xyy)", GL_TEXTURE_CUBE_MAP, GL_RGBA8},
    {"samplerCubeShadow", "texture(image, place.xyxy)", GL_TEXTURE_CUBE_MAP, D16},
    {"sampler3D", "texture(image, place.xyy)", GL_TEXTURE_3D, GL_RGBA8},
    {"sampler2DArray", "texture(image, place.xyy)", GL_TEXTURE_2D_ARRAY, GL_RGBA8},
    {"sampler2DArrayShadow", "texture(image, place.xyxy)", GL_TEXTURE_2D_ARRAY, D16},
    {"samplerCubeArray", "texture(image, place.xyxy)", GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA8},
    {"sampler2DMSArray", "texelFetch(image, ivec3(0), 0)", GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
     GL_RGBA8},
};

/* Of a texture with layers or faces, only the second is attached. */
static struct target target_of_kind(const struct sampler_kind *each)
{
    struct target target = {.framebuffer = framebuffer_create()};
    GLenum point = each->format == D16 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    glGenTextures(1, &target.color);
    glBindTexture(each->kind, target.color);
    if (each->kind == GL_TEXTURE_2D || each->kind == GL_TEXTURE_CUBE_MAP) {
        glTexStorage2D(each->kind, 1, each->format, H, H);
        glFramebufferTexture2D(GL_FRAMEBUFFER, point,
                               each->kind == GL_TEXTURE_2D ? GL_TEXTURE_2D
                                                           : GL_TEXTURE_CUBE_MAP_NEGATIVE_X,
                               target.color, 0);
    } else {
        if (each->kind == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
            glTexStorage3DMultisample(each->kind, 4, each->format, H, H, 6, GL_TRUE);
        else
            glTexStorage3D(each->kind, 1, each->format, H, H, 6);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, target.color, 0, 1);
    }
    return target;
}

static void every_sampler(void)
{
    struct target targets[COUNT_OF(sampler_kinds)];
    GLuint programs[COUNT_OF(sampler_kinds)];
    for (size_t i = 0; i < COUNT_OF(sampler_kinds); i++) {
        targets[i] = target_of_kind(&sampler_kinds[i]);
        programs[i] = reader_of(sampler_kinds[i].type, sampler_kinds[i].colour);
    }
    EACH_FRAME {
        for (size_t i = 0; i < COUNT_OF(sampler_kinds); i++) {
            draw_afresh(sampler_kinds[i].type, targets[i]);
            sample(sampler_kinds[i].type, sampler_kinds[i].kind, targets[i].color, programs[i]);
        }
    }
}

static void check_every_sampler(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    for (size_t i = 0; i < COUNT_OF(sampler_kinds); i++)
        expect_sampled(outcome->stream, sampler_kinds[i].type);
}
FINDINGS_SCENE(every_sampler, PLAIN);

static void bind_on(GLuint unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

static const char *const ways_to_a_unit[] = {
    "last unit",     "layout",         "array",      "struct",      "vertex stage",
    "first uniform", "second uniform", "first bind", "second bind", "default texture"};

static void every_unit(void)
{
    struct target targets[COUNT_OF(ways_to_a_unit) - 1], copied = plain_target();
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        targets[i] = plain_target();
    GLint units;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &units);
    GLuint many = program_link(
        "#version 320 es\n"
        "in vec2 position;\n"
        "layout(binding = 5) uniform sampler2D heights;\n"
        "void main() { gl_Position = vec4(position, texture(heights, position).x, 1.0); }\n",
        "#version 320 es\n"
        "struct material { sampler2D map; };\n"
        "uniform sampler2D last, array[2];\n"
        "layout(binding = 2) uniform sampler2D fixed_unit;\n"
        "uniform material wood;\n"
        "out mediump vec4 result;\n"
        "void main() {\n"
        "    mediump vec2 at = vec2(0.5);\n"
        "    result = texture(last, at) + texture(fixed_unit, at) + texture(array[1], at) + "
        "texture(wood.map, at);\n"
        "}\n");
    glProgramUniform1i(many, glGetUniformLocation(many, "last"), units - 1);
    glUseProgram(many);
    glUniform1iv(glGetUniformLocation(many, "array"), 2, (GLint[]){1, 3});
    glUniform1i(glGetUniformLocation(many, "wood.map"), 4);
    glUseProgram(scene_gl->program);
    GLuint one = reader_of("sampler2D", "texture(image, place)");
    const GLuint unit_of[] = {(GLuint)units - 1, 2, 3, 4, 5, 6, 7};
    for (size_t i = 0; i < COUNT_OF(unit_of); i++)
        bind_on(unit_of[i], targets[i].color);

    EACH_FRAME {
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            draw_afresh(ways_to_a_unit[i], targets[i]);
        step("default texture");
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, W, H, 0);

        draw_afresh("reader", copied);
        glUseProgram(many);
        draw();
        glUseProgram(one);
        for (GLint unit = 6; unit <= 8; unit++) {
            glUniform1i(glGetUniformLocation(one, "image"), unit);
            draw();
        }
        for (size_t i = 7; i <= 8; i++) {
            bind_on(8, targets[i].color);
            draw();
        }
        bind_on(8, 0);
        glUseProgram(scene_gl->program);
        show(copied);
    }
}

static void check_every_unit(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    for (size_t i = 0; i + 1 < COUNT_OF(ways_to_a_unit); i++)
        expect_read(outcome->stream, ways_to_a_unit[i], "sampled", "reader");
    assert_string(element(pass_labelled(outcome->stream, "default texture"), "attachments", 1),
                  "fate", "read");
}
FINDINGS_SCENE(every_unit, PLAIN);

static void across_frames(void)
{
    struct target history[] = {plain_target(), plain_target()}, cached = plain_target(),
                  rare = plain_target();
    draw_afresh("history", history[1]);
    EACH_FRAME {
        draw_afresh("history", history[frame % 2]);
        sample_2d("history", history[(frame + 1) % 2].color);
        if (frame % 2 == 0)
            draw_afresh("cached", cached);
        else
            sample_2d("cached", cached.color);
        draw_afresh("read once", rare);
        if (frame == 2)
            sample_2d("read once", rare.color);
    }
}

static void check_across_frames(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_sampled(outcome->stream, "cached");
    expect_sampled(outcome->stream, "read once");
}
FINDINGS_SCENE(across_frames, PLAIN);

static GLuint texture_by_levels(int levels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int level = levels; level-- > 0;)
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, W >> level, H >> level, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels - 1);
    return texture;
}

static void parts_of_an_image(void)
{
    GLuint chain = texture_by_levels(3), array = texture_layered(GL_TEXTURE_2D_ARRAY, 2);
    struct target levels[] = {COLOR_ONLY(chain, 0, -1), COLOR_ONLY(chain, 1, -1),
                              COLOR_ONLY(chain, 2, -1)};
    struct target layers[] = {COLOR_ONLY(array, 0, 0), COLOR_ONLY(array, 0, 1)};
    GLuint planes = texture_create(GL_DEPTH32F_STENCIL8), generated = texture_by_levels(3);
    struct target stencil = target_on(GL_DEPTH_STENCIL_ATTACHMENT, planes, 0, -1),
                  base = COLOR_ONLY(generated, 0, -1);
    GLuint reads_stencil = reader_of("usampler2D", "texture(image, place)");
    glBindTexture(GL_TEXTURE_2D, planes);
    glTexParameterIuiv(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, (GLuint[]){GL_STENCIL_INDEX});
    EACH_FRAME {
        draw_afresh("below the base", levels[0]);
        draw_afresh("base level", levels[1]);
        draw_afresh("beyond the last", levels[2]);
        glBindTexture(GL_TEXTURE_2D, chain);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, (GLfloat[]){1});
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
        sample_2d("base level", chain);
        glBindTexture(GL_TEXTURE_2D, chain);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);

        draw_afresh("read layer", layers[1]);
        draw_afresh("other layer", layers[0]);
        show(layers[1]);

        draw_afresh("stencil", stencil);
        sample("stencil", GL_TEXTURE_2D, planes, reads_stencil);

        draw_afresh("source of mipmaps", base);
        step("mipmaps");
        glBindTexture(GL_TEXTURE_2D, generated);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
        sample_2d("mipmaps", generated);
        glBindTexture(GL_TEXTURE_2D, generated);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
    }
}

static void check_parts_of_an_image(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"unused-pass", "below the base", BYTES, NULL},
                   {"unused-pass", "beyond the last", BYTES / 16, NULL},
                   {"unused-pass", "other layer", BYTES, NULL},
                   {"dead-store", "stencil", PIXELS * 4, "with GL_DEPTH_ATTACHMENT after"});
    expect_read(outcome->stream, "source of mipmaps", "copy", "mipmaps");
}
FINDINGS_SCENE(parts_of_an_image, PLAIN);

/* Each of these is recorded before the pass that was open, and had sampled the old contents. */
static void changes_inside_a_pass(void)
{
    struct target reader = plain_target(), copied_over = plain_target(),
                  other = FILLED_TARGET(.color = GL_RGBA8);
    struct target respecified = COLOR_ONLY(texture_by_levels(1), 0, -1);
    EACH_FRAME {
        struct target deleted = plain_target();
        draw_afresh("deleted", deleted);
        draw_afresh("copied over", copied_over);
        draw_afresh("respecified", respecified);
        draw_afresh("reader", reader);
        draw_sampling(deleted.color);
        draw_sampling(copied_over.color);
        draw_sampling(respecified.color);

        glDeleteFramebuffers(1, &deleted.framebuffer);
        glDeleteTextures(1, &deleted.color);
        glCopyImageSubData(other.color, GL_TEXTURE_2D, 0, 0, 0, 0, copied_over.color, GL_TEXTURE_2D,
                           0, 0, 0, 0, W, H, 1);
        glBindTexture(GL_TEXTURE_2D, respecified.color);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, W, H, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        draw();
        show(reader);
    }
}

static void check_changes_inside_a_pass(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    assert_string(element(pass_labelled(outcome->stream, "deleted"), "attachments", 0), "fate",
                  "read");
    assert_string(element(pass_labelled(outcome->stream, "copied over"), "attachments", 0), "fate",
                  "read");
}
FINDINGS_SCENE(changes_inside_a_pass, PLAIN);

static void partial_writes(void)
{
    struct target target = plain_target(), source = FILLED_TARGET(.color = GL_RGBA8);
    struct target large = plain_target();
    large.depth = texture_sized(D16, 2 * W, H, 1);
    attach_texture(GL_DEPTH_ATTACHMENT, large.depth, 0);
    struct target whole = target_on(GL_DEPTH_ATTACHMENT, large.depth, 0, -1);
    static const GLubyte zeros[BYTES];
    EACH_FRAME {
        draw_afresh("under the blits", target);
        step("scissored to the left");
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, W / 2, H);
        blit(source.framebuffer, target.framebuffer, COLOR);
        glDisable(GL_SCISSOR_TEST);
        step("right half, as its source is clipped");
        glBlitFramebuffer(-W / 2, 0, W / 2, H, 0, 0, W, H, COLOR, GL_NEAREST);
        show(target);

        draw_afresh("invalidated", target);
        show(target);
        INVALIDATE(GL_COLOR_ATTACHMENT0);
        glBindTexture(GL_TEXTURE_2D, target.color);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, W, H, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
        draw_more("loads an upload", target);
        show(target);

        /* An invalidate would take the right half too. */
        draw_afresh("all of the depth", whole);
        draw_afresh("left half", large);
        show(large);
        step("left half again");
        glClear(DEPTH);
        sample_2d("all of the depth", large.depth);
    }
}

static void check_partial_writes(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    assert_string(element(pass_labelled(outcome->stream, "left half"), "attachments", 1), "fate",
                  "dead");
}
FINDINGS_SCENE(partial_writes, PLAIN);

static GLuint feedback_program(void)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, shader_compile(GL_VERTEX_SHADER,
                                           "#version 300 es\n"
                                           "uniform sampler2D image;\n"
                                           "out vec4 moved;\n"
                                           "void main() { moved = texture(image, vec2(0.5)); }\n"));
    glAttachShader(program,
                   shader_compile(GL_FRAGMENT_SHADER, "#version 300 es\nvoid main() {}\n"));
    glTransformFeedbackVaryings(program, 1, STRINGS("moved"), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    require_linked(program);
    return program;
}

/* Nothing reads the colour of these passes, but none of them is unused. */
static void other_results(void)
{
    struct target counted = plain_target(), fed = plain_target(), stores = plain_target(),
                  input = plain_target(), loaded = plain_target();
    GLuint query, feeds_back = feedback_program();
    GLuint writes_buffer = program_with("layout(binding = 0) buffer counts { highp uint count; };",
                                        "atomicAdd(count, 1u)");
    GLuint loads_image =
        program_with("layout(binding = 1, rgba8) readonly uniform highp image2D image;",
                     "imageLoad(image, ivec2(0))");
    glGenQueries(1, &query);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     buffer_create(GL_TRANSFORM_FEEDBACK_BUFFER, 3 * 16, NULL));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     buffer_create(GL_SHADER_STORAGE_BUFFER, 4, (GLuint[]){0}));
    glBindImageTexture(1, loaded.color, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    EACH_FRAME {
        draw_afresh("query", counted);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        draw();
        glEndQuery(GL_ANY_SAMPLES_PASSED);

        draw_afresh("input", input);
        draw_afresh("reader of input", fed);
        glBindTexture(GL_TEXTURE_2D, input.color);
        glUseProgram(feeds_back);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_TRIANGLES);
        draw();
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);

        glUseProgram(writes_buffer);
        draw_afresh("storage buffer", stores);
        glUseProgram(scene_gl->program);
        draw_afresh("image unit", loaded);
        show_through("reader of image unit", loads_image);
    }
}

static void check_other_results(const struct outcome *outcome)
{
    EXPECT_SAVINGS(outcome->stream, {"dead-store", "query", BYTES, NULL},
                   {"dead-store", "reader of input", BYTES, NULL},
                   {"dead-store", "storage buffer", BYTES, NULL});
    expect_sampled(outcome->stream, "input");
    expect_read(outcome->stream, "image unit", "storage", NULL);
}
FINDINGS_SCENE(other_results, PLAIN);

/* The second colour is masked, so only the shader shows that it is read. */
static void framebuffer_fetch(void)
{
    struct target two = plain_target();
    attach_texture(GL_COLOR_ATTACHMENT1, texture_create(GL_RGBA8), 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    GLuint fetches =
        program_with("#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require\n"
                     "layout(location = 1, noncoherent) inout highp vec4 second;",
                     "second");
    EACH_FRAME {
        draw_afresh("both", two);
        show(two);
        glColorMaski(1, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        glUseProgram(fetches);
        draw_more("fetch", two);
        glUseProgram(scene_gl->program);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        show(two);
    }
}

static void check_framebuffer_fetch(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}
FINDINGS_SCENE(framebuffer_fetch, PLAIN);

static void swapped_pbuffer(void)
{
    EACH_FRAME
        draw_afresh("surface", (struct target){0});
}

static void check_swapped_pbuffer(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    assert_string(element(pass_at(outcome->stream, 0), "attachments", 0), "fate", "read");
}
FINDINGS_SCENE(swapped_pbuffer, .gl.samples = 4);

static void preserved_samples(void)
{
    require(eglSurfaceAttrib(scene_gl->display, scene_gl->surface, EGL_SWAP_BEHAVIOR,
                             EGL_BUFFER_PRESERVED));
    EACH_FRAME
        draw_more("window", (struct target){0});
}

static void check_preserved_samples(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    assert_integer(pass_at(outcome->stream, 0), "load_bytes", BYTES);
}
FINDINGS_SCENE(preserved_samples, .gl = {WINDOW, .samples = 4});
