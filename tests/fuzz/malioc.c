#include "tests/fuzz/malioc.h"

#include "capture/files.h"
#include "tests/fuzz/harness.h"
#include "tests/shaders/game.h"
#include "tools/analysis/capture.h"
#include "tools/shaders/compiler.h"
#include "tools/shaders/store.h"

#include <string.h>
#include <sys/wait.h>

static const char *answer;
static int wait_status;
static char *last_output;

static struct text game;
static struct capture *capture;
static void *compiler;

__typeof__(g_spawn_sync) __real_g_spawn_sync, __wrap_g_spawn_sync;

/* The linker sends the calls here. Until there is an answer, the stand-in gives one. */
gboolean __wrap_g_spawn_sync(const char *directory, char **arguments, char **environment,
                             GSpawnFlags flags, GSpawnChildSetupFunc set_up, void *context,
                             char **out, char **err, int *status, GError **error)
{
    if (answer) {
        size_t size = strcspn(answer, "\f");
        *out = g_strndup(answer, size);
        *err = g_strdup(answer + size);
        *status = wait_status;
        return TRUE;
    }
    gboolean ran = __real_g_spawn_sync(directory, arguments, environment, flags, set_up, context,
                                       out, err, status, error);
    g_free(last_output);
    last_output = ran ? g_strdup(*out) : NULL;
    return ran;
}

static bool compile(void)
{
    struct figures figures = {0};
    g_autofree char *why =
        malioc_compiler.compile(compiler, capture->catalog.shaders->pdata[0], &figures);
    INSIST(why ? !strpbrk(why, "\r\n") : figures_has(&figures, FIGURE_CYCLES));
    figures_clear(&figures);
    return !why;
}

char *malioc_prepare(const char *directory)
{
    game = text_format("%s/game", directory);
    require(g_mkdir_with_parents(game.chars, 0700) == 0);
    game_add(game.chars, (struct game){MATERIALS({PLAIN_VERTEX, FRAGMENT("seed"), .pass = "scene",
                                                  .pass_ns = 1000000, .textures = "t"}),
                                       .api = CAP_API_GLES, .device = "Mali-G78"});
    use_malioc_stand_in();
    g_autofree char *text = NULL;
    compiler = malioc_compiler.open(NULL, &text);
    capture = capture_load(game.chars, NULL, CAP_UNKNOWN);
    require(compiler && capture && compile());
    json_t *report = json_loads(last_output, 0, NULL);
    /* It differs from run to run. */
    json_object_del(json_array_get(json_object_get(report, "shaders"), 0), "filename");
    char *compact = json_dumps(report, JSON_COMPACT);
    json_decref(report);
    return compact;
}

bool malioc_read(const char *printed, bool whole_command)
{
    answer = printed;
    wait_status = W_EXITCODE(strchr(printed, '\f') != NULL, 0);
    if (!compile())
        return false;
    if (whole_command) {
        INSIST(COMMAND("shaders", "stats", game.chars, "--compiler", "malioc", "-j1") == 0);
        g_autoptr(Statistics) kept = store_load(game.chars, "run", "malioc");
        INSIST(kept && statistics_count_compiled(kept) == 2);
        INSIST(COMMAND("report", game.chars, "--json") == 0);
        cap_files_remove(game.chars, "statistics/run.malioc.json");
    }
    return true;
}
