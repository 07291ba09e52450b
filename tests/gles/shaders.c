/* Every way in which a shader enters. */
#include "tests/gles/harness/scene.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>

#include <GL/gl.h>

#define FRAGMENT(color) "#version 100\nvoid main() { gl_FragColor = vec4(" color "); }\n"
#define ES_32 "#version 320 es\n"

static const char red[] = FRAGMENT("1, 0, 0, 1"), green[] = FRAGMENT("0, 1, 0, 1");

static void use_fragment_shader(GLuint shader)
{
    GLuint vertex = shader_compile(GL_VERTEX_SHADER, plain_vertex_source);
    glUseProgram(program_of_shaders((GLuint[]){vertex, shader, 0}));
}

static void pieces(void)
{
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 4,
                   STRINGS("#version 100\r\nLEFT OUT", "LEFT OUT", "// caf\xc3\xa9\t \n",
                           "void main() { gl_FragColor = vec4(1); }"),
                   (GLint[]){14, 0, -1, -7});
    glCompileShader(shader);
    use_fragment_shader(shader);
    draw();
}

static void check_pieces(const struct outcome *outcome)
{
    EXPECT_SHADERS(
        outcome, 0, {"vert", plain_vertex_source, 1},
        {"frag", "#version 100\r\n// caf\xc3\xa9\t \nvoid main() { gl_FragColor = vec4(1); }", 1});
}
SCENE(pieces, .check = check_pieces);

static void programs_in_passes(void)
{
    GLuint other = program_link(plain_vertex_source, red);
    program_link(plain_vertex_source, green);
    shader_compile(GL_FRAGMENT_SHADER, "does not compile");
    draw();
    glUseProgram(other);
    draw();
    draw();
    glFinish();
    glDeleteProgram(other); /* it lives on while it is in use */
    draw();
}

static void check_programs_in_passes(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 3}, {"frag", plain_fragment_source, 1},
                   {"frag", red, 2});
    EXPECT_SHADERS(outcome, 1, {"vert", plain_vertex_source, 1}, {"frag", red, 1});
    expect_dumped(outcome, "frag", green);
    expect_dumped(outcome, "frag", "does not compile");
    assert_int_equal(file_count(text_format("%s/shaders/*.frag", outcome->directory).chars), 4);
}
SCENE(programs_in_passes, .check = check_programs_in_passes);

/* A shader is its source at the compile, and a program its shaders at the last good link. */
static void changes_after_compile_and_link(void)
{
    GLuint shader = shader_compile(GL_FRAGMENT_SHADER, red);
    glShaderSource(shader, 1, STRINGS(green), NULL);
    use_fragment_shader(shader);
    glCompileShader(shader);
    draw();
    glFinish();

    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glLinkProgram(program);
    draw();
    glFinish();

    glShaderSource(shader, 1, STRINGS("does not compile"), NULL);
    glCompileShader(shader);
    glLinkProgram(program);
    draw();
}

static void check_changes(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 1}, {"frag", red, 1});
    EXPECT_SHADERS(outcome, 1, {"vert", plain_vertex_source, 1}, {"frag", green, 1});
    EXPECT_SHADERS(outcome, 2, {"vert", plain_vertex_source, 1}, {"frag", green, 1});
}
SCENE(changes_after_compile_and_link, .check = check_changes);

static const char vertex[] =
    ES_32 "layout(location = 0) in vec4 at;\nvoid main() { gl_Position = at; }\n",
                  control[] =
                      ES_32 "layout(vertices = 3) out;\n"
                            "void main() { gl_TessLevelOuter = float[](0.0, 0.0, 0.0, 0.0); }\n",
                  evaluation[] =
                      ES_32 "layout(triangles) in;\nvoid main() { gl_Position = vec4(0); }\n",
                  geometry[] =
                      ES_32 "layout(triangles) in;\nlayout(points, max_vertices = 1) out;\n"
                            "void main() { gl_Position = vec4(0); EmitVertex(); }\n",
                  white[] = ES_32 "out lowp vec4 color;\nvoid main() { color = vec4(1); }\n",
                  grey[] = ES_32 "out lowp vec4 color;\nvoid main() { color = vec4(0.5); }\n",
                  compute[] = ES_32 "layout(local_size_x = 1) in;\nvoid main() {}\n";

