/* Statistics from Arm's Mali Offline Compiler, by way of its JSON report. */
#include "tools/pipeline/module.h"
#include "tools/reflect/glsl.h"
#include "tools/shaders/compiler.h"
#include "tools/worker.h"

#include <glib/gstdio.h>
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

struct malioc {
    char *program, *core; /* the core is NULL for malioc's default */
};

struct input {
    const char *path; /* its suffix tells malioc the stage */
    bool is_spirv;
    const char *entry_point; /* may be NULL */
};

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *first_shader(const json_t *report)
{
    return json_array_get(json_object_get(report, "shaders"), 0);
}

/* The first error in the report, or else the first line that it printed. */
static char *complaint(const json_t *report, char *out, char *err)
{
    const json_t *errors = json_object_get(first_shader(report), "errors");
    const char *error =
        json_string_value(json_array_get(errors ? errors : json_object_get(report, "errors"), 0));
    const char *text = error ? error : *g_strstrip(err) || report ? err : g_strstrip(out);
    return g_strndup(text, MIN(strcspn(text, "\r\n"), 240));
}

/* NULL, with a reason, unless the report has figures. */
static json_t *run(const struct malioc *malioc, struct input input, char **why)
{
    const char *arguments[10] = {malioc->program, "--format", "json"}, **next = arguments + 3;
    if (malioc->core) {
        *next++ = "--core";
        *next++ = malioc->core;
    }
    if (input.is_spirv)
        *next++ = "--vulkan";
    if (input.entry_point && !g_str_equal(input.entry_point, "main")) {
        *next++ = "--name";
        *next++ = input.entry_point;
    }
    *next = input.path;

    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    /* Not program_run(): in the worker's process group, all that it starts ends with the job. */
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, 0, NULL, NULL, &out, &err, &status, &error)) {
        *why = g_strdup(error->message);
        return NULL;
    }
    json_t *report = json_loads(out, 0, NULL);
    if (status == 0 && json_array_size(json_object_get(first_shader(report), "variants")))
        return report;
    g_autofree char *fate = status ? describe_wait_status(status) : g_strdup("gave no figures");
    g_autofree char *words = complaint(report, out, err);
    *why = g_strconcat("malioc ", fate, *words ? ": " : "", words, NULL);
    json_decref(report);
    return NULL;
}

/* `suffix` is such as "frag.spv". */
static json_t *run_on_bytes(const struct malioc *malioc, const void *code, size_t size,
                            const char *suffix, const char *entry_point, char **why)
{
    g_autofree char *pattern = g_strconcat("tilemeter-XXXXXX.", suffix, NULL), *path = NULL;
    g_autoptr(GError) error = NULL;
    int file = g_file_open_tmp(pattern, &path, &error);
    if (file < 0) {
        *why = g_strdup(error->message);
        return NULL;
    }
    json_t *report = NULL;
    if (write(file, code, size) == (ssize_t)size)
        report =
            run(malioc, (struct input){path, g_str_has_suffix(suffix, ".spv"), entry_point}, why);
    else
        *why = g_strdup_printf("%s cannot be written", path);
    close(file);
    g_unlink(path);
    return report;
}

static double number_of(const json_t *value)
{
    return json_is_number(value)    ? json_number_value(value)
           : json_is_boolean(value) ? json_is_true(value)
                                    : NAN;
}

static double property(const json_t *owner, const char *name)
{
    size_t index;
    const json_t *each;
    json_array_foreach (json_object_get(owner, "properties"), index, each)
        if (g_str_equal(text_in(each, "name"), name))
            return number_of(json_object_get(each, "value"));
    return NAN;
}

static const json_t *cycles_of(const json_t *variant, const char *path)
{
    return json_object_get(json_object_get(json_object_get(variant, "performance"), path),
                           "cycle_count");
}

/* NAN if none is known. */
static double busiest(const json_t *cycles)
{
    double most = NAN;
    for (size_t i = 0; i < json_array_size(cycles); i++)
        most = fmax(most, number_of(json_array_get(cycles, i)));
    return most;
}

static double add(double sum, double part)
{
    return isnan(sum) ? part : isnan(part) ? sum : sum + part;
}

/* Leaves out what no variant reports. */
static void merge(struct figures *figures, const char *name, double (*how)(double, double),
                  double value)
{
    if (!isnan(value))
        figures_set(figures, name, how(figures_get(figures, name), value));
}

/* A vertex shader has two variants, which run one after the other. */
static void read_variant(const json_t *variant, struct figures *figures, struct figures *pipelines)
{
    const json_t *cycles = cycles_of(variant, "longest_path_cycles");
    /* Past a loop of unknown length there is no longest path; the total counts its body once. */
    bool unbounded = isnan(busiest(cycles));
    if (unbounded)
        cycles = cycles_of(variant, "total_cycles");
    const json_t *names = json_object_get(json_object_get(variant, "performance"), "pipelines");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name)
            merge(pipelines, name, add, number_of(json_array_get(cycles, i)));
    }
    merge(figures, FIGURE_REGISTERS, fmax, property(variant, "work_registers_used"));
    merge(figures, "uniform_registers", fmax, property(variant, "uniform_registers_used"));
    merge(figures, FIGURE_SPILL_BYTES, fmax, property(variant, "stack_spill_bytes"));
    merge(figures, FIGURE_FP16_PERCENT, fmin, property(variant, "fp16_arithmetic"));
    merge(figures, FIGURE_OCCUPANCY_PERCENT, fmin, property(variant, "thread_occupancy"));
    merge(figures, FIGURE_UNBOUNDED_LOOP, fmax, unbounded);
}

