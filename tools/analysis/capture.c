#include "tools/analysis/capture.h"

#include "tools/cli.h"
#include "tools/counters/derived.h"
#include "tools/counters/sampled.h"
#include "tools/findings/rules.h"
#include "tools/shaders/store.h"

#include <string.h>
#include <sys/stat.h>

struct file {
    char *path;
    struct cap_process process;
};

static void clear_file(void *file)
{
    g_free(((struct file *)file)->path);
}

static int compare_starts(const void *left, const void *right)
{
    const struct file *a = left, *b = right;
    if (a->process.started_ns != b->process.started_ns)
        return a->process.started_ns < b->process.started_ns ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void note_unreadable(struct capture *capture, const char *path, const char *problem)
{
    g_ptr_array_add(capture->unreadable, g_strdup_printf("%s: %s", path, problem));
    complain("%s: %s", path, problem);
}

/* Archivers leave hidden companions, such as "._name.tmc", beside real files. */
static bool is_capture_name(const char *name)
{
    return name[0] != '.' && g_str_has_suffix(name, CAP_FILE_SUFFIX);
}

/* Oldest first. */
static GArray *list_files(struct capture *capture, GDir *directory)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct file));
    g_array_set_clear_func(files, clear_file);
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (!is_capture_name(name))
            continue;
        g_autofree char *path = g_build_filename(capture->directory, name, NULL);
        char problem[CAP_PROBLEM_SIZE];
        struct cap_reader *reader = cap_reader_open(path, problem);
        if (reader) {
            struct file file = {g_steal_pointer(&path), *cap_reader_process(reader)};
            g_array_append_val(files, file);
            cap_reader_close(reader);
        } else {
            note_unreadable(capture, path, problem);
        }
    }
    g_array_sort(files, compare_starts);
    return files;
}

static void list_runs(const GArray *files, GPtrArray *runs)
{
    for (guint i = 0; i < files->len; i++) {
        const char *run = g_array_index(files, struct file, i).process.run;
        if (!g_ptr_array_find_with_equal_func(runs, run, g_str_equal, NULL))
            g_ptr_array_insert(runs, 0, g_strdup(run));
    }
}

GPtrArray *capture_runs(const char *directory)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unreadable = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    struct capture capture = {.directory = directory, .unreadable = unreadable};
    g_autoptr(GArray) files = listing ? list_files(&capture, listing) : NULL;
    if (files)
        list_runs(files, runs);
    return runs;
}

/* Leaves `capture->run` NULL if `wanted` is not there. */
static void choose_run(struct capture *capture, const GArray *files, const char *wanted)
{
    GPtrArray *runs = capture->other_runs;
    list_runs(files, runs);
    guint index = 0;
    if (runs->len &&
        (!wanted || g_ptr_array_find_with_equal_func(runs, wanted, g_str_equal, &index)))
        capture->run = g_ptr_array_steal_index(runs, index);
}

enum depth { PASSES, PASSES_AND_READS, EVERYTHING };

static void load_streams(struct capture *capture, const GArray *files,
                         const uint64_t *loading_frames, enum depth depth)
{
    guint with_passes = 0;
    for (guint i = 0; i < files->len; i++) {
        const struct file *file = &g_array_index(files, struct file, i);
        if (strcmp(file->process.run, capture->run) != 0)
            continue;
        char problem[CAP_PROBLEM_SIZE];
        struct timeline *timeline = loading_frames ? timeline_new(*loading_frames) : NULL;
        struct stream_request request = {capture->only_frame, timeline, depth == PASSES};
        struct stream *stream = stream_load(file->path, request, &capture->catalog, problem);
        if (stream) {
            g_ptr_array_insert(capture->streams, stream->passes->len ? (int)with_passes++ : -1,
                               stream);
        } else {
            timeline_free(timeline);
            note_unreadable(capture, file->path, problem);
        }
    }
}

/* A sample counts the whole GPU, so it needs all streams; and rules read the counters. */
static void judge_streams(const struct capture *capture)
{
    attribute_samples(capture, NULL, NULL);
    for (guint i = 0; i < capture->streams->len; i++) {
        derive_counters(capture->streams->pdata[i]);
        find_all(capture->streams->pdata[i]);
    }
}

