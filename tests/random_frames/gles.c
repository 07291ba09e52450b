/* Runs a frame graph in GLES, with the habits that decide where the shim can put an invalidate. */
#include "tests/gles/client/drawing.h"
#include "tests/gles/harness/driver.h"
#include "tests/random_frames/property.h"

/* NOLINTBEGIN(bugprone-narrowing-conversions): GL's sizes are signed, and a graph's are small. */

enum graph_whim {
    NEVER_SWAPS = 1,
    REATTACHES = 2, /* one framebuffer serves every pass */
    DELETES = 4,    /* otherwise, a framebuffer lasts for one pass */
};

enum step_whim {
    LOOKS_AWAY = 3, /* with both bits: it binds another framebuffer between two commands */
    UNBINDS = 4,
    COPIES_BY_BLIT = 8,
    DISCARDS_LATE = 16,                 /* after the resolve */
    COPIES_BY_HOST = 32,                /* of colour: a read-back and an upload */
    FLUSHES = 64 + 128 + 256,           /* with all three: between two commands */
    ATTACHES_AGAIN = 512 + 1024 + 2048, /* likewise */
};

static const GLenum formats[] = {GL_RGBA8, D16, D24S8, GL_DEPTH32F_STENCIL8};

static const struct frame_graph *graph;
static GLuint objects[GRAPH_MAX_IMAGES];
static GLuint programs[3]; /* that sample nothing, a plain texture, an array */
static GLuint pass_framebuffers[2][GRAPH_MAX_STEPS], from_framebuffer, to_framebuffer;

static GLenum kind_of(uint32_t image)
{
    return graph->images[image].samples > 1  ? GL_RENDERBUFFER
           : graph->images[image].layers > 1 ? GL_TEXTURE_2D_ARRAY
                                             : GL_TEXTURE_2D;
}

static GLuint create_image(uint32_t index)
{
    const struct graph_image *image = &graph->images[index];
    GLenum kind = kind_of(index), format = formats[image->format];
    GLuint name;
    if (kind == GL_RENDERBUFFER) {
        glGenRenderbuffers(1, &name);
        glBindRenderbuffer(kind, name);
        glRenderbufferStorageMultisample(kind, image->samples, format, image->size, image->size);
        return name;
    }
    glGenTextures(1, &name);
    glBindTexture(kind, name);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (kind == GL_TEXTURE_2D)
        glTexStorage2D(kind, image->levels, format, image->size, image->size);
    else
        glTexStorage3D(kind, image->levels, format, image->size, image->size, image->layers);
    return name;
}

static GLuint create_program(const char *sampler, const char *rgb)
{
    static const char vertex[] = "#version 310 es\n"
                                 "in vec2 position;\n"
                                 "layout(location = 0) uniform float depth;\n"
                                 "void main() { gl_Position = vec4(position, depth, 1); }\n";
    return program_link(
        vertex, text_format("#version 310 es\nprecision highp float;\n"
                            "uniform highp %s image;\n"
                            "layout(location = 1) uniform vec4 color;\n"
                            "layout(location = 2) uniform ivec2 size_and_layer;\n"
                            "layout(location = 0) out vec4 results[2];\n"
                            "void main() {\n"
                            "    ivec3 at = ivec3(ivec2(gl_FragCoord) %% size_and_layer.x,\n"
                            "                     size_and_layer.y);\n"
                            "    results[0] = results[1] = vec4((color.rgb + %s) / 2.0, color.a);\n"
                            "}\n",
                            sampler, rgb)
                    .chars);
}

/* Leaves the texture bound. */
static void limit_levels(uint32_t image, uint32_t first, uint32_t last)
{
    glBindTexture(kind_of(image), objects[image]);
    glTexParameteri(kind_of(image), GL_TEXTURE_BASE_LEVEL, first);
    glTexParameteri(kind_of(image), GL_TEXTURE_MAX_LEVEL, last);
}

static void attach(GLenum target, GLenum point, struct graph_view view)
{
    if (!view.exists || kind_of(view.image) == GL_RENDERBUFFER)
        glFramebufferRenderbuffer(target, point, GL_RENDERBUFFER,
                                  view.exists ? objects[view.image] : 0);
    else if (kind_of(view.image) == GL_TEXTURE_2D)
        glFramebufferTexture2D(target, point, GL_TEXTURE_2D, objects[view.image], view.level);
    else
        glFramebufferTextureLayer(target, point, objects[view.image], view.level, view.layer);
}

static GLenum point_of(int slot, int aspect)
{
    return aspect == GRAPH_STENCIL ? GL_STENCIL_ATTACHMENT
           : slot == GRAPH_DEPTH   ? GL_DEPTH_ATTACHMENT
                                   : GL_COLOR_ATTACHMENT0 + slot;
}

static void attach_slot(GLenum target, int slot, struct graph_view view)
{
    attach(target, point_of(slot, GRAPH_MAIN), view);
    view.exists = graph_has_aspect(graph, view, GRAPH_STENCIL);
    if (slot == GRAPH_DEPTH)
        attach(target, GL_STENCIL_ATTACHMENT, view);
}

