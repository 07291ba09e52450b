/* Where GL's state is not what the app's last call suggests, reads must still be seen. */
#include "tests/gles/harness/steps.h"

#include <GL/gl.h>

static void check_source_is_read(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
    expect_read(outcome->stream, "source", "sampled", NULL);
}

static void draw_and_read(struct target source, GLuint reader)
{
    EACH_FRAME {
        draw_afresh("source", source);
        show_through("reader of source", reader);
    }
}

static GLuint plain_reader(void)
{
    return program_link(plain_vertex_source, sampling_fragment_source);
}

static void too_many_units(void)
{
    struct target source = plain_target();
    GLuint reader = reader_of("sampler2D", "texture(image, place)");
    glUseProgram(reader);
    REJECTED(GL_INVALID_OPERATION,
             glUniform1iv(glGetUniformLocation(reader, "image"), 2, (GLint[]){1, 2}));
    glUseProgram(scene_gl->program);
    glBindTexture(GL_TEXTURE_2D, source.color);
    draw_and_read(source, reader);
}
SCENE(too_many_units, .check = check_source_is_read);

static void one_unit_out_of_range(void)
{
    struct target source = plain_target();
    GLuint reader = program_with("uniform highp sampler2D images[2];",
                                 "texture(images[0], place) + texture(images[1], place)");
    GLint location = glGetUniformLocation(reader, "images");
    glUseProgram(reader);
    glUniform1iv(location, 2, (GLint[]){3, 1});
    REJECTED(GL_INVALID_VALUE, glProgramUniform1iv(reader, location, 2, (GLint[]){2, -1}));
    glUseProgram(scene_gl->program);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, source.color);
    glActiveTexture(GL_TEXTURE0);
    draw_and_read(source, reader);
}
SCENE(one_unit_out_of_range, .check = check_source_is_read);

/* The last good link stays in use, but Mesa lets nothing change its uniforms. */
static void unit_after_a_failed_link(void)
{
    struct target source = plain_target(), result = plain_target();
    GLuint reader = plain_reader();
    glUseProgram(reader);
    GLint location = glGetUniformLocation(reader, "image");
    glAttachShader(reader, glCreateShader(GL_GEOMETRY_SHADER));
    glLinkProgram(reader);
    REJECTED(GL_INVALID_OPERATION, glUniform1i(location, 1));
    REJECTED(GL_INVALID_OPERATION, glProgramUniform1i(reader, location, 2));
    glBindTexture(GL_TEXTURE_2D, source.color);
    EACH_FRAME {
        step("source");
        target_bind(source);
        glClear(COLOR);
        draw_afresh("reader of source", result);
        show(result);
    }
}
SCENE(unit_after_a_failed_link, .check = check_source_is_read);

static void first_bind_to_a_missing_target(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    REJECTED(GL_INVALID_ENUM, glBindTexture(GL_TEXTURE_1D, texture));
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, W, H);
    struct target source = target_on(GL_COLOR_ATTACHMENT0, texture, 0, -1);
    glBindTexture(GL_TEXTURE_2D, texture);
    draw_and_read(source, plain_reader());
}
SCENE(first_bind_to_a_missing_target, .check = check_source_is_read);

static void bind_of_a_deleted_name(void)
{
    struct target source = plain_target();
    GLuint gone = texture_create(GL_RGBA8);
    glDeleteTextures(1, &gone);
    glBindTexture(GL_TEXTURE_2D, source.color);
    REJECTED(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_2D, gone));
    draw_and_read(source, plain_reader());
}
SCENE(bind_of_a_deleted_name, .check = check_source_is_read, .gl.profile = CORE);

static GLuint image_reader(void)
{
    return program_with("layout(rgba8) readonly uniform highp image2D image;",
                        "imageLoad(image, ivec2(gl_FragCoord))");
}

/* GLES binds only immutable textures to image units. */
static void bind_of_a_mutable_image(void)
{
    struct target source = plain_target();
    GLuint other;
    glGenTextures(1, &other);
    glBindTexture(GL_TEXTURE_2D, other);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, W, H, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindImageTexture(0, source.color, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    REJECTED(GL_INVALID_OPERATION,
             glBindImageTexture(0, other, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8));
    draw_and_read(source, image_reader());
}

static void check_no_savings(const struct outcome *outcome)
{
    EXPECT_NO_SAVINGS(outcome->stream);
}
SCENE(bind_of_a_mutable_image, .check = check_no_savings);

static void bind_of_several_images(void)
{
    struct target source = plain_target();
    PFNGLBINDIMAGETEXTURESPROC bind = PROC(glBindImageTextures);
    bind(0, 1, &source.color);
    REJECTED(GL_INVALID_OPERATION, bind(0, 1, &(GLuint){12345}));
    draw_and_read(source, image_reader());
}
SCENE(bind_of_several_images, .check = check_no_savings, .gl.profile = CORE);

#define ON_UNIT(unit)                                              \
    "#version 320 es\n"                                            \
    "layout(binding = " #unit ") uniform highp sampler2D image;\n" \
    "out highp vec4 result;\n"                                     \
    "void main() { result = texelFetch(image, ivec2(0), 0); }\n"

/* Leaves a pipeline bound, whose fragment program is deleted. That program samples unit 1. */
static GLuint deleted_program_in_pipeline(GLuint *shader)
{
    const char *vertex_source = "#version 320 es\n"
                                "layout(location = 0) in vec2 position;\n"
                                "void main() { gl_Position = vec4(position, 0.0, 1.0); }\n";
    GLuint pipeline, program = glCreateProgram();
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glAttachShader(program, *shader = shader_compile(GL_FRAGMENT_SHADER, ON_UNIT(1)));
    glLinkProgram(program);
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex_source));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, program);
    glActiveShaderProgram(pipeline, program);
    glDeleteProgram(program);
    return program;
}