/* Without `loading_frames`, the streams get no timelines. */
static struct capture *load(const char *directory, const char *run, uint64_t only_frame,
                            const uint64_t *loading_frames, enum depth depth)
{
    bool ignores_code = depth != EVERYTHING;
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(directory, 0, &error);
    if (!listing) {
        complain("%s", error->message);
        return NULL;
    }
    struct capture *capture = g_new0(struct capture, 1);
    capture->directory = directory;
    capture->only_frame = only_frame;
    capture->other_runs = g_ptr_array_new_with_free_func(g_free);
    capture->unreadable = g_ptr_array_new_with_free_func(g_free);
    capture->streams = g_ptr_array_new_with_free_func(stream_free);
    shader_catalog_init(&capture->catalog, directory);
    capture->catalog.ignores_code = ignores_code;

    g_autoptr(GArray) files = list_files(capture, listing);
    choose_run(capture, files, run);
    if (capture->run && !ignores_code)
        capture->catalog.statistics = store_load(directory, capture->run, NULL);
    if (capture->run)
        load_streams(capture, files, loading_frames, depth);
    if (capture->streams->len && !ignores_code)
        judge_streams(capture);
    capture->catalog.ignores_code = false;
    if (capture->streams->len)
        return capture;

    if (capture->other_runs->len && !capture->run)
        complain("%s has no run '%s'; its newest is %s", directory, run,
                 (char *)capture->other_runs->pdata[0]);
    else if (capture->unreadable->len == 0)
        complain("%s holds no capture (*" CAP_FILE_SUFFIX ") files", directory);
    capture_free(capture);
    return NULL;
}

struct capture *capture_load(const char *directory, const char *run, uint64_t only_frame)
{
    return load(directory, run, only_frame, NULL, EVERYTHING);
}

struct capture *capture_load_work(const char *directory, const char *run)
{
    return load(directory, run, CAP_UNKNOWN, NULL, PASSES_AND_READS);
}

struct capture *capture_load_passes(const char *directory, const char *run)
{
    return load(directory, run, CAP_UNKNOWN, NULL, PASSES);
}

struct capture *capture_load_timelines(const char *directory, const char *run, uint64_t only_frame,
                                       uint64_t loading_frames)
{
    return load(directory, run, only_frame, &loading_frames, EVERYTHING);
}

void capture_free(struct capture *capture)
{
    g_ptr_array_unref(capture->streams);
    g_ptr_array_unref(capture->unreadable);
    g_ptr_array_unref(capture->other_runs);
    statistics_free(capture->catalog.statistics);
    shader_catalog_finish(&capture->catalog);
    g_free(capture->run);
    g_free(capture);
}

struct cap_time capture_timed_range(const struct capture *capture)
{
    struct cap_time range = {0};
    for (guint i = 0; i < capture->streams->len; i++) {
        struct cap_time timed = ((const struct stream *)capture->streams->pdata[i])->timed;
        if (timed.end_ns)
            widen_time(&range, timed);
    }
    return range;
}

bool stream_runs_on_vulkan(const struct stream *stream)
{
    return stream->process.api != CAP_API_VULKAN &&
           (strstr(stream->device, "zink") || strstr(stream->device, "Vulkan"));
}

void capture_complain_of_notes(const struct capture *capture)
{
    for (guint s = 0; s < capture->streams->len; s++) {
        const struct stream *stream = capture->streams->pdata[s];
        for (guint i = 0; i < stream->notes->len; i++)
            complain("%s (pid %u): %s", stream->process.name, stream->process.pid,
                     (char *)stream->notes->pdata[i]);
    }
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *capture_run_files(const char *directory, const char *run)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    g_autofree char *prefix = g_strconcat(run, ".", NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (is_capture_name(name) && g_str_has_prefix(name, prefix))
            g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

bool capture_has_run(const char *directory, const char *run)
{
    g_autoptr(GPtrArray) paths = capture_run_files(directory, run);
    return paths->len > 0;
}

bool capture_is_same_run(const struct capture *a, const struct capture *b)
{
    struct stat first, second;
    return g_str_equal(a->run, b->run) && stat(a->directory, &first) == 0 &&
           stat(b->directory, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
