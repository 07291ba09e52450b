#include "tools/bench/gl_resources.h"

#include "tools/bench/scene.h"
#include "tools/bench/values.h"
#include "tools/reflect/glsl.h"

#include <string.h>

/* Of desktop GL only. */
enum { TEXTURE_1D = 0x0DE0, TEXTURE_1D_ARRAY = 0x8C18, TEXTURE_RECTANGLE = 0x84F5 };
typedef void tex_storage_1d(GLenum, GLsizei, GLenum, GLsizei);
typedef void tex_sub_image_1d(GLenum, GLint, GLint, GLsizei, GLenum, GLenum, const void *);

struct binder {
    struct bench_run *run;
    const struct gpu_gl *gl;
    GLuint program;
    GLint next_unit, next_image, next_block;
};

static GLint location_of(const struct binder *binder, const char *path)
{
    g_autofree char *name =
        strstr(path, GLSL_RENAMED) ? glsl_replace(path, GLSL_RENAMED "\\b", "") : NULL;
    return binder->gl->GetUniformLocation(binder->program, name ? name : path);
}

static bool is_image(spvc_type type)
{
    spvc_basetype base = spvc_type_get_basetype(type);
    return base == SPVC_BASETYPE_IMAGE || base == SPVC_BASETYPE_SAMPLED_IMAGE;
}

static GLenum target_of(spvc_type image)
{
    bool array = spvc_type_get_image_arrayed(image);
    if (spvc_type_get_image_multisampled(image))
        return array ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    switch (spvc_type_get_image_dimension(image)) {
    case SpvDim1D:
        return array ? TEXTURE_1D_ARRAY : TEXTURE_1D;
    case SpvDim3D:
        return GL_TEXTURE_3D;
    case SpvDimCube:
        return array ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
    case SpvDimRect:
        return TEXTURE_RECTANGLE;
    case SpvDimBuffer:
        return GL_TEXTURE_BUFFER;
    default:
        return array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    }
}

struct texel_format {
    GLenum stored, layout, type;
};

static struct texel_format format_of(struct bench_run *run, spvc_type image)
{
    spvc_type texel = module_texel_type(run->module, image);
    if (spvc_type_get_image_is_storage(image))
        return (struct texel_format){.stored = scene_storage_format(run, image).gl};
    if (spvc_type_get_image_is_depth(image))
        return (struct texel_format){GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT};
    if (type_is_float(texel))
        return (struct texel_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    return type_is_signed(texel)
               ? (struct texel_format){GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE}
               : (struct texel_format){GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE};
}

static bool has_three_sizes(GLenum target)
{
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY ||
           target == GL_TEXTURE_CUBE_MAP_ARRAY;
}

static void allocate(const struct gpu_gl *gl, GLenum target, GLenum format,
                     struct scene_texture texture)
{
    GLsizei levels = (GLsizei)texture.levels, width = (GLsizei)texture.width,
            height = (GLsizei)(target == TEXTURE_1D_ARRAY ? texture.layers : texture.height),
            depth = (GLsizei)(texture.depth * texture.layers);
    GLint samples = 1;
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        gl->GetIntegerv(format == GL_RGBA8 ? GL_MAX_COLOR_TEXTURE_SAMPLES : GL_MAX_INTEGER_SAMPLES,
                        &samples);
    if (target == GL_TEXTURE_2D_MULTISAMPLE)
        gl->TexStorage2DMultisample(target, MIN(samples, 4), format, width, height, GL_TRUE);
    else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        gl->TexStorage3DMultisample(target, MIN(samples, 4), format, width, height, depth, GL_TRUE);
    else if (target == TEXTURE_1D)
        ((tex_storage_1d *)gl->GetProcAddress("glTexStorage1D"))(target, levels, format, width);
    else if (has_three_sizes(target))
        gl->TexStorage3D(target, levels, format, width, height, depth);
    else
        gl->TexStorage2D(target, levels, format, width, height);
}

static void fill_level(const struct gpu_gl *gl, GLenum target, struct texel_format format,
                       struct scene_texture size, GLint level)
{
    size_t bytes = scene_texel_count(size) * 4;
    g_autofree char *noise = scene_noise(bytes);
    GLsizei width = (GLsizei)size.width,
            height = (GLsizei)(target == TEXTURE_1D_ARRAY ? size.layers : size.height);
    if (target == TEXTURE_1D)
        ((tex_sub_image_1d *)gl->GetProcAddress("glTexSubImage1D"))(
            target, level, 0, width, format.layout, format.type, noise);
    else if (has_three_sizes(target))
        gl->TexSubImage3D(target, level, 0, 0, 0, width, height,
                          (GLsizei)(size.depth * size.layers), format.layout, format.type, noise);
    else if (target == GL_TEXTURE_CUBE_MAP)
        for (unsigned face = 0; face < 6; face++)
            gl->TexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 0, 0, width, height,
                              format.layout, format.type, noise + bytes / 6 * face);
    else
        gl->TexSubImage2D(target, level, 0, 0, width, height, format.layout, format.type, noise);
}

