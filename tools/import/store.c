#include "tools/import/store.h"

#include "capture/files.h"
#include "tools/cli.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_DESCRIPTION = 16 << 20 };

struct import *import_new(const char *source)
{
    struct import *import = g_new0(struct import, 1);
    import->folder = -1;
    import->source = g_intern_string(source);
    import->counters = g_array_new(FALSE, FALSE, sizeof(struct counter));
    import->cadences = g_array_new(FALSE, FALSE, sizeof(struct cadence));
    import->stage_names = g_ptr_array_new_with_free_func(g_free);
    return import;
}

void import_free(void *object)
{
    struct import *import = object;
    if (import->out)
        fclose(import->out);
    if (import->stages_out)
        fclose(import->stages_out);
    if (import->is_temporary)
        unlinkat(import->folder, import_name(import), 0);
    if (import->folder >= 0)
        close(import->folder);
    g_array_unref(import->counters);
    g_array_unref(import->cadences);
    g_ptr_array_unref(import->stage_names);
    g_free(import->path);
    g_free(import);
}

int imports_open_folder(const struct capture *capture, bool create)
{
    const char *name;
    return cap_files_open_folder(capture->directory, IMPORT_FOLDER "/", create, &name);
}

const char *import_name(const struct import *import)
{
    return strrchr(import->path, '/') + 1;
}

FILE *import_open(const struct import *import)
{
    int file = cap_files_open_in(import->folder, import_name(import));
    return file >= 0 ? fdopen(file, "rb") : NULL;
}

/* A run's ID comes from a file, so it could hold anything. */
static char *name_prefix(const struct capture *capture)
{
    return g_strdelimit(g_strconcat(capture->run, ".", NULL), G_DIR_SEPARATOR_S, '_');
}

char *import_kept_path(const struct capture *capture, const char *source)
{
    g_autofree char *prefix = name_prefix(capture);
    g_autofree char *name = g_strconcat(prefix, source, IMPORT_SUFFIX, NULL);
    return g_build_filename(capture->directory, IMPORT_FOLDER, name, NULL);
}

size_t import_row_size(const struct import *import)
{
    return sizeof(int64_t) + import->counters->len * sizeof(double);
}

int64_t import_align(const struct import *import, int64_t time_ns)
{
    const struct alignment *alignment = &import->alignment;
    time_ns = CLAMP(time_ns, -LATEST_NS, LATEST_NS);
    time_ns +=
        alignment->offset_ns + llround(alignment->drift * (double)(time_ns - alignment->origin_ns));
    return CLAMP(time_ns, -LATEST_NS, LATEST_NS);
}

static bool is_time(json_int_t ns)
{
    return ns >= -2 * LATEST_NS + 1 && ns <= 2 * LATEST_NS - 1;
}

static bool read_counter(struct import *import, json_t *object)
{
    const char *name, *unit, *description, *known_as;
    int kind, looks_forward;
    double known_scale;
    json_int_t interval_ns;
    if (json_unpack(object, "{ss ss ss ss sF si sb sI}", "name", &name, "unit", &unit,
                    "description", &description, "known_as", &known_as, "known_scale", &known_scale,
                    "kind", &kind, "looks_forward", &looks_forward, "interval_ns",
                    &interval_ns) != 0 ||
        kind < 0 || kind >= COUNTER_KINDS || interval_ns < 0 || !is_time(interval_ns))
        return false;
    struct counter counter = counter_of(name, unit, description, import->source, kind);
    counter.known_as = g_intern_string(known_as);
    counter.known_scale = known_scale;
    g_array_append_val(import->counters, counter);
    g_array_append_vals(import->cadences, &(struct cadence){looks_forward, interval_ns}, 1);
    return true;
}

static bool read_description(struct import *import, json_t *document, uint64_t records_size)
{
    const char *source;
    json_int_t imported_us, rows, stages, offset, origin, first, last, longest;
    int rows_are_intervals;
    double drift;
    json_t *counters, *names, *each;
    size_t index;
    if (json_unpack(document, "{ss sI sI sI sb sI sI sF sI sI sI so so}", "source", &source,
                    "imported_us", &imported_us, "rows", &rows, "stages", &stages,
                    "rows_are_intervals", &rows_are_intervals, "offset_ns", &offset, "origin_ns",
                    &origin, "drift", &drift, "first_ns", &first, "last_ns", &last,
                    "longest_interval_ns", &longest, "counters", &counters, "stage_names",
                    &names) != 0 ||
        json_array_size(counters) > MAX_COUNTERS || json_array_size(names) > MAX_STAGE_NAMES ||
        !is_time(offset) || !is_time(origin) || !is_time(longest) || fabs(drift) > 0.01 ||
        (uint64_t)rows > records_size || (uint64_t)stages > records_size)
        return false;
    import->source = g_intern_string(source);
    import->imported_us = imported_us;
    import->rows = (uint64_t)rows;
    import->stages = (uint64_t)stages;
    import->rows_are_intervals = rows_are_intervals;
    import->alignment = (struct alignment){offset, origin, drift};
    import->first_ns = first;
    import->last_ns = last;
    import->longest_interval_ns = longest;
    json_array_foreach (counters, index, each)
        if (!read_counter(import, each))
            return false;
    json_array_foreach (names, index, each)
        g_ptr_array_add(import->stage_names,
                        g_strdup(json_is_string(each) ? json_string_value(each) : "?"));
    return import->rows * import_row_size(import) + import->stages * sizeof(struct stage) ==
           records_size;
}

static bool read_import(struct import *import, FILE *in)
{
    uint64_t tail[2];
    if (fseeko(in, -(off_t)sizeof(tail), SEEK_END) != 0 || fread(tail, sizeof(tail), 1, in) != 1 ||
        tail[1] != IMPORT_MAGIC || tail[0] > LARGEST_DESCRIPTION ||
        fseeko(in, -(off_t)(sizeof(tail) + tail[0]), SEEK_END) != 0)
        return false;
    uint64_t records_size = (uint64_t)ftello(in);
    json_t *document = json_loadf(in, JSON_DISABLE_EOF_CHECK, NULL);
    bool is_sound = document && read_description(import, document, records_size);
    json_decref(document);
    return is_sound;
}

static int compare_ages(const void *left, const void *right)
{
    return compare_times(&(*(struct import *const *)right)->imported_us,
                         &(*(struct import *const *)left)->imported_us);
}

GPtrArray *imports_of(const struct capture *capture)
{
    GPtrArray *imports = g_ptr_array_new_with_free_func(import_free);
    g_autofree char *folder = g_build_filename(capture->directory, IMPORT_FOLDER, NULL);
    g_autofree char *prefix = name_prefix(capture);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, prefix) || !g_str_has_suffix(name, IMPORT_SUFFIX))
            continue;
        struct import *import = import_new(name);
        import->path = g_build_filename(folder, name, NULL);
        import->folder = imports_open_folder(capture, false);
        FILE *in = import_open(import);
        if (in && read_import(import, in)) {
            g_ptr_array_add(imports, import);
        } else {
            complain("%s is damaged or unreadable; import its file again, or delete it",
                     import->path);
            import_free(import);
        }
        if (in)
            fclose(in);
    }
    g_ptr_array_sort(imports, compare_ages);
    return imports;
}
