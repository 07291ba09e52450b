#include "tools/shaders/compile.h"

#include "tools/cli.h"
#include "tools/pool.h"
#include "tools/report/text.h"
#include "tools/shaders/compiler.h"
#include "tools/shaders/store.h"
#include "tools/shaders/usage.h"

#include <string.h>

const struct compiler *const compilers[] = {&malioc_compiler, &vulkan_compiler, NULL};

struct session {
    const struct capture *capture;
    const struct compile_options *options;
    const struct compiler *compiler;
    char *target;
    bool is_open;
    char *text;  /* as open() gave it */
    void *state; /* in a child */
    struct statistics *statistics;
};

/* A reply starts with one of these and a string: the reason, or else the compiler's text or the
 * bound pipelines. Figures follow as strings and doubles, since a child's quarks are its own. */
enum { FAILED, SUCCEEDED };

static void put_string(GByteArray *reply, const char *text)
{
    g_byte_array_append(reply, (const guint8 *)text, (guint)strlen(text) + 1);
}

static void put_outcome(GByteArray *reply, bool succeeded, const char *text)
{
    g_byte_array_append(reply, &(guint8){succeeded ? SUCCEEDED : FAILED}, 1);
    put_string(reply, text ? text : "");
}

static void open_in_child(struct session *session)
{
    if (!session->state) {
        g_clear_pointer(&session->text, g_free);
        session->state = session->compiler->open(session->target, &session->text);
    }
}

static void run_probe(void *context, size_t job, GByteArray *reply)
{
    (void)job;
    struct session *session = context;
    open_in_child(session);
    put_outcome(reply, session->state, session->text);
}

static void end_probe(void *context, size_t job, const struct pool_result *result)
{
    (void)job;
    struct session *session = context;
    const char *reply = result->reply;
    session->is_open = reply && reply[0] == SUCCEEDED;
    g_free(session->text);
    session->text = reply ? g_strdup(reply + 1) : g_strconcat("it ", result->failure, NULL);
}

static char *choose_target(const struct session *session)
{
    char *target = g_strdup(session->options->target);
    const GPtrArray *streams = session->capture->streams;
    for (guint i = 0; !target && session->compiler->target_of && i < streams->len; i++)
        target = session->compiler->target_of(((struct stream *)streams->pdata[i])->device);
    return target;
}

static bool open_best_compiler(struct session *session)
{
    const char *wanted = session->options->compiler;
    g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
    for (const struct compiler *const *each = compilers; *each; each++) {
        if (wanted && !g_str_equal(wanted, (*each)->name))
            continue;
        session->compiler = *each;
        g_free(session->target);
        session->target = choose_target(session);
        pool_run(&(struct pool_jobs){
            .count = 1,
            .seconds = MAX((unsigned)session->options->seconds, DEFAULT_COMPILE_SECONDS),
            .run = run_probe,
            .done = end_probe,
            .context = session});
        if (session->is_open)
            return true;
        /* Whoever has installed it expects it, and would mistake another's figures for its own. */
        bool is_installed = (*each)->is_installed && (*each)->is_installed();
        if (is_installed && !wanted)
            complain("passing over %s: %s", (*each)->name, session->text);
        g_ptr_array_add(refusals, g_strdup_printf("  %s: %s. %s", (*each)->name, session->text,
                                                  is_installed ? "" : (*each)->how_to_get));
    }
    complain("no shader compiler is at hand:");
    for (guint i = 0; i < refusals->len; i++)
        text_print_line(stderr, "%s", (char *)refusals->pdata[i]);
    return false;
}

static void run_shader(void *context, size_t job, GByteArray *reply)
{
    struct session *session = context;
    struct shader *shader = session->capture->catalog.shaders->pdata[job];
    struct figures figures = {0};
    size_t size;
    g_autofree char *code = shader_code(shader, &size);
    open_in_child(session);
    g_autofree char *why = !code ? g_strdup(shader_why_no_code(shader))
                           : !session->state
                               ? g_strdup(session->text)
                               : session->compiler->compile(session->state, shader, &figures);
    if (!why && figures.count == 0)
        why = g_strdup("the compiler gave no figures");
    put_outcome(reply, !why, why ? why : g_quark_to_string(figures.bound));
    for (guint i = 0; !why && i < figures.count; i++) {
        put_string(reply, g_quark_to_string(figures.items[i].name));
        g_byte_array_append(reply, (const guint8 *)&figures.items[i].value, sizeof(double));
    }
    figures_clear(&figures);
}

static void end_shader(void *context, size_t job, const struct pool_result *result)
{
    struct statistics *statistics = ((struct session *)context)->statistics;
    struct shader_statistics *shader = statistics->shaders->pdata[job];
    const char *reply = result->reply;
    if (!reply || reply[0] == FAILED) {
        g_autofree char *why =
            reply ? g_strdup(reply + 1) : g_strconcat("the compiler ", result->failure, NULL);
        shader->failure = statistics_keep(statistics, why, -1);
        return;
    }
    const char *next = reply + 1;
    shader->figures.bound = *next ? g_quark_from_string(next) : 0;
    for (next += strlen(next) + 1; next < reply + result->size; next += sizeof(double)) {
        const char *name = next;
        double value;
        next += strlen(name) + 1;
        memcpy(&value, next, sizeof value);
        figures_set(&shader->figures, name, value);
    }
}

static unsigned count_processes(const struct session *session, guint shaders)
{
    if (session->options->processes)
        return (unsigned)session->options->processes;
    return MIN(g_get_num_processors(), shaders / session->compiler->shaders_per_start + 1);
}

static struct statistics *compile_all(struct session *session)
{
    const struct capture *capture = session->capture;
    struct statistics *statistics = session->statistics = statistics_new();
    statistics->compiler = session->compiler->name;
    statistics->target = statistics_keep(statistics, session->text, -1);
    statistics_add_capture(statistics, capture);
    pool_run(&(struct pool_jobs){.title = "Compiling shaders",
                                 .count = statistics->shaders->len,
                                 .processes = count_processes(session, statistics->shaders->len),
                                 .seconds = (unsigned)session->options->seconds,
                                 .run = run_shader,
                                 .done = end_shader,
                                 .context = session});
    statistics_correct_for_trilinear(statistics, capture);
    if (statistics_count_compiled(statistics))
        store_save(capture->directory, capture->run, statistics);
    return statistics;
}

struct statistics *compile_capture(const struct capture *capture,
                                   const struct compile_options *options)
{
    struct session session = {.capture = capture, .options = options};
    struct statistics *statistics = open_best_compiler(&session) ? compile_all(&session) : NULL;
    g_free(session.target);
    g_free(session.text);
    return statistics;
}

bool compile_options_check(const struct compile_options *options)
{
    g_autoptr(GString) names = g_string_new(NULL);
    bool known = !options->compiler;
    for (const struct compiler *const *each = compilers; *each; each++) {
        known |= g_strcmp0(options->compiler, (*each)->name) == 0;
        g_string_append_printf(names, "%s%s", names->len ? " or " : "", (*each)->name);
    }
    if (!known)
        complain("--compiler takes %s, not '%s'", names->str, options->compiler);
    else if (options->processes < 0 || options->seconds <= 0)
        complain("--jobs and --time-limit take positive numbers");
    else
        return true;
    return false;
}