static void every_stage(void)
{
    glUseProgram(program_of_shaders((GLuint[]){
        shader_compile(GL_VERTEX_SHADER, vertex), shader_compile(GL_TESS_CONTROL_SHADER, control),
        shader_compile(GL_TESS_EVALUATION_SHADER, evaluation),
        shader_compile(GL_GEOMETRY_SHADER, geometry), shader_compile(GL_FRAGMENT_SHADER, white),
        0}));
    glClear(COLOR);
    glDrawArrays(GL_PATCHES, 0, 3);
    glUseProgram(compute_program(compute));
    glDispatchCompute(1, 1, 1);
}

static void check_every_stage(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", vertex, 1}, {"tesc", control, 1}, {"tese", evaluation, 1},
                   {"geom", geometry, 1}, {"frag", white, 1});
    EXPECT_SHADERS(outcome, 1, {"comp", compute, 0});
}
SCENE(every_stage, .check = check_every_stage);

static GLuint separable_program(void)
{
    GLuint program = glCreateProgram();
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glAttachShader(program, shader_compile(GL_VERTEX_SHADER, vertex));
    glAttachShader(program, shader_compile(GL_FRAGMENT_SHADER, white));
    glLinkProgram(program);
    require_linked(program);
    return program;
}

static void pipelines(void)
{
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, separable_program());
    glUseProgramStages(pipeline, GL_COMPUTE_SHADER_BIT,
                       glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, STRINGS(compute)));
    draw(); /* a program in use outranks the pipeline */
    glFinish();

    glUseProgram(0);
    draw();
    const char *halves[] = {ES_32, grey + strlen(ES_32)};
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, STRINGS(vertex)));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
                       PROC(glCreateShaderProgramvEXT)(GL_FRAGMENT_SHADER, 2, halves));
    draw();
    glDispatchCompute(1, 1, 1);
}

static void check_pipelines(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 1},
                   {"frag", plain_fragment_source, 1});
    EXPECT_SHADERS(outcome, 1, {"vert", vertex, 2}, {"frag", white, 1}, {"frag", grey, 1});
    EXPECT_SHADERS(outcome, 2, {"comp", compute, 0});
}
SCENE(pipelines, .check = check_pipelines);

static void several_shaders_of_one_stage(void)
{
    glUseProgram(program_of_shaders((GLuint[]){
        shader_compile(GL_VERTEX_SHADER,
                       "attribute vec4 position; vec4 place() { return position; }"),
        shader_compile(GL_VERTEX_SHADER, "vec4 place(); void main() { gl_Position = place(); }"),
        0}));
    draw();
}

static void check_several_shaders(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0,
                   {"vert", "attribute vec4 position; vec4 place() { return position; }", 1},
                   {"vert", "vec4 place(); void main() { gl_Position = place(); }", 1});
}
SCENE(several_shaders_of_one_stage, .gl.profile = COMPATIBILITY, .check = check_several_shaders);

static void spirv(void)
{
    size_t size;
    char *code = file_read(SPIRV_FILE, &size);
    GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, code, (GLsizei)size);
    free(code);
    PROC(glSpecializeShaderARB)(shader, "main", 0, NULL, NULL);
    glUseProgram(program_of_shaders((GLuint[]){shader, 0}));
    glDispatchCompute(1, 1, 1);
}

static void check_spirv(const struct outcome *outcome)
{
    size_t size, dumped_size;
    char *code = file_read(SPIRV_FILE, &size);
    struct text hash = hash_text(code, size);
    assert_member(pass_at(outcome->stream, 0), "shaders", json_pack("[s]", hash.chars));
    struct text path = text_format("%s/shaders/%s.comp.spv", outcome->directory, hash.chars);
    char *dumped = file_read(path.chars, &dumped_size);
    assert_int_equal(dumped_size, size);
    assert_memory_equal(dumped, code, size);
    free(dumped);
    free(code);
}
SCENE(spirv, .gl.profile = CORE, .check = check_spirv);

