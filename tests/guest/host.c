/* The app's files, limits and signals stay its own, whatever happens to the capture. */
#include "tests/guest/scene.h"
#include "tests/support/files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FRAMES = 10, MANY_FRAMES = 10000, FILE_NUMBERS = 64, UNTIL_WRITTEN_MS = 260 };

GUEST_APP(draws_beside_a_file)
{
    file_write("file", "", 0);
    for (int instance = 0; instance < 2; instance++) {
        struct scene scene = scene_open(0);
        scene_frames(&scene, FRAMES, 3);
        client_close(scene.client);
    }
}

GUEST_TEST(an_unwritable_folder_gives_one_warning)
{
    /* Permissions would not stop root. */
    struct guest *guest = guest_run(draws_beside_a_file, .warnings = 1, .no_report = true,
                                    .environment = STRINGS("TILEMETER_OUTPUT=file/capture"));
    assert_contains(guest->process.err, "file/capture");
    assert_int_equal(trace_count(guest, "vkCmdDraw 3"), 2 * FRAMES);
    guest_free(guest);
}

/* The argument is the most bytes that a file may have. A thread that goes past them gets SIGXFSZ,
 * which would end the process. */
GUEST_APP(fills_the_disk)
{
    rlim_t bytes = strtoul(argument, NULL, 10);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0);
    struct scene scene = scene_open(0);
    scene_frames(&scene, MANY_FRAMES, 3);
    client_close(scene.client);

    sigset_t blocked;
    require(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGXFSZ));
    require(signal(SIGXFSZ, SIG_DFL) == SIG_DFL);
}

GUEST_TEST(a_full_disk_gives_one_warning_and_keeps_what_fitted)
{
    struct guest *guest =
        guest_run(fills_the_disk, .argument = "8192", .like_benchmark = true, .warnings = 1);
    assert_boolean(guest->stream, "complete", false);
    assert_in_range(integer_of(guest->stream, "frames"), 0, MANY_FRAMES - 1);
    guest_free(guest);
}

GUEST_TEST(a_shader_that_does_not_fit_leaves_no_partial_file)
{
    require(client_vertex_code.bytes > 600);
    struct guest *guest = guest_run(fills_the_disk, .argument = "600", .like_benchmark = true,
                                    .warnings = 1, .no_report = true);
    struct text files =
        text_format("%s/shaders/%s.*", guest->capture.chars, scene_hash(client_vertex_code).chars);
    assert_int_equal(file_count(files.chars), 0);
    guest_free(guest);
}

/* As a daemon does. Its next files take the numbers that the layer had. */
GUEST_APP(closes_every_file)
{
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    sleep_ms(UNTIL_WRITTEN_MS);
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
    int own_files[FILE_NUMBERS];
    for (int i = 0; i < FILE_NUMBERS; i++)
        own_files[i] = open("own", O_WRONLY | O_CREAT | O_APPEND, 0644);

    scene_frames(&scene, FRAMES, 3);
    client_pipeline(scene.client, scene.target.render_pass, client_fragment_codes[1]);
    client_close(scene.client);
    for (int i = 0; i < FILE_NUMBERS; i++)
        require(fcntl(own_files[i], F_GETFD) >= 0);
}

GUEST_TEST(the_layer_never_writes_to_a_file_number_it_lost)
{
    struct guest *guest = guest_run(closes_every_file, .like_benchmark = true);
    assert_int_equal(file_bytes(text_format("%s/own", guest->directory.chars).chars), 0);
    assert_boolean(guest->stream, "complete", true);
    assert_integer(guest->stream, "frames", 2 * FRAMES);
    guest_free(guest);
}

GUEST_APP(runs_out_of_files_for_a_while)
{
    struct scene scene = scene_open(0);
    struct rlimit usual;
    require(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}) == 0);
    scene_frames(&scene, FRAMES, 3);
    sleep_ms(UNTIL_WRITTEN_MS);
    require(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    scene_frames(&scene, FRAMES, 3);
    client_close(scene.client);
}

GUEST_TEST(a_passing_shortage_of_file_descriptors_loses_nothing)
{
    struct guest *guest = guest_run(runs_out_of_files_for_a_while, .like_benchmark = true);
    assert_boolean(guest->stream, "complete", true);
    assert_integer(guest->stream, "frames", 2 * FRAMES);
    guest_free(guest);
}

