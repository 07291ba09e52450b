#include "tools/android/adb.h"

#include "tools/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { SECONDS_TO_ANSWER = 60, STATUS_DISCONNECTED = 255, LONGEST_REASON = 400 };

char *adb_find(void)
{
    char *path = g_find_program_in_path("adb");
    g_autofree char *studio = g_build_filename(g_get_home_dir(), "Android", "Sdk", NULL);
    const char *sdks[] = {g_getenv("ANDROID_HOME"), g_getenv("ANDROID_SDK_ROOT"), studio};
    for (size_t i = 0; i < G_N_ELEMENTS(sdks) && !path; i++) {
        if (!sdks[i] || !*sdks[i])
            continue;
        g_autofree char *candidate = g_build_filename(sdks[i], "platform-tools", "adb", NULL);
        path = g_find_program_in_path(candidate);
    }
    return path;
}

char *shell_format(const char *format, ...)
{
    g_auto(GStrv) pieces = g_strsplit(format, "%s", -1);
    GString *command = g_string_new(pieces[0]);
    va_list arguments;
    va_start(arguments, format);
    for (size_t i = 1; pieces[0] && pieces[i]; i++) {
        g_autofree char *word = g_shell_quote(va_arg(arguments, const char *));
        g_string_append_printf(command, "%s%s", word, pieces[i]);
    }
    va_end(arguments);
    return g_string_free(command, FALSE);
}

/* Not `exec-out`, which exits with 0 whatever happens and mixes errors into the output. Without a
 * terminal (-T), `shell` passes bytes unchanged too. */
struct program_result adb_run(const struct adb *adb, char *command, struct program how)
{
    how.arguments = (const char *[]){adb->path, "-s", adb->serial, "shell", "-T", command, NULL};
    how.seconds = how.seconds ? how.seconds : SECONDS_TO_ANSWER;
    struct program_result result = program_run(&how);
    g_free(command);
    return result;
}

bool adb_check(const struct program_result *result, const char *doing)
{
    if (result->status == 0)
        return true;
    /* A Java exception goes on with its stack. */
    g_autofree char *said = g_strndup(result->err, LONGEST_REASON);
    char *stack = strstr(said, "\n\tat ");
    if (stack)
        *stack = '\0';
    g_strstrip(g_strdelimit(said, "\r\n", ' '));
    if (*said && result->status > 0)
        complain("cannot %s: %s", doing, said);
    else if (result->status == STATUS_DISCONNECTED)
        complain("cannot %s: the connection to the device was lost", doing);
    else
        complain("cannot %s: adb %s", doing, result->failure);
    return false;
}

char *adb_ask(const struct adb *adb, const char *doing, char *command)
{
    g_auto(ProgramResult) result = adb_run(adb, command, (struct program){0});
    if (!adb_check(&result, doing))
        return NULL;
    return g_strndup(result.out, strlen(result.out) - g_str_has_suffix(result.out, "\n"));
}

bool adb_do(const struct adb *adb, const char *doing, char *command)
{
    g_autofree char *output = adb_ask(adb, doing, command);
    return output != NULL;
}

bool adb_push(const struct adb *adb, const char *local, const char *remote)
{
    g_autofree char *absolute = g_canonicalize_filename(local, NULL); /* so never an option */
    g_auto(ProgramResult) result = program_run(&(struct program){
        .arguments = (const char *[]){adb->path, "-s", adb->serial, "push", absolute, remote, NULL},
        .seconds = 5 * SECONDS_TO_ANSWER,
    });
    if (!*result.err) { /* older versions report failed transfers on standard output */
        g_free(result.err);
        result.err = g_strdup(result.out);
    }
    return adb_check(&result, "copy a file to the device");
}

static const char *advice_for(const char *state)
{
    if (g_str_equal(state, "unauthorized") || g_str_equal(state, "authorizing"))
        return "unlock it, and allow USB debugging in the dialog that it shows";
    if (g_str_has_prefix(state, "no permissions"))
        return "install udev rules for it (Debian: android-sdk-platform-tools-common), join the "
               "group plugdev, and plug it in again";
    if (g_str_equal(state, "offline") || g_str_equal(state, "connecting"))
        return "plug it in again, or run 'adb reconnect offline'";
    return "restart it into Android";
}

/* `listing` has a line "SERIAL<tab>STATE" for each device. A device that is not ready counts too,
 * lest we change another one than the user means. */
static char *choose_device(const char *listing, const char *wanted)
{
    g_auto(GStrv) lines = g_strsplit_set(listing, "\r\n", -1);
    g_autoptr(GString) all = g_string_new(NULL);
    const char *serial = NULL, *state = NULL;
    size_t matches = 0;
    for (char **line = lines; *line; line++) {
        char *tab = strchr(*line, '\t');
        if (!tab)
            continue;
        *tab = '\0';
        g_string_append_printf(all, "%s%s", all->len ? ", " : "", *line);
        if (!wanted || g_str_equal(*line, wanted)) {
            serial = *line;
            state = tab + 1;
            matches++;
        }
    }
    if (all->len == 0)
        complain("no Android device is connected: plug one in, and turn on USB debugging in its "
                 "developer options");
    else if (matches == 0)
        complain("there is no device '%s'; choose one of %s with --serial", wanted, all->str);
    else if (matches > 1)
        complain("several devices are connected; choose one of %s with --serial", all->str);
    else if (!g_str_equal(state, "device"))
        complain("the device %s is not ready (%s): %s", serial, state, advice_for(state));
    else
        return g_strdup(serial);
    return NULL;
}

/* A second run would take the first one's changes for the remains of a killed one. */
static bool lock_device(struct adb *adb)
{
    g_autofree char *name = g_strdup_printf("tilemeter-android-%s.lock", adb->serial);
    const char *folder = g_get_user_runtime_dir();
    g_autofree char *path = g_build_filename(folder, g_strdelimit(name, "/", '_'), NULL);
    g_mkdir_with_parents(folder, 0700);
    adb->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (adb->lock < 0)
        complain("cannot create %s: %s; set XDG_RUNTIME_DIR", path, strerror(errno));
    else if (flock(adb->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        complain("another 'tilemeter android' is using %s; let it end first", adb->serial);
    else
        return true;
    return false;
}

bool adb_open(struct adb *adb, const char *serial)
{
    adb->path = adb_find();
    if (!adb->path) {
        complain("adb was not found: " ADB_INSTALL_ADVICE);
        return false;
    }
    g_auto(ProgramResult) listing = program_run(&(struct program){
        .arguments = (const char *[]){adb->path, "devices", NULL}, .seconds = SECONDS_TO_ANSWER});
    if (!adb_check(&listing, "list the devices"))
        return false;
    serial = serial ? serial : g_getenv("ANDROID_SERIAL");
    adb->serial = choose_device(listing.out, serial && *serial ? serial : NULL);
    return adb->serial && lock_device(adb);
}

void adb_close(struct adb *adb)
{
    if (adb->lock > 0)
        close(adb->lock);
    g_free(adb->path);
    g_free(adb->serial);
    *adb = (struct adb){0};
}
