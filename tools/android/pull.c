#include "tools/android/pull.h"

#include "capture/files.h"
#include "capture/settings.h"
#include "tools/android/interruption.h"
#include "tools/android/unpack.h"
#include "tools/cli.h"
#include "tools/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define RUN_FOLDER_PREFIX CAP_DEFAULT_OUTPUT "/run-"

char *pull_folder(const char *run)
{
    return g_strconcat(RUN_FOLDER_PREFIX, run, NULL);
}

/* Its path in a capture directory. */
static const char *place_of(const char *entry)
{
    if (!g_str_has_prefix(entry, CAP_DEFAULT_OUTPUT "/"))
        return NULL;
    const char *slash = g_str_has_prefix(entry, RUN_FOLDER_PREFIX)
                            ? strchr(entry + strlen(RUN_FOLDER_PREFIX), '/')
                            : NULL;
    return (slash ? slash : strchr(entry, '/')) + 1;
}

static bool show_progress(void *progress, uint64_t bytes)
{
    progress_update(progress, bytes);
    return !interruption();
}

static bool download(const struct app *app, const char *folder, uint64_t bytes, int archive)
{
    struct progress progress = progress_start("Pulling the capture", bytes);
    g_auto(ProgramResult) result =
        adb_run(app->adb, app_command(app, shell_format("tar -cf - %s", folder)),
                (struct program){.output = archive, .watch = show_progress, .context = &progress});
    progress_clear(&progress);
    return adb_check(&result, "pull the capture");
}

/* In the capture directory, because /tmp is often small. It has no name. -1 after a complaint. */
static int create_archive(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, ".pull-XXXXXX", NULL);
    int error = cap_files_make_directory(directory);
    int file = error ? -1 : g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        complain("cannot write to %s: %s", directory, strerror(error ? error : errno));
    else
        unlink(path);
    return file;
}

bool pull_captures(const struct app *app, const char *run, const char *directory, size_t *files)
{
    *files = 0;
    g_autofree char *folder = run ? pull_folder(run) : g_strdup(CAP_DEFAULT_OUTPUT);
    g_autofree char *kibibytes =
        adb_ask(app->adb, "measure the capture",
                app_command(app, shell_format("[ ! -d %s ] || du -sk %s", folder, folder)));
    if (!kibibytes || !*kibibytes)
        return kibibytes != NULL;

    int archive = create_archive(directory);
    if (archive < 0)
        return false;
    bool arrived = download(app, folder, 1024 * g_ascii_strtoull(kibibytes, NULL, 10), archive) &&
                   unpack(archive, directory, place_of, files);
    close(archive);
    if (!arrived)
        return false;

    g_autofree char *ours = run ? shell_format("%s", folder) : g_strdup(RUN_FOLDER_PREFIX "*");
    /* The capture is here, so a failure is worth no more than its message. */
    adb_do(app->adb, "remove the capture from the device",
           app_command(app, g_strdup_printf("rm -rf %s && { rmdir " CAP_DEFAULT_OUTPUT
                                            " 2>/dev/null || true; }",
                                            ours)));
    return true;
}
