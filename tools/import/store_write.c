#include "tools/import/store.h"

#include "capture/files.h"
#include "tools/cli.h"
#include "tools/report/json.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#define NEVER INT64_MIN

#define UNFINISHED "importing"

enum { BLOCK_SIZE = 1 << 16 };

/* Those of imports that were interrupted. A running one holds a lock. */
static void remove_unfinished(int folder, const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int file = g_str_has_prefix(name, "." UNFINISHED) ? cap_files_open_in(folder, name) : -1;
        if (file < 0)
            continue;
        if (lseek(file, 0, SEEK_END) > 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
            unlinkat(folder, name, 0);
        close(file);
    }
}

/* Takes `folder`, which may be -1. */
static int create_in(struct import *import, int folder, const char *path, const char *prefix)
{
    char draft[CAP_DRAFT_NAME_SIZE];
    int file = folder >= 0 ? cap_files_create_draft(folder, prefix, draft) : -1;
    if (file >= 0) {
        import->folder = folder;
        import->path = g_build_filename(path, draft, NULL);
    } else if (folder >= 0) {
        close(folder);
    }
    return file;
}

bool import_begin(struct import *import, const struct capture *capture)
{
    g_autofree char *path = g_build_filename(capture->directory, IMPORT_FOLDER, NULL);
    int folder = imports_open_folder(capture, true);
    if (folder >= 0)
        remove_unfinished(folder, path);
    int file = create_in(import, folder, path, UNFINISHED);
    /* A capture that cannot be written to can still be read with these counters. */
    if (file < 0)
        file = create_in(import, open(g_get_tmp_dir(), O_PATH | O_CLOEXEC), g_get_tmp_dir(),
                         "tilemeter-import");
    import->is_temporary = file >= 0;
    if (file >= 0)
        flock(file, LOCK_EX);
    import->out = file >= 0 ? fdopen(file, "w+b") : NULL;
    if (!import->out)
        complain("cannot import %s: %s", import->source, strerror(errno));
    return import->out != NULL;
}

static bool has_counter(const struct import *import, const char *interned_name)
{
    for (guint c = 0; c < import->counters->len; c++)
        if (g_array_index(import->counters, struct counter, c).name == interned_name)
            return true;
    return false;
}

void import_add_counter(struct import *import, struct counter counter, bool looks_forward)
{
    const char *given = counter.name;
    for (int twin = 2; has_counter(import, counter.name); twin++) {
        g_autofree char *name = g_strdup_printf("%s #%d", given, twin);
        counter.name = counter.known_as = g_intern_string(name);
    }
    g_array_append_val(import->counters, counter);
    g_array_append_vals(import->cadences, &(struct cadence){looks_forward, 0}, 1);
}

void import_add_row(struct import *import, int64_t time_ns, const double *values)
{
    fwrite(&time_ns, sizeof(time_ns), 1, import->out);
    fwrite(values, sizeof(*values), import->counters->len, import->out);
    import->rows++;
}

/* Beside the import, because /tmp is often small. It has no name. */
static void create_stages_file(struct import *import)
{
    char draft[CAP_DRAFT_NAME_SIZE];
    int file = cap_files_create_draft(import->folder, "stages", draft);
    import->stages_out = file >= 0 ? fdopen(file, "w+b") : NULL;
    import->stages_error = import->stages_out ? 0 : errno;
    if (file >= 0)
        unlinkat(import->folder, draft, 0);
}

void import_add_stage(struct import *import, const struct stage *stage)
{
    if (import->stages++ == 0)
        create_stages_file(import);
    if (import->stages_out)
        fwrite(stage, sizeof(*stage), 1, import->stages_out);
}

static bool append_stages(struct import *import)
{
    FILE *stages = import->stages_out;
    errno = import->stages_error;
    if (!stages)
        return import->stages == 0;
    if (fflush(stages) != 0 || ferror(stages) || fseeko(stages, 0, SEEK_SET) != 0)
        return false;
    char block[BLOCK_SIZE];
    for (size_t size; (size = fread(block, 1, sizeof(block), stages));)
        fwrite(block, 1, size, import->out);
    bool is_read = !ferror(stages);
    g_clear_pointer(&import->stages_out, fclose);
    return is_read;
}

/* Each record starts with its time. Also widens the import's range of times. */
static bool sort_records(struct import *import, uint64_t offset, uint64_t count, size_t size)
{
    int64_t block[BLOCK_SIZE / sizeof(int64_t)], latest = NEVER;
    bool is_sorted = true;
    if (fseeko(import->out, (off_t)offset, SEEK_SET) != 0)
        return false;
    for (uint64_t left = count; left;) {
        size_t read = fread(block, size, MIN(left, sizeof(block) / size), import->out);
        if (read == 0)
            return false;
        left -= read;
        for (size_t i = 0; i < read; i++) {
            int64_t time_ns = block[i * (size / sizeof(*block))];
            is_sorted &= time_ns >= latest;
            latest = time_ns;
            import->first_ns = MIN(import->first_ns, latest);
            import->last_ns = MAX(import->last_ns, latest);
        }
    }
    if (is_sorted)
        return true;
    size_t mapped = offset + count * size;
    char *file = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(import->out), 0);
    if (file == MAP_FAILED)
        return false;
    qsort(file + offset, count, size, compare_times);
    return munmap(file, mapped) == 0;
}

