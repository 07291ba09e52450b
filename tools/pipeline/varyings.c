#include "tools/pipeline/varyings.h"

#include "tools/reflect/glsl.h"

#include <string.h>

enum { WHOLE_VARIABLE = -1 };

struct writer {
    const struct spirv_module *module;
    enum varyings_dialect dialect;
    bool reading;
    GString *declarations, *statements;
    GHashTable *structures; /* the names of those declared */
    unsigned scalars;       /* written so far */
    unsigned component;     /* at which the current variable starts in its location */
};

/* A variable, or a member of a block. */
struct subject {
    SpvId id;
    int member;
};

static bool has(const struct writer *writer, struct subject subject, SpvDecoration decoration)
{
    return subject.member == WHOLE_VARIABLE
               ? module_decorates(writer->module, subject.id, decoration)
               : spvc_compiler_has_member_decoration(writer->module->compiler, subject.id,
                                                     subject.member, decoration);
}

static unsigned get(const struct writer *writer, struct subject subject, SpvDecoration decoration)
{
    return subject.member == WHOLE_VARIABLE
               ? module_decoration(writer->module, subject.id, decoration)
               : spvc_compiler_get_member_decoration(writer->module->compiler, subject.id,
                                                     subject.member, decoration);
}

static bool is_structure(spvc_type type)
{
    return spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT;
}

static char *name_of(const struct writer *writer, SpvId id)
{
    const char *name = spvc_compiler_get_name(writer->module->compiler, id);
    if (writer->dialect == VARYINGS_BY_LOCATION || !*name)
        return g_strdup_printf("tilemeter_%u", id);
    return g_strndup(name, strlen(name) -
                               (g_str_has_suffix(name, GLSL_RENAMED) ? strlen(GLSL_RENAMED) : 0));
}

static void append_type_name(GString *text, spvc_type type)
{
    unsigned bits = spvc_type_get_bit_width(type), rows = spvc_type_get_vector_size(type),
             columns = spvc_type_get_columns(type);
    const char *scalar = type_is_float(type) ? "float" : type_is_signed(type) ? "int" : "uint";
    if (type_is_float(type) && bits == 64)
        g_string_append(text, rows == 1 ? "double" : "d");
    else if (rows == 1)
        g_string_append_printf(text, bits == 32 ? "%s" : "%s%u_t", scalar, bits);
    else if (bits != 32)
        g_string_append_printf(text, "%c%u", *scalar, bits);
    else if (!type_is_float(type))
        g_string_append_c(text, *scalar);
    if (rows == 1)
        return;
    if (columns == 1)
        g_string_append_printf(text, "vec%u", rows);
    else if (columns == rows)
        g_string_append_printf(text, "mat%u", rows);
    else
        g_string_append_printf(text, "mat%ux%u", columns, rows);
}

static void append_dimensions(const struct writer *writer, GString *text, spvc_type type,
                              bool per_vertex)
{
    for (unsigned i = spvc_type_get_num_array_dimensions(type) - per_vertex; i-- > 0;)
        g_string_append_printf(text, "[%u]", module_array_length(writer->module, type, i, 1));
}

/* NOLINTNEXTLINE(misc-no-recursion): structures nest. */
static bool must_be_flat(const struct writer *writer, spvc_type type)
{
    if (!is_structure(type))
        return !type_is_float(type) || spvc_type_get_bit_width(type) == 64;
    for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++)
        if (must_be_flat(writer, spvc_compiler_get_type_handle(writer->module->compiler,
                                                               spvc_type_get_member_type(type, i))))
            return true;
    return false;
}