static void set_filters(const struct binder *binder, GLenum target, struct scene_texture texture,
                        bool compares)
{
    GLint near = texture.is_filtered ? GL_LINEAR : GL_NEAREST, far = near;
    if (texture.levels > 1)
        far = !texture.is_filtered                              ? GL_NEAREST_MIPMAP_NEAREST
              : binder->run->settings->filter == BENCH_BILINEAR ? GL_LINEAR_MIPMAP_NEAREST
                                                                : GL_LINEAR_MIPMAP_LINEAR;
    binder->gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, near);
    binder->gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, far);
    if (compares)
        binder->gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

GLuint gl_resources_make_buffer(const struct gpu_gl *gl, GLenum target, const void *data,
                                size_t size)
{
    GLuint buffer;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(target, buffer);
    gl->BufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static void make_texture(void *context, const struct leaf *leaf)
{
    struct binder *binder = context;
    if (!is_image(leaf->type))
        return;
    const struct gpu_gl *gl = binder->gl;
    GLint location = location_of(binder, leaf->path), image_unit = binder->next_image++;
    if (location < 0)
        return;
    GLenum target = target_of(leaf->type);
    struct texel_format format = format_of(binder->run, leaf->type);
    struct scene_texture texture = scene_texture_for(binder->run, leaf->type);
    GLint unit = binder->next_unit++;
    GLuint name;
    gl->GenTextures(1, &name);
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(target, name);
    if (target == GL_TEXTURE_BUFFER) {
        g_autofree void *noise = scene_noise(SCENE_TEXEL_BUFFER_BYTES);
        gl->TexBuffer(target, format.stored,
                      gl_resources_make_buffer(gl, target, noise, SCENE_TEXEL_BUFFER_BYTES));
    } else {
        allocate(gl, target, format.stored, texture);
        for (uint32_t level = 0; texture.is_noise && level < texture.levels; level++)
            fill_level(gl, target, format, scene_level(texture, level), (GLint)level);
        if (!spvc_type_get_image_multisampled(leaf->type))
            set_filters(binder, target, texture, spvc_type_get_image_is_depth(leaf->type));
    }
    if (spvc_type_get_image_is_storage(leaf->type))
        gl->BindImageTexture(image_unit, name, 0, GL_TRUE, 0, GL_READ_WRITE, format.stored);
    else
        gl->Uniform1iv(location, 1, &unit);
}

static void set_uniform(void *context, const struct leaf *leaf)
{
    const struct binder *binder = context;
    const struct gpu_gl *gl = binder->gl;
    if (is_image(leaf->type) || spvc_type_get_bit_width(leaf->type) > 32)
        return;
    GLint location = location_of(binder, leaf->path);
    if (location < 0)
        return;
    double values[16] = {0};
    GLfloat floats[16];
    GLint integers[16];
    values_of(binder->run, leaf, !type_is_float(leaf->type), values);
    for (size_t i = 0; i < 16; i++) {
        floats[i] = (GLfloat)values[i];
        integers[i] = (GLint)(int64_t)values[i];
    }
    const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
        {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
        {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv}};
    const PFNGLUNIFORM1FVPROC of_floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                             gl->Uniform4fv};
    const PFNGLUNIFORM1IVPROC of_signed[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                             gl->Uniform4iv};
    const PFNGLUNIFORM1UIVPROC of_unsigned[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                                gl->Uniform4uiv};
    unsigned rows = spvc_type_get_vector_size(leaf->type),
             columns = spvc_type_get_columns(leaf->type);
    if (columns > 1)
        matrices[columns - 2][rows - 2](location, 1, GL_FALSE, floats);
    else if (type_is_float(leaf->type))
        of_floats[rows - 1](location, 1, floats);
    else if (spvc_type_get_basetype(leaf->type) == SPVC_BASETYPE_UINT32)
        of_unsigned[rows - 1](location, 1, (GLuint *)integers);
    else
        of_signed[rows - 1](location, 1, integers);
}

