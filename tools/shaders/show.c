#include "capture/settings.h"
#include "tools/pipeline/module.h"
#include "tools/pool.h"
#include "tools/reflect/reflect_parts.h"
#include "tools/report/text.h"
#include "tools/shaders/commands.h"

#include <spirv_cross_c.h>
#include <string.h>
#include <unistd.h>

enum { TRANSLATION_SECONDS = 60 };

struct translation {
    const struct shader *shader;
    const void *words;
    size_t count;
    bool to_assembly;
    char *text, *why;
};

/* A reply is the text, or a NUL and the reason why there is none. */
static void put(GByteArray *reply, const char *text, const char *why)
{
    if (!text)
        g_byte_array_append(reply, (const guint8 *)"", 1);
    g_byte_array_append(reply, (const guint8 *)(text ? text : why),
                        (guint)strlen(text ? text : why));
}

static spvc_result write_glsl(spvc_compiler compiler, enum cap_stage stage, const char **source)
{
    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(compiler, &entries, &count);
    for (size_t i = count; i-- > 0;)
        if (spirv_stage(entries[i].execution_model) == stage)
            spvc_compiler_set_entry_point(compiler, entries[i].name, entries[i].execution_model);

    spvc_compiler_options options = NULL;
    spvc_result result = spvc_compiler_create_compiler_options(compiler, &options);
    if (result != SPVC_SUCCESS)
        return result;
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, SPVC_TRUE);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 460);
    spvc_compiler_install_compiler_options(compiler, options);
    return spvc_compiler_compile(compiler, source);
}

static void decompile(const struct translation *translation, GByteArray *reply)
{
    spvc_context context = NULL;
    spvc_parsed_ir parsed = NULL;
    spvc_compiler compiler = NULL;
    const char *source = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        return;
    bool done =
        spvc_context_parse_spirv(context, translation->words, translation->count, &parsed) ==
            SPVC_SUCCESS &&
        spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) == SPVC_SUCCESS &&
        write_glsl(compiler, translation->shader->facts.stage, &source) == SPVC_SUCCESS;
    put(reply, done ? source : NULL, spvc_context_get_last_error_string(context));
    spvc_context_destroy(context);
}

static void disassemble(const struct translation *translation, GByteArray *reply)
{
    g_autofree char *why = NULL,
                    *text = spirv_disassemble(translation->words, translation->count, &why);
    put(reply, text, why);
}

static void run_translation(void *context, size_t job, GByteArray *reply)
{
    (void)job;
    struct translation translation = *(struct translation *)context;
    g_autofree char *why = NULL;
    struct spirv_module *specialized =
        translation.shader->constants ? module_of_shader(translation.shader, &why) : NULL;
    if (specialized)
        translation.words = specialized->words->data;
    (translation.to_assembly ? disassemble : decompile)(&translation, reply);
    module_free(specialized);
}

static void end_translation(void *context, size_t job, const struct pool_result *result)
{
    (void)job;
    struct translation *translation = context;
    const char *reply = result->reply;
    if (reply && *reply)
        translation->text = g_strdup(reply);
    else
        translation->why = reply ? g_strdup(reply + (result->size > 0))
                                 : g_strconcat("the translator ", result->failure, NULL);
}

/* NULL after a complaint. */
static char *translate(const struct shader *shader, const char *code, size_t size, bool to_assembly)
{
    struct translation translation = {.shader = shader,
                                      .words = code,
                                      .count = size / sizeof(uint32_t),
                                      .to_assembly = to_assembly};
    pool_run(&(struct pool_jobs){.count = 1,
                                 .seconds = TRANSLATION_SECONDS,
                                 .run = run_translation,
                                 .done = end_translation,
                                 .context = &translation});
    if (translation.why)
        complain("it cannot be shown as %s: %s", to_assembly ? "assembly" : "GLSL",
                 translation.why);
    g_free(translation.why);
    return translation.text;
}

/* A file or pipe gets the exact bytes; a terminal must not obey any of them. */
static void print_code(const char *code, size_t size)
{
    if (!isatty(STDOUT_FILENO)) {
        fwrite(code, 1, size, stdout);
        return;
    }
    for (const char *next = code; *next;) {
        size_t length = strcspn(next, "\t\r\n");
        g_autofree char *piece = g_strndup(next, length), *printable = text_printable(piece);
        fputs(printable, stdout);
        next += length;
        if (next[0] == '\r' && next[1] == '\n')
            next++;
        if (*next)
            putchar(*next++ == '\t' ? '\t' : '\n');
        else
            putchar('\n');
    }
}

static int show(const struct shader *shader, bool assembly)
{
    size_t size;
    g_autofree char *code = shader_code(shader, &size);
    if (!code)
        return complain("the shader has no code to show: %s", shader_why_no_code(shader));
    if (shader->facts.origin == CAP_ORIGIN_GLSL) {
        if (assembly)
            return complain("--assembly is for SPIR-V, and this shader is GLSL");
        print_code(code, size);
        return 0;
    }
    if (shader->has_other_constants)
        complain("the app specializes this shader in several ways; this is the one with the "
                 "greatest values");
    g_autofree char *text = assembly ? NULL : translate(shader, code, size, false);
    if (!text)
        text = translate(shader, code, size, true);
    if (text)
        print_code(text, strlen(text));
    return text ? 0 : EXIT_BAD_INPUT;
}

int shaders_show(int argc, char **argv)
{
    gboolean assembly = FALSE;
    g_autofree char *run = NULL;
    const GOptionEntry entries[] = {
        {"assembly", 0, 0, G_OPTION_ARG_NONE, &assembly, "disassemble SPIR-V", NULL},
        RUN_OPTION(run),
        {0},
    };
    const struct usage usage = {
        .command = "shaders show",
        .operands = "[DIR] HASH",
        .summary =
            "Prints a shader's source, or its SPIR-V as GLSL. The start of a hash is enough.\n"
            "DIR defaults to " CAP_DEFAULT_OUTPUT ".",
        .examples = "  tilemeter shaders show 3fa9\n"
                    "  tilemeter shaders show before 3fa9.frag --assembly\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc != 2 && argc != 3)
        return complain("give a capture directory and a hash; see 'tilemeter shaders show --help'");
    bool hash_first = argc == 2 || (!g_file_test(argv[1], G_FILE_TEST_IS_DIR) &&
                                    g_file_test(argv[2], G_FILE_TEST_IS_DIR));
    const char *directory = argc == 2 ? CAP_DEFAULT_OUTPUT : argv[hash_first ? 2 : 1];
    struct capture *capture = shaders_load(directory, run);
    const struct shader *shader = capture ? shaders_find(capture, argv[hash_first ? 1 : 2]) : NULL;
    int status = shader ? show(shader, assembly) : EXIT_BAD_INPUT;
    g_clear_pointer(&capture, capture_free);
    return status;
}