static void append_qualifiers(const struct writer *writer, GString *text, struct subject subject,
                              spvc_type type)
{
    static const struct {
        const char *word;
        SpvDecoration decoration;
        bool for_vulkan; /* where the others need not match */
    } qualifiers[] = {
        {"invariant ", SpvDecorationInvariant, false},
        {"flat ", SpvDecorationFlat, false},
        {"noperspective ", SpvDecorationNoPerspective, false},
        {"centroid ", SpvDecorationCentroid, false},
        {"sample ", SpvDecorationSample, false},
        {"patch ", SpvDecorationPatch, true},
        {"perprimitiveEXT ", SpvDecorationPerPrimitiveEXT, true},
    };
    if (has(writer, subject, SpvDecorationLocation)) {
        g_string_append_printf(text, "layout(location = %u",
                               get(writer, subject, SpvDecorationLocation));
        if (get(writer, subject, SpvDecorationComponent))
            g_string_append_printf(text, ", component = %u",
                                   get(writer, subject, SpvDecorationComponent));
        g_string_append(text, ") ");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (has(writer, subject, qualifiers[i].decoration) &&
            (qualifiers[i].for_vulkan || writer->dialect != VARYINGS_BY_LOCATION))
            g_string_append(text, qualifiers[i].word);
    if (writer->reading && writer->module->stage != CAP_STAGE_TESS_CONTROL && type &&
        must_be_flat(writer, type))
        g_string_append(text, "flat ");
}

static void append_type(struct writer *writer, GString *text, spvc_type type);

/* NOLINTNEXTLINE(misc-no-recursion) */
static void append_members(struct writer *writer, GString *text, spvc_type type, bool in_block)
{
    spvc_compiler compiler = writer->module->compiler;
    spvc_type_id base = spvc_type_get_base_type_id(type);
    g_string_append(text, " {\n");
    for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++) {
        spvc_type member =
            spvc_compiler_get_type_handle(compiler, spvc_type_get_member_type(type, i));
        if (in_block)
            append_qualifiers(writer, text, (struct subject){base, (int)i}, member);
        append_type(writer, text, member);
        if (writer->dialect == VARYINGS_BY_LOCATION)
            g_string_append_printf(text, " m%u", i);
        else
            g_string_append_printf(text, " %s", spvc_compiler_get_member_name(compiler, base, i));
        append_dimensions(writer, text, member, false);
        g_string_append(text, ";\n");
    }
    g_string_append_c(text, '}');
}

/* Declares a structure first, if need be. NOLINTNEXTLINE(misc-no-recursion) */
static void append_type(struct writer *writer, GString *text, spvc_type type)
{
    if (!is_structure(type)) {
        append_type_name(text, type);
        return;
    }
    g_autofree char *name = name_of(writer, spvc_type_get_base_type_id(type));
    g_string_append(text, name);
    if (g_hash_table_add(writer->structures, g_strdup(name))) {
        g_autoptr(GString) members = g_string_new(NULL);
        append_members(writer, members, type, false);
        g_string_append_printf(writer->declarations, "struct %s%s;\n", name, members->str);
    }
}

/* Whether the partner too sees an array over vertices. */
static bool partner_has_vertices(const struct writer *writer,
                                 const struct module_variable *variable)
{
    return variable->per_vertex &&
           writer->module->stage ==
               (writer->reading ? CAP_STAGE_TESS_CONTROL : CAP_STAGE_TESS_EVALUATION);
}

static void declare(struct writer *writer, const struct module_variable *variable, const char *name)
{
    spvc_type_id base = spvc_type_get_base_type_id(variable->type);
    bool block = module_decorates(writer->module, base, SpvDecorationBlock);
    g_autoptr(GString) text = g_string_new(NULL);
    append_qualifiers(writer, text, (struct subject){variable->id, WHOLE_VARIABLE},
                      block ? NULL : variable->type);
    if (block && has(writer, (struct subject){base, 0}, SpvDecorationPatch) &&
        !module_decorates(writer->module, variable->id, SpvDecorationPatch))
        g_string_append(text, "patch ");
    g_string_append(text, writer->dialect == VARYINGS_OLD_BY_NAME ? "varying "
                          : writer->reading                       ? "in "
                                                                  : "out ");
    if (block) {
        g_autofree char *block_name = name_of(writer, base);
        g_string_append(text, block_name);
        if (writer->dialect == VARYINGS_BY_LOCATION) /* several can share a type */
            g_string_append_printf(text, "_%u", variable->id);
        append_members(writer, text, variable->type, true);
    } else {
        append_type(writer, text, variable->type);
    }
    g_string_append_printf(text, " %s%s", name, partner_has_vertices(writer, variable) ? "[]" : "");
    append_dimensions(writer, text, variable->type, variable->per_vertex);
    g_string_append_printf(writer->declarations, "%s;\n", text->str);
}

