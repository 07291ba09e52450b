/* Writes GL programs as .shader_test files, for Mesa's shader-db and piglit. */
#include "capture/files.h"
#include "capture/hash.h"
#include "tools/progress.h"
#include "tools/reflect/glsl.h"
#include "tools/report/text.h"
#include "tools/shaders/commands.h"

#include <inttypes.h>
#include <string.h>

struct export
{
    const char *folder;
    guint written, present, vulkan, left_out;
};

static const char *const sections[CAP_STAGE_COUNT] = {
    [CAP_STAGE_VERTEX] = "vertex",
    [CAP_STAGE_TESS_CONTROL] = "tessellation control",
    [CAP_STAGE_TESS_EVALUATION] = "tessellation evaluation",
    [CAP_STAGE_GEOMETRY] = "geometry",
    [CAP_STAGE_FRAGMENT] = "fragment",
    [CAP_STAGE_COMPUTE] = "compute",
};

/* shader-db takes lines that start like these for its own, even inside a shader. */
static void append_source(GString *test, const char *source)
{
    for (const char *line = source; *line;) {
        size_t length = strcspn(line, "\n");
        if (line[0] == '[' || strncmp(line, "GL_", 3) == 0 ||
            strncmp(line, "BindAttribLoc", strlen("BindAttribLoc")) == 0)
            g_string_append_c(test, ' ');
        g_string_append_c(g_string_append_len(test, line, (gssize)length), '\n');
        line += length + (line[length] == '\n');
    }
}

/* Before GLSL 1.40, the fixed functions stand in for a missing stage. */
static bool is_separable(uint32_t stages, int version, bool is_es)
{
    bool has_vertex = stages & 1 << CAP_STAGE_VERTEX,
         has_fragment = stages & 1 << CAP_STAGE_FRAGMENT;
    if (stages & 1 << CAP_STAGE_COMPUTE)
        return false;
    return is_es ? !has_vertex || !has_fragment : !has_vertex && version >= 140;
}

/* shader-db wants the language first. piglit also wants to be told the version of ES. */
static char *requirements(uint32_t stages, struct glsl_version version)
{
    bool is_es = g_str_equal(version.profile, "es");
    int major = version.number / 100, minor = version.number % 100;
    GString *text = g_string_new("[require]\n");
    g_string_append_printf(text, "GLSL %s>= %d.%02d\n", is_es ? "ES " : "", major, minor);
    if (is_es)
        g_string_append_printf(text, "GL ES >= %d.%d\n", MAX(major, 2), minor / 10);
    if (is_separable(stages, version.number, is_es))
        g_string_append_printf(text, "%sSSO ENABLED\n",
                               is_es ? "" : "GL_ARB_separate_shader_objects\n");
    return g_string_free(text, FALSE);
}

/* NULL, with a reason, if the program is broken or the format cannot hold it. */
static GString *shader_test(const struct shader_program *program, const char **why)
{
    g_autoptr(GString) test = g_string_new(NULL);
    struct glsl_version newest = {0, ""};
    uint32_t stages = 0;
    if (program->has_failed && !program->has_linked) {
        *why = "it failed to link in the app";
        return NULL;
    }
    for (guint i = 0; i < program->count; i++) {
        const struct shader *shader = program->shaders[i];
        size_t size;
        g_autofree char *source = shader_code(shader, &size);
        *why = !source                                   ? shader_why_no_code(shader)
               : shader->facts.origin != CAP_ORIGIN_GLSL ? "it has SPIR-V"
               : !sections[shader->facts.stage]          ? "shader-db lacks one of its stages"
                                                         : NULL;
        if (!source || *why)
            return NULL;
        struct glsl_version version = glsl_version_in(source, program->api == CAP_API_GLES);
        if (version.number >= newest.number)
            newest = version;
        stages |= 1U << shader->facts.stage;
        g_string_append_printf(test, "\n[%s shader]\n", sections[shader->facts.stage]);
        append_source(test, source);
    }
    g_autofree char *require = requirements(stages, newest);
    return g_string_prepend(g_steal_pointer(&test), require);
}

/* A file is named after its contents, so a program that is exported again adds nothing. */
static bool write_test(struct export *export, const GString *test)
{
    g_autofree char *file =
        g_strdup_printf("%016" PRIx64 ".shader_test", (uint64_t)XXH3_64bits(test->str, test->len));
    if (cap_files_size(export->folder, file, &(uint64_t){0}) == 0) {
        export->present++;
        return true;
    }
    int error = cap_files_make_directory(export->folder);
    if (!error)
        error = cap_files_replace(export->folder, file, test->str, test->len);
    if (error) {
        complain("cannot write to %s: %s", export->folder, cap_files_why(error));
        return false;
    }
    export->written++;
    return true;
}

static bool export_capture(struct export *export, const struct capture *capture)
{
    const GPtrArray *programs = capture->catalog.programs;
    struct progress progress = progress_start("Exporting programs", programs->len);
    bool can_write = true;
    for (guint i = 0; can_write && i < programs->len; i++) {
        const struct shader_program *program = programs->pdata[i];
        progress_update(&progress, i);
        if (program->api == CAP_API_VULKAN) {
            export->vulkan++;
            continue;
        }
        const char *why = NULL;
        g_autoptr(GString) test = shader_test(program, &why);
        if (test) {
            can_write = write_test(export, test);
        } else {
            progress_clear(&progress);
            complain("left out the program with shader %016" PRIx64 ": %s",
                     program->shaders[program->count - 1]->facts.hash, why);
            export->left_out++;
        }
    }
    progress_clear(&progress);
    return can_write;
}

int shaders_export(int argc, char **argv)
{
    g_autofree char *run = NULL, *folder = NULL;
    const GOptionEntry entries[] = {
        {"shader-db", 0, 0, G_OPTION_ARG_FILENAME, &folder, "write to this folder", "OUT"},
        RUN_OPTION(run),
        {0},
    };
    const struct usage usage = {
        .command = "shaders export",
        .operands = "DIR... --shader-db OUT",
        .summary = "Writes each linked GL program as a .shader_test file, for Mesa's shader-db.\n"
                   "Exporting into the same folder again adds only the programs that it lacks.",
        .examples = "  tilemeter shaders export tilemeter-capture --shader-db corpus\n"
                    "  tilemeter shaders export menu level1 level2 --shader-db corpus\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    if (argc < 2 || !folder || !*folder)
        return complain("give capture directories and --shader-db OUT; see 'tilemeter shaders "
                        "export --help'");

    struct export export = {.folder = folder};
    for (int i = 1; i < argc; i++) {
        struct capture *capture = shaders_load(argv[i], run);
        bool exported = capture && export_capture(&export, capture);
        g_clear_pointer(&capture, capture_free);
        if (!exported)
            return EXIT_BAD_INPUT;
    }
    if (export.written + export.present == 0)
        return complain("there is no GL program to export%s",
                        export.vulkan ? "; shader-db does not read Vulkan's pipelines" : "");
    g_autofree char *written = text_count(export.written, "program", "programs");
    text_print_line(stdout, "Wrote %s to %s; %u already there, %u left out.", written, folder,
                    export.present, export.left_out);
    return 0;
}
