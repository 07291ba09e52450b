/* A stand-in Android device (see `adb` and `commands`), and an installed tool to drive it. */
#pragma once
#include "tests/cli/cli.h"
#include "tests/support/files.h"

#define PACKAGE "com.example.game"
#define APP_DIRECTORY "data/user/0/" PACKAGE

/* The app writes what it finds to $PHONE/seen. If the layers are on, it then leaves the run "r1":
 * three frames of one pass that stores a 100 x 50 RGBA8 image, and one shader. The passes take
 * 10 ms, from 0.1, 0.2 and 0.3 s. */
#define RUN_GAME "run", PACKAGE, "--run", "r1", "-o", "out"
#define BRIEFLY "--seconds", "0.001"
#define CAPTURE_FILE "r1.game.7-0.vulkan.tmc"
enum { STORED_BYTES = 100 * 50 * 4 };

/* For cmocka's groups. The libraries for x86_64 are this build's; those for the Arm ABIs are files
 * of text, such as "layer for arm64-v8a". */
int phone_install_tool(void **state);
int phone_remove_tool(void **state);

/* Android 14, with a debuggable arm64 app. There is one phone at a time. The tool runs in its
 * folder, and relative paths below start there too. */
void phone_create(void);
void phone_destroy(void);

struct text phone_path(const char *relative);
void phone_write(const char *relative, const char *text);
struct text phone_read(const char *relative);
size_t phone_count(const char *pattern);
/* Runs on this machine, and must succeed. $LIBRARIES has a folder for each ABI. */
void phone_script(const char *script);

/* Notes every setting, property, file and process, and later requires them to be the same. */
void phone_remember(void);
void phone_assert_unchanged(void);

/* Checks the exit status. `environment` may be NULL. */
#define ANDROID(status, ...) phone_tool(status, NULL, STRINGS(__VA_ARGS__))
struct process phone_tool(int status, const char *const *environment, const char *const *arguments);

/* Each takes over the process. */
void assert_says(struct process process, const char *part_of_standard_error);
void ignore_output(struct process process);