/* As after a driver update: the binary is refused without an error, and the app compiles again. */
static void stale_binary(void)
{
    GLint format, linked;
    glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, &format);
    GLuint program = glCreateProgram();
    glProgramBinary(program, format, (char[100]){"stale"}, 100);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(!linked);
    glAttachShader(program, shader_compile(GL_VERTEX_SHADER, plain_vertex_source));
    glAttachShader(program, shader_compile(GL_FRAGMENT_SHADER, red));
    glLinkProgram(program);
    glUseProgram(program);
    draw();
}

static void check_compiled_again(const struct outcome *outcome)
{
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 1}, {"frag", red, 1});
}
SCENE(stale_binary, .check = check_compiled_again);

static void failed_link(void)
{
    GLuint broken = glCreateProgram();
    glAttachShader(broken, shader_compile(GL_VERTEX_SHADER, plain_vertex_source));
    glAttachShader(broken, shader_compile(GL_FRAGMENT_SHADER, FRAGMENT("undeclared")));
    glLinkProgram(broken);
    GLint linked;
    glGetProgramiv(broken, GL_LINK_STATUS, &linked);
    require(!linked);
    program_link(plain_vertex_source, green);
    glUseProgram(program_link(plain_vertex_source, red));
    draw();
}

static void check_failed_link(const struct outcome *outcome)
{
    struct process export = process_run((struct command){
        .arguments = STRINGS(TILEMETER_TOOL, "shaders", "export", ".", "--shader-db", "corpus"),
        .directory = outcome->directory});
    assert_status(&export, 0);
    assert_contains(export.err, "it failed to link in the app");
    assert_contains(export.out, "1 left out");
    process_free(&export);
    struct process grep =
        process_run((struct command){.arguments = STRINGS("grep", "-rh", "gl_FragColor", "corpus"),
                                     .directory = outcome->directory});
    assert_contains(grep.out, "vec4(0, 1, 0, 1)"); /* never drawn with */
    assert_null(strstr(grep.out, "undeclared"));
    process_free(&grep);
}
SCENE(failed_link, .check = check_failed_link);

/* Keeps a program's binary in HOME, as apps do, and compiles only if there is none. The scene's run
 * without the shim comes first, so the shim never sees the sources of a shared cache. */
static void draw_with_cached_program(const char *cache_name)
{
    struct text path = text_format("%s/%s", getenv("HOME"), cache_name);
    GLint format;
    glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, &format);
    GLuint program;
    if (file_count(path.chars)) {
        size_t size;
        char *binary = file_read(path.chars, &size);
        program = glCreateProgram();
        PROC(glProgramBinaryOES)(program, format, binary, (GLint)size);
        free(binary);
    } else {
        static char binary[1 << 20];
        GLsizei size;
        program = program_link(plain_vertex_source, red);
        glGetProgramBinary(program, sizeof binary, &size, &(GLenum){0}, binary);
        file_write(path.chars, binary, size);
    }
    require_linked(program);
    glUseProgram(program);
    draw();
    /* Compiling took names that loading did not. */
    for (GLuint name = program; name < 20;)
        name = glCreateProgram();
    glUseProgram(scene_gl->program);
}

static void binary_from_earlier_run(void)
{
    draw_with_cached_program(getenv("TILEMETER_OUTPUT") ? "seen" : "unseen");
}

static void check_sources_found(const struct outcome *outcome)
{
    assert_length(outcome->report, "other_runs", 1);
    EXPECT_SHADERS(outcome, 0, {"vert", plain_vertex_source, 1}, {"frag", red, 1});
}
SCENE(binary_from_earlier_run, .runs_again = true, .check = check_sources_found);

static void binary_never_seen(void)
{
    draw_with_cached_program("unseen");
}

static void check_opaque_binary(const struct outcome *outcome)
{
    size_t size;
    char *binary = file_read(text_format("%s/../unseen", outcome->directory).chars, &size);
    struct text hash = hash_text(binary, size);
    free(binary);
    const json_t *shader = element_with(outcome->report, "shaders", "hash", hash.chars);
    assert_string(shader, "origin", "binary");
    assert_string(shader, "stage", "other");
    assert_json_null(shader, "file");
    assert_member(pass_at(outcome->stream, 0), "shaders", json_pack("[s]", hash.chars));
}
SCENE(binary_never_seen, .check = check_opaque_binary);