/* Returns the buffers that the framebuffer then has. */
static GLbitfield bind_alone(GLenum target, struct graph_view view)
{
    const struct graph_view none = {0};
    bool is_color = graph->images[view.image].format == GRAPH_RGBA8;
    glBindFramebuffer(target, target == GL_READ_FRAMEBUFFER ? from_framebuffer : to_framebuffer);
    attach_slot(target, GRAPH_COLOR_0, is_color ? view : none);
    attach_slot(target, GRAPH_DEPTH, is_color ? none : view);
    return is_color                                       ? COLOR
           : graph_has_aspect(graph, view, GRAPH_STENCIL) ? DEPTH | STENCIL
                                                          : DEPTH;
}

static void blit_areas(struct graph_rect from, struct graph_rect to, GLbitfield mask)
{
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y,
                      to.x + to.width, to.y + to.height, mask, GL_NEAREST);
}

static void limit_to(struct graph_rect area)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(area.x, area.y, area.width, area.height);
}

static void clear(int slot, int aspect, const struct graph_values *values)
{
    glDepthMask(GL_TRUE);
    if (aspect == GRAPH_STENCIL)
        glClearBufferiv(GL_STENCIL, 0, (GLint[]){(GLint)values->stencil});
    else if (slot == GRAPH_DEPTH)
        glClearBufferfv(GL_DEPTH, 0, &values->depth);
    else
        glClearBufferfv(GL_COLOR, slot, values->color);
}

static void invalidate(GLenum target, const struct graph_step *step, int slot, int aspect)
{
    const struct graph_rect *area = &step->area;
    GLenum point = point_of(slot, aspect);
    if (graph_covers(graph, *area, step->attachments[slot].view))
        glInvalidateFramebuffer(target, 1, &point);
    else
        glInvalidateSubFramebuffer(target, 1, &point, area->x, area->y, area->width, area->height);
}

#define EACH_ASPECT_OF(step)                                   \
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)             \
        for (int aspect = 0; aspect < GRAPH_ASPECTS; aspect++) \
            if (graph_has_aspect(graph, (step)->attachments[slot].view, aspect))

static void run_draw(const struct graph_command *command)
{
    struct graph_view view = command->sampled;
    glUseProgram(programs[view.exists + (view.exists && kind_of(view.image) != GL_TEXTURE_2D)]);
    glUniform1f(0, 2 * command->values.depth - 1);
    glUniform4fv(1, 1, command->values.color);
    if (view.exists) {
        glUniform2i(2, (GLint)graph_size_of(graph, view), (GLint)view.layer);
        limit_levels(view.image, view.level, view.level);
    }
    (command->depth == GRAPH_OFF ? glDisable : glEnable)(GL_DEPTH_TEST);
    glDepthMask(command->depth == GRAPH_WRITE);
    (command->stencil == GRAPH_OFF ? glDisable : glEnable)(GL_STENCIL_TEST);
    bool tests = command->stencil == GRAPH_TEST;
    glStencilFunc(tests ? GL_LESS : GL_ALWAYS, (GLint)command->values.stencil, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, tests ? GL_KEEP : GL_REPLACE);
    draw();
    /* Only levels from the base to the maximum can be attached. */
    if (view.exists)
        limit_levels(view.image, 0, graph->images[view.image].levels - 1);
}

static void run_command(const struct graph_step *step, const struct graph_command *command)
{
    limit_to(command->area);
    if (!command->is_clear)
        run_draw(command);
    EACH_ASPECT_OF (step) {
        if (command->clears[slot][aspect])
            clear(slot, aspect, &command->values);
    }
}

static void resolve(const struct graph_step *step)
{
    bind_alone(GL_DRAW_FRAMEBUFFER, step->to);
    blit_areas(step->area, step->area, COLOR);
}

static void run_render(const struct graph_step *step, GLuint *framebuffer)
{
    if (!*framebuffer)
        glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    for (int slot = 0; slot < GRAPH_SLOTS; slot++)
        attach_slot(GL_FRAMEBUFFER, slot, step->attachments[slot].view);
    glDrawBuffers(ENUMS(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1));
    require_complete();
    limit_to(step->area);
    EACH_ASPECT_OF (step) {
        if (step->attachments[slot].load[aspect] == GRAPH_SCRAP)
            invalidate(GL_FRAMEBUFFER, step, slot, aspect);
        if (step->attachments[slot].load[aspect] == GRAPH_CLEAR)
            clear(slot, aspect, &step->clear);
    }
    for (uint32_t i = 0; i < step->command_count; i++) {
        if ((step->whims & LOOKS_AWAY) == LOOKS_AWAY) {
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
        }
        if ((step->whims & FLUSHES) == FLUSHES)
            glFlush();
        if ((step->whims & ATTACHES_AGAIN) == ATTACHES_AGAIN)
            attach_slot(GL_FRAMEBUFFER, GRAPH_DEPTH, step->attachments[GRAPH_DEPTH].view);
        run_command(step, &step->commands[i]);
    }

    /* The first colour may be discarded only once it is resolved. */
    bool is_late = step->to.exists && (step->whims & DISCARDS_LATE);
    if (is_late)
        resolve(step);
    EACH_ASPECT_OF (step) {
        if (step->attachments[slot].store[aspect] == GRAPH_DISCARD &&
            (is_late || !step->to.exists || slot != GRAPH_COLOR_0))
            invalidate(GL_READ_FRAMEBUFFER, step, slot, aspect);
    }
    if (step->to.exists && !is_late)
        resolve(step);

    if (step->whims & UNBINDS)
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if ((graph->whims & (REATTACHES | DELETES)) == DELETES) {
        glDeleteFramebuffers(1, framebuffer);
        *framebuffer = 0;
    }
}