/* x and y are texture coordinates. z and w stay high, as they are often a divisor or an alpha. */
static void append_value(struct writer *writer, spvc_type type, unsigned row)
{
    static const double lowest[] = {0, 0, 0.5, 0.75};
    unsigned place = (writer->component + row) % 4;
    double margin = 0.0002 * ++writer->scalars;
    if (type_is_float(type))
        g_string_append_printf(writer->statements, VARYINGS_SEED ".%c * %f + %f", "zwwz"[place],
                               1 - lowest[place] - 2 * margin, lowest[place] + margin);
    else
        g_string_append_printf(writer->statements, VARYINGS_SEED ".z * %f", margin);
}

static void write_leaf(void *context, const struct leaf *leaf)
{
    struct writer *writer = context;
    unsigned rows = spvc_type_get_vector_size(leaf->type);
    g_string_append_printf(writer->statements, "%s = ", leaf->path);
    append_type_name(writer->statements, leaf->type);
    for (unsigned i = 0; i < rows * spvc_type_get_columns(leaf->type); i++) {
        g_string_append(writer->statements, i ? ", " : "(");
        append_value(writer, leaf->type, i % rows);
    }
    g_string_append(writer->statements, ");\n");
}

static void read_leaf(void *context, const struct leaf *leaf)
{
    GString *text = ((struct writer *)context)->statements;
    unsigned rows = spvc_type_get_vector_size(leaf->type),
             columns = spvc_type_get_columns(leaf->type);
    for (unsigned i = 0; i < rows * columns; i++) {
        g_string_append_printf(text, VARYINGS_SUM " += float(%s", leaf->path);
        if (columns > 1)
            g_string_append_printf(text, "[%u]", i / rows);
        if (rows > 1)
            g_string_append_printf(text, "[%u]", i % rows);
        g_string_append(text, ");\n");
    }
}

static void add_variable(struct writer *writer, const struct module_variable *variable)
{
    g_autofree char *name = name_of(writer, variable->id);
    g_autofree char *type_name = name_of(writer, spvc_type_get_base_type_id(variable->type));
    g_autoptr(GString) path = g_string_new(name);
    if (writer->dialect != VARYINGS_BY_LOCATION &&
        (!variable->used || g_str_has_prefix(type_name, "gl_")))
        return;
    /* The fixed-function inputs of old GL need no declaration. */
    if (!g_str_has_prefix(name, "gl_"))
        declare(writer, variable, name);
    else if (g_str_has_suffix(name, "Color"))
        g_string_insert(path, strlen("gl_"), "Front");
    else if (!g_str_equal(name, "gl_TexCoord") && !g_str_equal(name, "gl_FogFragCoord"))
        return;

    if (partner_has_vertices(writer, variable))
        g_string_append(path, writer->reading ? "[gl_PrimitiveID % gl_PatchVerticesIn]"
                                              : "[gl_InvocationID]");
    writer->component = module_decoration(writer->module, variable->id, SpvDecorationComponent);
    module_visit(writer->module, variable->type, variable->per_vertex, path->str,
                 &(struct leaf_visitor){writer->reading ? read_leaf : write_leaf, writer,
                                        writer->dialect == VARYINGS_BY_LOCATION});
}

static struct varyings generate(struct writer writer, const GArray *variables)
{
    g_autoptr(GHashTable) structures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    writer.structures = structures;
    writer.declarations = g_string_new(NULL);
    writer.statements = g_string_new(NULL);
    for (guint i = 0; i < variables->len; i++)
        add_variable(&writer, &g_array_index(variables, struct module_variable, i));
    return (struct varyings){g_string_free(writer.declarations, FALSE),
                             g_string_free(writer.statements, FALSE)};
}

struct varyings varyings_written(const struct spirv_module *module, enum varyings_dialect dialect)
{
    return generate((struct writer){.module = module, .dialect = dialect}, module->inputs);
}

struct varyings varyings_read(const struct spirv_module *module)
{
    return generate((struct writer){.module = module, .reading = true}, module->outputs);
}
