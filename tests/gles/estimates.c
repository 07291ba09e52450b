/* Traffic beyond attachments, and the rules that have no bytes. */
#include "tests/gles/harness/steps.h"

static const json_t *estimate_of(const json_t *stream, const char *label)
{
    return member(pass_labelled(stream, label), "estimate");
}

static GLuint geometry_program(void)
{
    return program_link("#version 320 es\n"
                        "layout(location = 0) in vec4 position;\n"
                        "layout(location = 1) in vec4 normal;\n"
                        "layout(location = 2) in mat2x4 frame;\n"
                        "out mediump vec4 shade;\n"
                        "void main() {\n"
                        "    shade = normal + frame[0] + frame[1];\n"
                        "    gl_Position = position;\n"
                        "}\n",
                        "#version 320 es\n"
                        "in mediump vec4 shade;\n"
                        "out mediump vec4 result;\n"
                        "void main() { result = shade; }\n");
}

static void set_attribute(GLuint index, GLint size, GLenum type)
{
    glVertexAttribPointer(index, size, type, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(index);
}

enum { FEW = 30, MANY = 12000, INSTANCES = 50 };

static void geometry(void)
{
    static const GLfloat zeros[MANY * 4];
    struct target target = plain_target();
    GLuint program = geometry_program(), arrays[2];
    GLuint buffer = buffer_create(GL_ARRAY_BUFFER, sizeof zeros, zeros);
    buffer_create(GL_DRAW_INDIRECT_BUFFER, 4 * 4, (GLuint[]){3, 1, 0, 0});
    glGenVertexArrays(2, arrays);
    glBindVertexArray(arrays[0]);
    set_attribute(0, 3, GL_HALF_FLOAT);
    set_attribute(1, 4, GL_INT_2_10_10_10_REV);
    set_attribute(2, 4, GL_FLOAT);
    glVertexAttribDivisor(2, 1);
    set_attribute(3, 2, GL_UNSIGNED_BYTE);
    set_attribute(4, 4, GL_FLOAT); /* which the shader does not read */
    glBindVertexArray(arrays[1]);
    glBindVertexBuffer(0, buffer, 0, 16);
    for (GLuint index = 0; index < 4; index++) {
        glVertexAttribFormat(index, 3, GL_FLOAT, GL_FALSE, 0);
        glVertexAttribBinding(index, 0);
        glEnableVertexAttribArray(index);
    }
    glUseProgram(program);
    EACH_FRAME {
        step("two arrays");
        target_bind(target);
        glBindVertexArray(arrays[0]);
        glDrawArraysInstanced(GL_TRIANGLES, 0, FEW, 2);
        glBindVertexArray(arrays[1]);
        glDrawArrays(GL_TRIANGLES, 0, FEW);
        glDisableVertexAttribArray(1);
        glDrawArrays(GL_TRIANGLES, 0, FEW);
        glEnableVertexAttribArray(1);
        show(target);

        step("indirect");
        glDrawArraysIndirect(GL_TRIANGLES, NULL);
        show(target);

        step("large vertices");
        glDrawArrays(GL_TRIANGLES, 0, MANY);
        show(target);

        step("many small vertices");
        glBindVertexArray(arrays[0]);
        glDrawArraysInstanced(GL_TRIANGLES, 0, MANY, INSTANCES);
        show(target);
    }
}

static void check_geometry(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream, *estimate = estimate_of(stream, "two arrays");
    assert_integer(estimate, "attribute_bytes",
                   2 * FEW * (6 + 4 + 2) + FEW * 4 * 12 + FEW * 3 * 12);
    assert_integer(estimate, "vertex_output_bytes", 4 * FEW * (16 + 8));
    assert_json_null(estimate_of(stream, "indirect"), "attribute_bytes");
    expect_rule_in(stream, "vertex-size", "large vertices");
    expect_rule_in(stream, "vertex-count", "many small vertices");
}
FINDINGS_SCENE(geometry, PLAIN);

enum { LARGE = 1024, LARGE_BYTES = LARGE * LARGE };

static GLuint large_texture(int levels, GLint filter)
{
    GLuint texture = texture_sized(GL_R8, LARGE, LARGE, levels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    return texture;
}

static void textures(void)
{
    GLuint single = large_texture(1, GL_LINEAR_MIPMAP_LINEAR),
           unfiltered = large_texture(2, GL_LINEAR);
    GLuint trilinear = large_texture(3, GL_LINEAR_MIPMAP_LINEAR),
           cheap = large_texture(2, GL_LINEAR_MIPMAP_NEAREST);
    GLuint compressed, samplers[2];
    static const GLubyte blocks[W / 4 * H / 4 * 8];
    glGenTextures(1, &compressed);
    glBindTexture(GL_TEXTURE_2D, compressed);
    glCompressedTexImage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGB8_ETC2, W / 2, H / 2, 0,
                           sizeof blocks / 4, blocks);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, W, H, 0, sizeof blocks,
                           blocks);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenSamplers(2, samplers);
    for (int i = 0; i < 2; i++)
        glSamplerParameteri(samplers[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glSamplerParameterf(samplers[1], GL_TEXTURE_MAX_ANISOTROPY_EXT, 4);
    EACH_FRAME {
        sample_2d("one level", single);
        sample_2d("a plain filter", unfiltered);
        sample_2d("trilinear", trilinear);
        sample_2d("cheap", cheap);
        sample_2d("compressed", compressed);
        glBindSampler(0, samplers[0]);
        sample_2d("a cheap sampler", trilinear);
        glBindSampler(0, samplers[1]);
        sample_2d("anisotropic", cheap);
        glBindSampler(0, 0);
    }
}

static void check_textures(const struct outcome *outcome)
{
    const json_t *stream = outcome->stream;
    assert_integer(estimate_of(stream, "reader of one level"), "texture_bytes", LARGE_BYTES);
    assert_integer(estimate_of(stream, "reader of trilinear"), "texture_bytes",
                   LARGE_BYTES + LARGE_BYTES / 4 + LARGE_BYTES / 16);
    assert_integer(estimate_of(stream, "reader of compressed"), "texture_bytes",
                   PIXELS / 2 + PIXELS / 2 / 4);
    expect_rule_in(stream, "no-mipmaps", "reader of one level, reader of a plain filter");
    expect_rule_in(stream, "costly-filtering", "reader of trilinear, reader of anisotropic");
    expect_message(stream, "costly-filtering", "reader of anisotropic", "anisotropically");
}
FINDINGS_SCENE(textures, PLAIN);

static void textures_by_stage(void)
{
    GLuint program =
        program_link("#version 320 es\n"
                     "in vec2 position;\n"
                     "layout(binding = 1) uniform sampler2D heights;\n"
                     "out mediump vec2 place;\n"
                     "void main() {\n"
                     "    place = position;\n"
                     "    gl_Position = vec4(position, texture(heights, position).x, 1.0);\n"
                     "}\n",
                     "#version 320 es\n"
                     "uniform sampler2D image;\n"
                     "in mediump vec2 place;\n"
                     "out mediump vec4 result;\n"
                     "void main() { result = texture(image, place); }\n");
    glActiveTexture(GL_TEXTURE1);
    texture_create(GL_RG8);
    glActiveTexture(GL_TEXTURE0);
    GLuint trilinear = large_texture(2, GL_LINEAR_MIPMAP_LINEAR);
    EACH_FRAME
        sample("both", GL_TEXTURE_2D, trilinear, program);
}

static void check_textures_by_stage(const struct outcome *outcome)
{
    const json_t *pass = pass_labelled(outcome->stream, "reader of both");
    const json_t *vertex = element_with(pass, "shader_work", "stage", "vert"),
                 *fragment = element_with(pass, "shader_work", "stage", "frag");
    assert_integer(member(vertex, "estimate"), "texture_bytes", PIXELS * 2);
    assert_integer(member(fragment, "estimate"), "texture_bytes", LARGE_BYTES + LARGE_BYTES / 4);
    expect_rule_in(outcome->stream, "costly-filtering", "reader of both");
}
FINDINGS_SCENE(textures_by_stage, PLAIN);

static void compute(void)
{
    struct target source = plain_target();
    GLuint result = texture_sized(GL_RGBA16F, W, H, 2);
    GLuint program =
        compute_program("#version 310 es\n"
                        "layout(local_size_x = 1) in;\n"
                        "uniform sampler2D source;\n"
                        "layout(binding = 2, rgba16f) writeonly uniform highp image2D result;\n"
                        "layout(binding = 0) readonly buffer inputs { vec4 weight; };\n"
                        "layout(binding = 1) buffer whole { vec4 first; };\n"
                        "layout(binding = 2) buffer same_size { vec4 second; };\n"
                        "layout(binding = 3) buffer range { vec4 third; };\n"
                        "void main() {\n"
                        "    first = second = third = weight * texture(source, vec2(0.5));\n"
                        "    imageStore(result, ivec2(0), first);\n"
                        "}\n");
    static const GLubyte zeros[1024];
    for (GLuint binding = 0; binding < 3; binding++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding,
                         buffer_create(GL_SHADER_STORAGE_BUFFER, 256, zeros));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3,
                      buffer_create(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros), 256, 48);
    glBindImageTexture(2, result, 1, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    EACH_FRAME {
        draw_afresh("source", source);
        step("reader of source");
        glBindTexture(GL_TEXTURE_2D, source.color);
        glUseProgram(program);
        glDispatchCompute(1, 1, 1);
        glUseProgram(scene_gl->program);
        OBSERVE(GL_SHADER_STORAGE_BUFFER_BINDING);
    }
}

static void check_compute(const struct outcome *outcome)
{
    const json_t *estimate = estimate_of(outcome->stream, "reader of source");
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_read(outcome->stream, "source", "sampled", NULL);
    assert_integer(estimate, "texture_bytes", BYTES);
    assert_integer(estimate, "writable_bytes", PIXELS / 4 * 8 + 2 * 256 + 48);
}
FINDINGS_SCENE(compute, PLAIN);

static void draw_with(const char *label, struct target target, GLuint program)
{
    glUseProgram(program);
    draw_afresh(label, target);
    glUseProgram(scene_gl->program);
    glFinish();
}

static void late_depth(void)
{
    struct target target = TARGET(.depth = D16), samples = TARGET(.depth = D16, .samples = 4),
                  stencil = TARGET(.depth = D24S8);
    GLuint discards = program_with(
        "highp float cut(highp float x) { if (x < 0.5) discard; return x; }", "cut(place.x)");
    GLuint writes_depth = program_with("", "gl_FragDepth = place.x");
    /* It keeps the passes from counting as unused. */
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    EACH_FRAME {
        draw_with("discard without a test", target, discards);
        glEnable(GL_STENCIL_TEST);
        draw_with("discard without a stencil", target, discards);
        draw_with("discard with stencil", stencil, discards);
        glDisable(GL_STENCIL_TEST);

        glEnable(GL_DEPTH_TEST);
        draw_with("opaque", target, scene_gl->program);
        draw_more("loaded depth", target);
        glFinish();
        draw_with("discard", target, discards);
        draw_with("depth from the shader", target, writes_depth);

        draw_afresh("discard without depth writes", target);
        glDepthMask(GL_FALSE);
        glUseProgram(discards);
        draw();
        glDepthMask(GL_TRUE);
        glFinish();

        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        draw_with("coverage without samples", target, scene_gl->program);
        draw_with("coverage", samples, scene_gl->program);
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        glDisable(GL_DEPTH_TEST);
    }
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

static void check_late_depth(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "late-depth",
                   "discard with stencil, loaded depth, discard, depth from the shader, coverage");
}
FINDINGS_SCENE(late_depth, PLAIN);

static void g_buffer(void)
{
    struct target surfaces = plain_target(), lit = plain_target();
    GLuint normals = texture_create(GL_RG8);
    target_bind(surfaces);
    attach_texture(GL_COLOR_ATTACHMENT1, normals, 0);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    EACH_FRAME {
        draw_afresh("surfaces", surfaces);
        draw_afresh("lighting", lit);
        draw_sampling(surfaces.color);
        draw_sampling(normals);
        show(lit);
    }
}

static void check_g_buffer(const struct outcome *outcome)
{
    const json_t *finding = finding_in(outcome->stream, "subpass-candidate", "surfaces");
    assert_integer(finding, "cost_bytes_per_frame", PIXELS * (4 + 2));
    assert_contains(string_of(finding, "fix"), "EXT_shader_framebuffer_fetch");
}
FINDINGS_SCENE(g_buffer, PLAIN);