static void note_row(struct import *import, int64_t time_ns, const double *values,
                     int64_t *previous)
{
    bool repeats = false;
    for (guint c = 0; c < import->counters->len; c++) {
        struct cadence *cadence = &g_array_index(import->cadences, struct cadence, c);
        if (!import->rows_are_intervals && isnan(values[c]))
            continue;
        int64_t interval_ns = previous[c] == NEVER ? 0 : time_ns - previous[c];
        repeats |= previous[c] == time_ns && fabs(values[c]) > 0;
        if (cadence->interval_ns == 0)
            cadence->interval_ns = interval_ns;
        import->longest_interval_ns = MAX(import->longest_interval_ns, interval_ns);
        previous[c] = time_ns;
    }
    if (repeats && import->repeats++ == 0)
        import->repeated_ns = time_ns;
}

static bool measure_intervals(struct import *import)
{
    int64_t time_ns, previous[MAX_COUNTERS];
    double values[MAX_COUNTERS];
    guint count = import->counters->len;
    for (guint c = 0; c < count; c++)
        previous[c] = NEVER;
    /* A stream of its own, whose buffer holds nothing from before the sort. */
    FILE *in = import_open(import);
    uint64_t row = 0;
    for (; in && row < import->rows && fread(&time_ns, sizeof(time_ns), 1, in) == 1 &&
           fread(values, sizeof(*values), count, in) == count;
         row++)
        note_row(import, time_ns, values, previous);
    if (in)
        fclose(in);
    return row == import->rows;
}

bool import_end(struct import *import)
{
    size_t row_size = import_row_size(import);
    import->first_ns = INT64_MAX;
    import->last_ns = NEVER;
    if (append_stages(import) && fflush(import->out) == 0 && !ferror(import->out) &&
        sort_records(import, 0, import->rows, row_size) &&
        sort_records(import, import->rows * row_size, import->stages, sizeof(struct stage)) &&
        measure_intervals(import))
        return true;
    complain("cannot write %s: %s", import->path, strerror(errno));
    return false;
}

static json_t *describe(const struct import *import)
{
    json_t *counters = json_array();
    for (guint c = 0; c < import->counters->len; c++) {
        const struct counter *counter = &g_array_index(import->counters, struct counter, c);
        const struct cadence *cadence = &g_array_index(import->cadences, struct cadence, c);
        json_array_append_new(
            counters,
            json_pack("{so so so so sf si sb sI}", "name", json_text(counter->name), "unit",
                      json_text(counter->unit), "description", json_text(counter->description),
                      "known_as", json_text(counter->known_as), "known_scale", counter->known_scale,
                      "kind", counter->kind, "looks_forward", cadence->looks_forward, "interval_ns",
                      (json_int_t)cadence->interval_ns));
    }
    return json_pack(
        "{so sI sI sI sb sI sI sf sI sI sI so so}", "source", json_text(import->source),
        "imported_us", (json_int_t)import->imported_us, "rows", (json_int_t)import->rows, "stages",
        (json_int_t)import->stages, "rows_are_intervals", import->rows_are_intervals, "offset_ns",
        (json_int_t)import->alignment.offset_ns, "origin_ns",
        (json_int_t)import->alignment.origin_ns, "drift", import->alignment.drift, "first_ns",
        (json_int_t)import->first_ns, "last_ns", (json_int_t)import->last_ns, "longest_interval_ns",
        (json_int_t)import->longest_interval_ns, "counters", counters, "stage_names",
        json_texts(import->stage_names));
}

bool import_keep(struct import *import, const struct capture *capture)
{
    import->imported_us = g_get_real_time();
    json_t *description = describe(import);
    char *text = json_dumps(description, JSON_COMPACT);
    json_decref(description);
    const uint64_t tail[] = {text ? strlen(text) : 0, IMPORT_MAGIC};
    g_autofree char *path = import_kept_path(capture, import->source);
    int folder = imports_open_folder(capture, false);
    bool is_kept =
        folder >= 0 && text && fseeko(import->out, 0, SEEK_END) == 0 &&
        fputs(text, import->out) >= 0 && fwrite(tail, sizeof(tail), 1, import->out) == 1 &&
        fflush(import->out) == 0 &&
        renameat(import->folder, import_name(import), folder, strrchr(path, '/') + 1) == 0;
    if (is_kept) {
        g_free(import->path);
        import->path = g_steal_pointer(&path);
        import->is_temporary = false;
        dup3(folder, import->folder, O_CLOEXEC);
    } else {
        complain("later reports will lack these counters: cannot write %s: %s", path,
                 cap_files_why(errno));
    }
    if (folder >= 0)
        close(folder);
    free(text);
    return is_kept;
}