static void link_for_unit_0(GLuint program, GLuint shader)
{
    glShaderSource(shader, 1, &(const char *){ON_UNIT(0)}, NULL);
    glCompileShader(shader);
    glLinkProgram(program);
    require_linked(program);
}

static void unit_of_a_deleted_program(void)
{
    struct target source = plain_target();
    GLuint shader, program = deleted_program_in_pipeline(&shader);
    /* Enough others come and go for the shim to tidy up. */
    for (int i = 0; i < 40; i++) {
        GLuint other = plain_reader();
        glUseProgram(other);
        glDeleteProgram(other);
    }
    glUseProgram(scene_gl->program);
    glProgramUniform1i(program, glGetUniformLocation(program, "image"), 0);
    glBindTexture(GL_TEXTURE_2D, source.color);
    draw_and_read(source, 0);
}
SCENE(unit_of_a_deleted_program, .check = check_source_is_read);

static void new_link_of_a_deleted_program(void)
{
    struct target source = plain_target();
    GLuint shader, program = deleted_program_in_pipeline(&shader);
    link_for_unit_0(program, shader);
    glBindTexture(GL_TEXTURE_2D, source.color);
    draw_and_read(source, 0);
}
SCENE(new_link_of_a_deleted_program, .check = check_source_is_read);

/* Its name went when it ceased to be current, so the reader stays in use. */
static void use_of_a_deleted_program(void)
{
    struct target source = plain_target(), result = plain_target();
    GLuint reader = plain_reader(), gone = program_link(plain_vertex_source, plain_fragment_source);
    glUseProgram(gone);
    glDeleteProgram(gone);
    glUseProgram(scene_gl->program);
    glBindTexture(GL_TEXTURE_2D, source.color);
    EACH_FRAME {
        draw_afresh("source", source);
        glUseProgram(reader);
        REJECTED(GL_INVALID_VALUE, glUseProgram(gone));
        draw_afresh("reader of source", result);
        glUseProgram(scene_gl->program);
        show(result);
    }
}
SCENE(use_of_a_deleted_program, .check = check_source_is_read);

/* The box starts with the size of the surface, so the clear spares half of this target. */
static void initial_scissor(void)
{
    struct target wide =
        target_on(GL_COLOR_ATTACHMENT0, texture_sized(GL_RGBA8, 2 * W, H, 1), 0, -1);
    EACH_FRAME {
        draw_afresh("whole", wide);
        glFinish();
        step("half");
        glEnable(GL_SCISSOR_TEST);
        glClear(COLOR);
        glDisable(GL_SCISSOR_TEST);
        show(wide);
    }
}

static void check_initial_scissor(const struct outcome *outcome)
{
    assert_integer(pass_labelled(outcome->stream, "half"), "load_bytes", 2 * BYTES);
    expect_rule_in(outcome->stream, "unused-pass", "");
}
FINDINGS_SCENE(initial_scissor, PLAIN);

/* The app counts the primitives of a pass whose image nothing reads. */
static void query_on_another_stream(void)
{
    struct target unread = plain_target();
    GLuint queries[2];
    glGenQueries(2, queries);
    PFNGLBEGINQUERYINDEXEDPROC begin = PROC(glBeginQueryIndexed);
    PFNGLENDQUERYINDEXEDPROC end = PROC(glEndQueryIndexed);
    EACH_FRAME {
        begin(GL_PRIMITIVES_GENERATED, 0, queries[0]);
        begin(GL_PRIMITIVES_GENERATED, 1, queries[1]);
        end(GL_PRIMITIVES_GENERATED, 1);
        draw_afresh("counted", unread);
        end(GL_PRIMITIVES_GENERATED, 0);
    }
}

static void check_query_on_another_stream(const struct outcome *outcome)
{
    expect_rule_in(outcome->stream, "unused-pass", "");
}
FINDINGS_SCENE(query_on_another_stream, .gl.profile = CORE);
