/* Turns an import's rows, each with one time, into samples with a start and an end. */
#include "tools/import/store.h"

#include <math.h>

#define NEVER INT64_MIN

struct column {
    int64_t previous_ns;
    double previous_value;
    int64_t start_ns, end_ns;
    double value; /* that is still to be given out; or NAN */
};

struct row_reader {
    struct samples samples;
    const struct import *import;
    FILE *in;
    uint64_t rows_left;
    bool is_flushed;
    int64_t time_ns;
    struct column columns[MAX_COUNTERS];
    double values[MAX_COUNTERS];
};

static void rewind_rows(struct samples *samples)
{
    struct row_reader *reader = (struct row_reader *)samples;
    reader->rows_left =
        reader->in && fseeko(reader->in, 0, SEEK_SET) == 0 ? reader->import->rows : 0;
    reader->is_flushed = false;
    for (guint c = 0; c < samples->counters->len; c++)
        reader->columns[c] = (struct column){NEVER, NAN, 0, 0, NAN};
}

static void take_value(struct column *column, const struct cadence *cadence, int64_t time_ns,
                       double value)
{
    column->start_ns =
        column->previous_ns == NEVER ? time_ns - cadence->interval_ns : column->previous_ns;
    column->end_ns = time_ns;
    column->value = cadence->looks_forward ? column->previous_value : value;
    column->previous_ns = time_ns;
    column->previous_value = value;
}

static bool read_row(struct row_reader *reader)
{
    const struct import *import = reader->import;
    const struct cadence *cadences = (const struct cadence *)import->cadences->data;
    guint count = import->counters->len;
    if (reader->rows_left && fread(&reader->time_ns, sizeof(int64_t), 1, reader->in) == 1 &&
        fread(reader->values, sizeof(double), count, reader->in) == count) {
        reader->rows_left--;
        reader->time_ns = CLAMP(reader->time_ns, -LATEST_NS, LATEST_NS);
        for (guint c = 0; c < count; c++) {
            double value = isfinite(reader->values[c]) ? reader->values[c] : NAN;
            if (import->rows_are_intervals || !isnan(value))
                take_value(&reader->columns[c], &cadences[c], reader->time_ns, value);
        }
        return true;
    }
    if (reader->is_flushed)
        return false;
    for (guint c = 0; c < count; c++)
        if (reader->columns[c].previous_ns != NEVER)
            take_value(&reader->columns[c], &cadences[c],
                       reader->columns[c].previous_ns + cadences[c].interval_ns, NAN);
    return reader->is_flushed = true;
}

static bool next_sample(struct samples *samples, struct sample *sample)
{
    struct row_reader *reader = (struct row_reader *)samples;
    const struct import *import = reader->import;
    const struct column *first = NULL;
    do {
        for (guint c = 0; c < import->counters->len && !first; c++)
            first = isnan(reader->columns[c].value) ? NULL : &reader->columns[c];
    } while (!first && read_row(reader));
    if (!first)
        return false;
    for (guint c = 0; c < import->counters->len; c++) {
        struct column *column = &reader->columns[c];
        bool belongs = column->start_ns == first->start_ns && column->end_ns == first->end_ns;
        reader->values[c] = belongs ? column->value : NAN;
        if (belongs)
            column->value = NAN;
    }
    *sample = (struct sample){
        import_align(import, first->start_ns), import_align(import, first->end_ns),
        import_align(import, reader->time_ns - import->longest_interval_ns) - 1, reader->values};
    return true;
}

static void free_rows(struct samples *samples)
{
    struct row_reader *reader = (struct row_reader *)samples;
    if (reader->in)
        fclose(reader->in);
    g_free(reader);
}

struct samples *import_samples(const struct import *import)
{
    struct row_reader *reader = g_new0(struct row_reader, 1);
    reader->samples = (struct samples){import->counters,
                                       import_align(import, import->first_ns),
                                       import_align(import, import->last_ns),
                                       rewind_rows,
                                       next_sample,
                                       free_rows};
    reader->import = import;
    reader->in = import_open(import);
    return &reader->samples;
}

struct stage_reader {
    const struct import *import;
    FILE *in;
    uint64_t left; /* in the file */
    size_t next, count;
    struct stage block[2048];
};

struct stage_reader *stage_reader_open(const struct import *import)
{
    struct stage_reader *reader = g_new0(struct stage_reader, 1);
    reader->import = import;
    reader->in = import_open(import);
    if (reader->in &&
        fseeko(reader->in, (off_t)(import->rows * import_row_size(import)), SEEK_SET) == 0)
        reader->left = import->stages;
    return reader;
}

bool stage_reader_next(struct stage_reader *reader, struct stage *stage)
{
    if (reader->next == reader->count) {
        size_t wanted = MIN(reader->left, G_N_ELEMENTS(reader->block));
        reader->next = 0;
        reader->count = wanted ? fread(reader->block, sizeof(*stage), wanted, reader->in) : 0;
        reader->left -= reader->count;
    }
    if (reader->count == 0)
        return false;
    *stage = reader->block[reader->next++];
    stage->start_ns = import_align(reader->import, stage->start_ns);
    stage->end_ns = import_align(reader->import, stage->end_ns);
    return stage->name < reader->import->stage_names->len && stage->start_ns <= stage->end_ns;
}

void stage_reader_close(struct stage_reader *reader)
{
    if (reader->in)
        fclose(reader->in);
    g_free(reader);
}
