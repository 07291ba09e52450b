#include "tools/launch.h"

#include "tools/cli.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void prepend(char ***environment, const char *variable, const char *item)
{
    const char *old = g_environ_getenv(*environment, variable);
    g_autofree char *list = old && *old ? g_strconcat(item, ":", old, NULL) : g_strdup(item);
    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

char *launch_installed_path(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return g_canonicalize_filename(relative, folder);
}

/* NULL after a complaint. */
static char *find_installed(const char *relative)
{
    g_autofree char *path = launch_installed_path(relative);
    if (access(path, R_OK) != 0)
        complain("the installation is incomplete: %s: %s", path, strerror(errno));
    else if (strchr(path, ':'))
        complain("loaders cannot use a path with a colon: move the installation of %s", path);
    else
        return g_steal_pointer(&path);
    return NULL;
}

static void preload(char ***environment, const char *library)
{
    if (strchr(library, ' ')) {
        /* A space separates the items of LD_PRELOAD, but not those of the search path. */
        g_autofree char *folder = g_path_get_dirname(library);
        prepend(environment, "LD_LIBRARY_PATH", folder);
        library = strrchr(library, '/') + 1;
    }
    prepend(environment, "LD_PRELOAD", library);
    /* AddressSanitizer refuses to start behind any preload, lest that replace malloc. Ours does
     * not. */
    prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

bool launch_enable_interposers(char ***environment)
{
    g_autofree char *manifest = find_installed(LAYER_MANIFEST_FROM_TOOL);
    g_autofree char *shim = manifest ? find_installed(SHIM_FROM_TOOL) : NULL;
    if (!shim)
        return false;
    preload(environment, shim);
    g_autofree char *manifests = g_path_get_dirname(manifest);
    /* The loader ignores the second of these when the first is set. */
    prepend(environment,
            g_environ_getenv(*environment, "VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
            manifests);
    prepend(environment, "VK_INSTANCE_LAYERS", LAYER_NAME);
    /* The loader may prefer the manifest of another installation, whose layer hands over to this.
     */
    g_autofree char *libraries = g_path_get_dirname(shim);
    g_autofree char *layer = g_build_filename(libraries, "libVkLayer_tilemeter.so", NULL);
    *environment = g_environ_setenv(*environment, "TILEMETER_LAYER", layer, TRUE);
    return true;
}

static int wait_forwarding(pid_t app, const sigset_t *signals)
{
    int status;
    while (waitpid(app, &status, WNOHANG) != app) {
        siginfo_t info;
        /* What the terminal sends goes to the whole process group, so the app has it already. */
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD && info.si_pid != app &&
            (info.si_code != SI_KERNEL || info.si_signo == SIGHUP))
            kill(app, info.si_signo);
    }
    return status;
}

struct launch_result launch_and_wait(char *const argv[], char *const environment[])
{
    static const int awaited[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    sigprocmask(SIG_BLOCK, &signals, &before);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t app;
    int error = posix_spawnp(&app, argv[0], NULL, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);

    struct launch_result result = {.started = !error, .status = error == ENOENT ? 127 : 126};
    if (error) {
        complain("cannot run %s: %s", argv[0], strerror(error));
    } else {
        int status = wait_forwarding(app, &signals);
        result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        result.status = result.signal ? 128 + result.signal : WEXITSTATUS(status);
    }
    /* A signal that was meant for the app must not cost the user the report. */
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        ;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return result;
}