GUEST_APP(prints_to_closed_streams)
{
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        close(file);
    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    sleep_ms(UNTIL_WRITTEN_MS);
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        require(write(file, "junk", 4) < 0);
    scene_frames(&scene, FRAMES, 3);
    client_close(scene.client);
}

GUEST_TEST(the_capture_does_not_take_a_closed_standard_stream)
{
    struct guest *guest = guest_run(prints_to_closed_streams, .like_benchmark = true);
    assert_boolean(guest->stream, "complete", true);
    assert_integer(guest->stream, "frames", 2 * FRAMES);
    guest_free(guest);
}

static int count_inheritable_files(void)
{
    int count = 0;
    for (int file = 0; file < 1024; file++)
        count += fcntl(file, F_GETFD) == 0;
    return count;
}

static void assert_same_handlers(const struct sigaction before[NSIG])
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now = {0};
        sigaction(number, NULL, &now);
        require(now.sa_handler == before[number].sa_handler);
    }
}

GUEST_APP(watches_its_process)
{
    int inheritable = count_inheritable_files();
    struct sigaction handlers[NSIG] = {0};
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &handlers[number]);

    struct scene scene = scene_open(0);
    scene_frames(&scene, FRAMES, 3);
    assert_same_handlers(handlers);
    require(count_inheritable_files() == inheritable);

    /* Any thread that does not block this signal would take it, and end the process. */
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    require(pthread_sigmask(SIG_BLOCK, &awaited, NULL) == 0 && kill(getpid(), SIGUSR1) == 0);
    sleep_ms(20);
    int received;
    require(sigwait(&awaited, &received) == 0);

    /* The output folder is relative to where the app started. */
    require(mkdir("elsewhere", 0755) == 0 && chdir("elsewhere") == 0);
    client_pipeline(scene.client, scene.target.render_pass, client_fragment_codes[1]);
    client_close(scene.client);
}

GUEST_TEST(signals_files_and_the_directory_stay_the_apps)
{
    struct guest *guest =
        guest_run(watches_its_process, .environment = STRINGS("TILEMETER_OUTPUT=capture"));
    assert_boolean(guest->stream, "complete", true);
    assert_int_equal(file_count(text_format("%s/shaders/*.spv", guest->capture.chars).chars), 4);
    assert_string_equal(guest->process.out, "");
    guest_free(guest);
}

/* Runs a program on the layer. The word after `marker`, in any line, must start as one allowed. */
static void assert_lists_only(const char *const *arguments, const char *marker, const char *needed,
                              const char *const *allowed)
{
    struct process listing = process_run((struct command){.arguments = arguments});
    assert_status(&listing, 0);
    assert_contains(listing.out, needed);
    for (char *rest = listing.out; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        const char *word = strstr(line, marker);
        bool known = !word || strstr(word, needed);
        for (const char *const *start = allowed; *start && !known; start++)
            known = strncmp(word + strlen(marker), *start, strlen(*start)) == 0;
        if (!known)
            fail_test("%s shows %s", arguments[0], line);
    }
    process_free(&listing);
}

GUEST_TEST(the_library_exports_only_what_loaders_need)
{
    assert_lists_only(
        STRINGS("nm", "--dynamic", "--defined-only", "--portability", LAYER_LIBRARY), "",
        "vkNegotiateLoaderLayerInterfaceVersion ",
        STRINGS("vkGetInstanceProcAddr ", "vkGetDeviceProcAddr ",
                "vkEnumerateInstanceLayerProperties ", "vkEnumerateInstanceExtensionProperties ",
                "vkEnumerateDeviceLayerProperties ", "vkEnumerateDeviceExtensionProperties "));
}

GUEST_TEST(the_library_needs_only_libc)
{
    /* The dynamic linker is part of libc. The others come only with a sanitized build. */
    assert_lists_only(STRINGS("env", "LC_ALL=C", "readelf", "--dynamic", LAYER_LIBRARY),
                      "Shared library: [", "[libc.so",
                      STRINGS("ld-linux", "libasan.", "libubsan.", "libtsan."));
}