static void read_shader(const json_t *shader, struct figures *figures)
{
    struct figures pipelines = {0};
    figures_set(figures, FIGURE_CYCLES, NAN); /* to stand first */
    const json_t *variants = json_object_get(shader, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++)
        read_variant(json_array_get(variants, i), figures, &pipelines);
    merge(figures, FIGURE_LATE_DEPTH_TEST, fmax, property(shader, "uses_late_zs_test"));
    merge(figures, FIGURE_LATE_DEPTH_UPDATE, fmax, property(shader, "uses_late_zs_update"));
    for (guint i = 0; i < pipelines.count; i++) {
        g_autofree char *name =
            g_strconcat(g_quark_to_string(pipelines.items[i].name), PIPELINE_SUFFIX, NULL);
        figures_set(figures, name, pipelines.items[i].value);
    }
    figures_clear(&pipelines);
    figures_find_bound(figures);
}

static bool is_desktop_glsl(const struct shader *shader)
{
    size_t size;
    g_autofree char *source =
        shader->facts.origin == CAP_ORIGIN_GLSL ? shader_code(shader, &size) : NULL;
    const struct shader_program *program =
        shader->programs->len ? shader->programs->pdata[0] : NULL;
    return source &&
           !g_str_equal(glsl_version_in(source, !program || program->api == CAP_API_GLES).profile,
                        "es");
}

/* As Vulkan takes it: translated from GLSL, and with its constants. */
static json_t *run_on_module(const struct malioc *malioc, const struct shader *shader, char **why)
{
    struct spirv_module *module = module_of_shader(shader, why);
    if (!module)
        return NULL;
    g_autofree char *suffix = g_strconcat(cap_stage_name(shader->facts.stage), ".spv", NULL);
    json_t *report =
        run_on_bytes(malioc, module->words->data, module->words->len * sizeof(uint32_t), suffix,
                     module->entry, why);
    module_free(module);
    return report;
}

static json_t *run_on_file(const struct malioc *malioc, struct shader *shader, char **why)
{
    char file[CAP_SHADER_FILE_SIZE];
    g_autofree char *relative =
        g_build_filename(shader->catalog->directory, cap_shader_file(&shader->facts, file), NULL);
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    bool is_spirv = shader->facts.origin == CAP_ORIGIN_SPIRV;
    const struct reflection *reflection = is_spirv ? shader_reflection(shader) : NULL;
    return run(malioc, (struct input){path, is_spirv, reflection ? reflection->entry_point : NULL},
               why);
}

static char *compile(void *state, struct shader *shader, struct figures *figures)
{
    char *why = NULL;
    /* malioc reads only GLSL ES and SPIR-V, and is given no constants. */
    json_t *report = is_desktop_glsl(shader) || shader->constants
                         ? run_on_module(state, shader, &why)
                         : run_on_file(state, shader, &why);
    if (report)
        read_shader(first_shader(report), figures);
    json_decref(report);
    return why;
}

static bool is_installed(void)
{
    g_autofree char *program = g_find_program_in_path("malioc");
    return program;
}

/* A trivial shader tells whether it works, and which core and version it stands for. */
static void *open_malioc(const char *target, char **text)
{
    static const char trivial[] = "#version 100\nvoid main() { gl_FragColor = vec4(1.0); }\n";
    static struct malioc malioc;
    malioc = (struct malioc){g_find_program_in_path("malioc"), g_strdup(target)};
    if (!malioc.program) {
        *text = g_strdup("it is not on the PATH");
        return NULL;
    }
    json_t *report = run_on_bytes(&malioc, trivial, strlen(trivial), "frag", NULL, text);
    if (!report)
        return NULL;
    int version[3] = {0};
    json_unpack(report, "{s{s[iii]}}", "producer", "version", version, version + 1, version + 2);
    *text = g_strdup_printf("%s, malioc %d.%d.%d",
                            text_in(json_object_get(first_shader(report), "hardware"), "core"),
                            version[0], version[1], version[2]);
    json_decref(report);
    return &malioc;
}

static char *core_in(const char *text)
{
    return g_strndup(text, strcspn(text, ","));
}

/* Drivers add to the name, as in "Mali-G715-Immortalis MC11" or "Mali-G52 (Panfrost)". */
static char *core_of(const char *device)
{
    const char *model = strstr(device, "Mali-");
    if (!model || !strchr("GT", model[5]) || !model[5])
        return NULL;
    model += strlen("Mali-");
    return g_strdup_printf("%s-%.*s", strstr(device, "Immortalis") ? "Immortalis" : "Mali",
                           (int)(1 + strspn(model + 1, G_CSET_DIGITS)), model);
}

const struct compiler malioc_compiler = {
    .name = "malioc",
    .how_to_get = "It is part of Arm Performance Studio, which is free at developer.arm.com; put "
                  "that package's mali_offline_compiler folder on the PATH.",
    .shaders_per_start = 1,
    .is_installed = is_installed,
    .target_of = core_of,
    .target_in = core_in,
    .open = open_malioc,
    .compile = compile,
};
