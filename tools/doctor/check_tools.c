#include "tools/doctor/checkup.h"

#include "tools/android/adb.h"
#include "tools/android/libraries.h"
#include "tools/pool.h"
#include "tools/shaders/compiler.h"

#include <string.h>

/* `adb version` starts no server. */
static void check_adb(struct checkup *checkup)
{
    g_autofree char *path = adb_find();
    if (!path) {
        checkup_add(checkup, "adb", HEALTH_MISSING, ADB_INSTALL_ADVICE,
                    "needed for 'tilemeter android'");
        return;
    }
    g_auto(ProgramResult) version = program_run(&(struct program){
        .arguments = (const char *[]){path, "version", NULL}, .seconds = checkup->seconds});
    if (version.failure)
        checkup_add(checkup, "adb", HEALTH_MISSING, ADB_INSTALL_ADVICE, "%s %s", path,
                    version.failure);
    else
        checkup_add(checkup, "adb", HEALTH_OK, NULL, "%s, %.*s", path,
                    (int)strcspn(version.out, "\r\n"), version.out);
}

static void check_android_libraries(struct checkup *checkup)
{
    g_autoptr(GString) present = g_string_new(NULL), absent = g_string_new(NULL);
    g_autofree char *advice = NULL;
    for (const char *const *abi = android_abis; *abi; abi++) {
        g_autofree char *folder = android_libraries(*abi);
        GString *list = folder ? present : absent;
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", *abi);
        if (!folder && !advice)
            advice = android_libraries_advice(*abi);
    }
    if (present->len)
        checkup_add(checkup, "Android layers", HEALTH_OK, NULL, "built for %s", present->str);
    if (absent->len)
        checkup_add(checkup, "Android layers", HEALTH_MISSING, advice, "not built for %s",
                    absent->str);
}

/* The reply is a flag for success, and then the compiler's text. */
static void open_compiler(void *checkup, size_t job, GByteArray *reply)
{
    (void)checkup;
    char *text = NULL;
    const guint8 opened = compilers[job]->open(NULL, &text) != NULL;
    g_byte_array_append(reply, &opened, 1);
    g_byte_array_append(reply, (guint8 *)text, (guint)strlen(text));
}

static void report_compiler(void *checkup, size_t job, const struct pool_result *result)
{
    const struct compiler *compiler = compilers[job];
    const char *reply = result->reply;
    bool works = reply && reply[0];
    checkup_add(checkup, compiler->name, works ? HEALTH_OK : HEALTH_MISSING,
                works ? NULL : compiler->how_to_get, "%s", reply ? reply + 1 : result->failure);
}

static void check_display(struct checkup *checkup)
{
    const char *x11 = g_getenv("DISPLAY"), *wayland = g_getenv("WAYLAND_DISPLAY");
    g_autofree char *xvfb = g_find_program_in_path("xvfb-run");
    if ((x11 && *x11) || (wayland && *wayland))
        checkup_add(checkup, "display", HEALTH_OK, NULL, "%s", x11 && *x11 ? x11 : wayland);
    else if (xvfb)
        checkup_add(checkup, "display", HEALTH_OK, NULL,
                    "none, but 'xvfb-run -a tilemeter run -- APP' gives an app one");
    else
        checkup_add(checkup, "display", HEALTH_MISSING, "install Xvfb (Debian: xvfb and xauth)",
                    "there is none for an app that opens a window");
}

void check_tools(struct checkup *checkup)
{
    size_t count = 0;
    while (compilers[count])
        count++;
    checkup_section(checkup, "Compilers for 'shaders stats' (optional)");
    pool_run(&(struct pool_jobs){.count = count,
                                 .processes = 1,
                                 .seconds = checkup->seconds,
                                 .process_per_job = true,
                                 .run = open_compiler,
                                 .done = report_compiler,
                                 .context = checkup});
    checkup_section(checkup, "Other tools (optional)");
    check_adb(checkup);
    check_android_libraries(checkup);
    check_display(checkup);
}