static void visit_uniforms(struct binder *binder, void (*visit)(void *, const struct leaf *))
{
    const struct spirv_module *module = binder->run->module;
    for (guint i = 0; i < module->resources->len; i++) {
        const struct module_variable *variable =
            &g_array_index(module->resources, struct module_variable, i);
        binder->next_image = (GLint)module_decoration(module, variable->id, SpvDecorationBinding);
        if (variable->storage == SpvStorageClassUniformConstant)
            module_visit(module, variable->type, 0, variable->name,
                         &(struct leaf_visitor){.visit = visit, .context = binder});
    }
}

void gl_resources_make_textures(struct bench_run *run, const struct gpu_gl *gl, GLuint program)
{
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    visit_uniforms(&(struct binder){.run = run, .gl = gl, .program = program}, make_texture);
}

static void bind_block(struct binder *binder, const struct module_variable *variable)
{
    const struct gpu_gl *gl = binder->gl;
    const struct spirv_module *module = binder->run->module;
    g_autoptr(GArray) bytes = values_of_block(binder->run, variable);
    GLuint buffer = gl_resources_make_buffer(gl, GL_UNIFORM_BUFFER, bytes->data, bytes->len);
    const char *name =
        spvc_compiler_get_name(module->compiler, spvc_type_get_base_type_id(variable->type));
    for (uint32_t i = 0; i < module_element_count(module, variable->type, 1); i++) {
        if (module_is_storage_buffer(module, variable)) {
            gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER,
                               module_decoration(module, variable->id, SpvDecorationBinding) + i,
                               buffer);
            continue;
        }
        g_autofree char *element = g_strdup_printf("%s[%u]", name, i);
        GLuint index = gl->GetUniformBlockIndex(
            binder->program, spvc_type_get_num_array_dimensions(variable->type) ? element : name);
        if (index != GL_INVALID_INDEX) {
            gl->UniformBlockBinding(binder->program, index, binder->next_block);
            gl->BindBufferBase(GL_UNIFORM_BUFFER, binder->next_block++, buffer);
        }
    }
}

void gl_resources_set_values(struct bench_run *run, const struct gpu_gl *gl, GLuint program)
{
    static const GLuint counters[4096];
    struct binder binder = {.run = run, .gl = gl, .program = program};
    visit_uniforms(&binder, set_uniform);
    for (guint i = 0; i < run->module->resources->len; i++) {
        const struct module_variable *variable =
            &g_array_index(run->module->resources, struct module_variable, i);
        if (variable->storage == SpvStorageClassAtomicCounter)
            gl->BindBufferBase(
                GL_ATOMIC_COUNTER_BUFFER,
                module_decoration(run->module, variable->id, SpvDecorationBinding),
                gl_resources_make_buffer(gl, GL_ATOMIC_COUNTER_BUFFER, counters, sizeof counters));
        else if (variable->storage != SpvStorageClassUniformConstant)
            bind_block(&binder, variable);
    }
}
