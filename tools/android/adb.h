/* One Android device, through the `adb` program. */
#pragma once
#include "tools/program.h"

/* Starts as all zeros. */
struct adb {
    char *path, *serial;
    int lock;
};

/* In PATH or the Android SDK; NULL if it is in neither. For g_free(). */
char *adb_find(void);

#define ADB_INSTALL_ADVICE \
    "install it (Debian: apt install adb), or set ANDROID_HOME to an SDK with platform-tools"

/* Picks the device with this serial; for NULL, $ANDROID_SERIAL's or the only one. No other
 * tilemeter of this user can have it meanwhile. False after a complaint. Close it in any case. */
bool adb_open(struct adb *adb, const char *serial);
void adb_close(struct adb *adb);

/* A command for the device's shell, in which each %s becomes one quoted word. No other conversion
 * is known. For g_free(). */
G_GNUC_PRINTF(1, 2) char *shell_format(const char *format, ...);

/* Takes `command`. The arguments of `how` are ignored, and its time limit may be left out. */
struct program_result adb_run(const struct adb *adb, char *command, struct program how);

/* Unless the command succeeded, complains that we cannot do what `doing` names. */
bool adb_check(const struct program_result *result, const char *doing);

/* Both together: the output without its last newline, for g_free(); or NULL after a complaint. */
char *adb_ask(const struct adb *adb, const char *doing, char *command);
bool adb_do(const struct adb *adb, const char *doing, char *command);

bool adb_push(const struct adb *adb, const char *local, const char *remote);