static const void *read_area(struct graph_view view, struct graph_rect area)
{
    static GLubyte pixels[GRAPH_MAX_SIZE * GRAPH_MAX_SIZE * 4];
    bind_alone(GL_READ_FRAMEBUFFER, view);
    glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

static void upload(struct graph_view view, struct graph_rect area, const void *pixels)
{
    GLenum kind = kind_of(view.image);
    glBindTexture(kind, objects[view.image]);
    if (kind == GL_TEXTURE_2D)
        glTexSubImage2D(kind, view.level, area.x, area.y, area.width, area.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, pixels);
    else
        glTexSubImage3D(kind, view.level, area.x, area.y, view.layer, area.width, area.height, 1,
                        GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void run_transfer(const struct graph_step *step, uint32_t frame)
{
    struct graph_view from = step->from, to = step->to;
    struct graph_rect area = step->area;
    if (step->kind == GRAPH_MIPMAP) {
        glBindTexture(kind_of(to.image), objects[to.image]);
        glGenerateMipmap(kind_of(to.image));
    } else if (step->kind == GRAPH_COPY && (step->whims & COPIES_BY_HOST) &&
               graph->images[to.image].format == GRAPH_RGBA8) {
        upload(to, area, read_area(from, area));
    } else if (step->kind == GRAPH_COPY && !(step->whims & COPIES_BY_BLIT)) {
        glCopyImageSubData(objects[from.image], kind_of(from.image), from.level, area.x, area.y,
                           from.layer, objects[to.image], kind_of(to.image), to.level, area.x,
                           area.y, to.layer, area.width, area.height, 1);
    } else if (step->kind == GRAPH_READ_BACK) {
        property_show(frame, read_area(from, area), area.width * area.height * 4);
    } else {
        uint32_t size = graph_size_of(graph, from);
        bind_alone(GL_READ_FRAMEBUFFER, from);
        blit_areas(step->kind == GRAPH_BLIT ? (struct graph_rect){0, 0, size, size} : area, area,
                   bind_alone(GL_DRAW_FRAMEBUFFER, to));
    }
}

static void run_step(const struct graph_step *step, uint32_t frame, uint32_t index)
{
    if (*step->label)
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, step->label);
    if (step->kind == GRAPH_RENDER)
        run_render(step, graph->whims & REATTACHES ? pass_framebuffers[0]
                                                   : &pass_framebuffers[frame % 2][index]);
    else if (step->kind == GRAPH_SUBMIT)
        glFlush();
    else
        run_transfer(step, frame);
    if (*step->label)
        glPopDebugGroup();
    require(glGetError() == GL_NO_ERROR);
}

static void draw_graph(const struct frame_graph *given)
{
    static struct graph_step steps[GRAPH_MAX_STEPS];
    struct gl *gl = gl_open((struct gl_info){PBUFFER});
    graph = given;
    for (uint32_t i = 0; i < graph->image_count; i++)
        objects[i] = create_image(i);
    programs[0] = create_program("sampler2D", "color.rgb");
    programs[1] = create_program("sampler2D", "texelFetch(image, at.xy, 0).rgb");
    programs[2] = create_program("sampler2DArray", "texelFetch(image, at, 0).rgb");
    from_framebuffer = framebuffer_create();
    to_framebuffer = framebuffer_create();
    glDepthFunc(GL_LESS);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    for (uint32_t frame = 0; frame < GRAPH_FRAMES; frame++) {
        uint32_t count = graph_frame(graph, frame, steps);
        for (uint32_t i = 0; i < count; i++)
            run_step(&steps[i], frame, i);
        if (graph->whims & NEVER_SWAPS)
            glFlush();
        else
            gl_swap(gl);
    }
    gl_close(gl);
}

/* NOLINTEND(bugprone-narrowing-conversions) */

static void select_llvmpipe(const char *home, struct strings *environment)
{
    select_gl_driver(environment, (struct launch_info){.driver = LLVMPIPE, .scratch = home});
    strings_add(environment, REPEATABLE_LLVMPIPE);
}

int main(int argc, char **argv)
{
    return property_main(argc, argv, &(struct executor){draw_graph, select_llvmpipe});
}
