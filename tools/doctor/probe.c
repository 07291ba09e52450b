#include "tools/doctor/probe.h"

#include "tools/capture_request.h"
#include "tools/cli.h"
#include "tools/doctor/counter_list.h"
#include "tools/doctor/subject.h"
#include "tools/launch.h"
#include "tools/program.h"
#include "tools/report/json.h"

#include <ftw.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define RUN "probe"

int probe_serve(const char *what)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(what, 10, 0, UINT16_MAX, &number, NULL))
        return complain("--probe is for tilemeter's own use");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* Drivers and layers print on standard output too. */
    int reply = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    json_t *facts = json_object();
    enum probe_job job = number % PROBE_JOBS;
    char *why = job == PROBE_LIST_VULKAN ? subject_list_vulkan(facts)
                : job == PROBE_VULKAN    ? subject_run_vulkan((unsigned)number / PROBE_JOBS)
                                         : subject_run_gles(facts);
    if (why)
        json_object_set_new(facts, "failure", json_take_text(why));
    int error = json_dumpfd(facts, reply, 0);
    json_decref(facts);
    return error ? EXIT_BAD_INPUT : 0;
}

/* The user's own settings are left out. */
static bool prepare_environment(enum probe_mode mode, const char *directory, char ***environment)
{
    g_auto(CaptureRequest) request = {0};
    capture_request_set(&request, "output", directory);
    capture_request_set(&request, "run", RUN);
    capture_request_set(&request, "counters", "list");
    capture_request_export(&request, environment);
    *environment =
        g_environ_setenv(*environment, "TILEMETER", mode == PROBE_IMPLICIT ? "1" : "0", TRUE);
    return mode != PROBE_LAUNCHED || launch_enable_interposers(environment);
}

static void run_subject(struct probe *probe, struct probe_request request, char **environment)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *what = g_strdup_printf("%u", request.job + request.device * PROBE_JOBS);
    g_auto(ProgramResult) result = program_run(&(struct program){
        .arguments = (const char *[]){self ? self : "tilemeter", "doctor", "--probe", what, NULL},
        .environment = environment,
        .seconds = request.seconds,
    });
    json_t *facts = json_loads(result.out, 0, NULL);
    probe->died = result.failure || !json_is_object(facts);
    json_object_update(probe->facts, facts);
    json_decref(facts);
    const char *failure = json_string_value(json_object_get(probe->facts, "failure"));
    probe->failure = probe->died
                         ? g_strconcat("the test program ",
                                       result.failure ? result.failure : "ended early", NULL)
                         : g_strdup(failure);
    const char *line = strrchr(g_strchomp(result.err), '\n');
    probe->said = g_strdup(line ? line + 1 : result.err);
}

struct probe probe_run(struct probe_request request)
{
    g_autoptr(GError) error = NULL;
    struct probe probe = {.facts = json_object(),
                          .directory = g_dir_make_tmp("tilemeter-probe-XXXXXX", &error)};
    g_auto(GStrv) environment = g_get_environ();
    if (!probe.directory || !prepare_environment(request.mode, probe.directory, &environment)) {
        probe.failure = g_strdup(error ? error->message : "the installation is incomplete");
        probe.said = g_strdup("");
        return probe;
    }
    run_subject(&probe, request, environment);
    if (!probe.failure && capture_has_run(probe.directory, RUN)) {
        probe.capture = capture_load(probe.directory, RUN, CAP_UNKNOWN);
        probe.offers = counter_list_read(probe.directory, RUN);
    }
    return probe;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void probe_clear(struct probe *probe)
{
    if (probe->capture)
        capture_free(probe->capture);
    if (probe->directory)
        nftw(probe->directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    json_decref(probe->facts);
    json_decref(probe->offers);
    g_free(probe->failure);
    g_free(probe->said);
    g_free(probe->directory);
    *probe = (struct probe){0};
}
