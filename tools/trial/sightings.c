#include "tools/trial/sightings.h"

#include "tools/analysis/pass_ids.h"
#include "tools/findings/shader_access.h"
#include "tools/progress.h"

enum { SAMPLED_EXECUTIONS = 1 << 16 };

struct sample {
    struct cap_outline outline;
    const struct pass *pass;
};

struct surveyed_program {
    uint64_t hash;
    GPtrArray *shaders;
};

struct survey {
    struct sightings *sightings;
    const struct stream *stream;
    struct shader_catalog *catalog;
    GArray *samples, *programs;
    const struct pass *last_pass;

    struct known_ids ids;
    struct frame_splitter splitter;
    uint64_t frame;
};

static void free_pass_sightings(void *object)
{
    struct pass_sightings *seen = object;
    for (int context = 0; context < CAP_CONTEXTS; context++)
        g_ptr_array_unref(seen->in_context[context]);
    g_free(seen);
}

static struct pass_sightings *sightings_of(struct sightings *sightings, const struct pass *pass)
{
    struct pass_sightings *seen = g_hash_table_lookup(sightings->by_pass, pass);
    if (!seen) {
        seen = g_new0(struct pass_sightings, 1);
        for (int context = 0; context < CAP_CONTEXTS; context++)
            seen->in_context[context] = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(sightings->by_pass, (void *)pass, seen);
    }
    return seen;
}

static guint hash_sighting(const void *object)
{
    const struct sighting *sighting = object;
    return (guint)sighting->signature ^ g_direct_hash(sighting->pass);
}

static gboolean same_sighting(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return a->signature == b->signature && a->pass == b->pass;
}

static struct sighting *add_sighting(struct sightings *sightings, struct sample sample, int context,
                                     uint64_t signature)
{
    struct sighting wanted = {signature, sample.pass, .serial = sample.outline.serial};
    struct sighting *sighting = g_hash_table_lookup(sightings->all, &wanted);
    if (!sighting) {
        sighting = g_new(struct sighting, 1);
        *sighting = wanted;
        sighting->next = g_hash_table_lookup(sightings->by_signature, &signature);
        g_hash_table_replace(sightings->by_signature, &sighting->signature, sighting);
        g_hash_table_add(sightings->all, sighting);
        g_ptr_array_add(sightings_of(sightings, sample.pass)->in_context[context], sighting);
    }
    sighting->executions++;
    return sighting;
}

static void on_program(void *context, const struct cap_shader *shaders, uint32_t count)
{
    struct survey *survey = context;
    struct surveyed_program program = {cap_program_hash(shaders, count),
                                       g_ptr_array_sized_new(count)};
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(program.shaders, shader_catalog_get(survey->catalog, &shaders[i]));
    g_array_append_val(survey->programs, program);
}

static void clear_program(void *program)
{
    g_ptr_array_unref(((struct surveyed_program *)program)->shaders);
}

/* The interposers see what is bound; only the tool can see what the shaders declare. */
static void note_unread(struct survey *survey, struct cap_definition *accesses)
{
    if (!accesses || accesses->derived)
        return;
    accesses->derived = g_malloc(1); /* marks it as seen */
    for (uint32_t i = 0; i < accesses->accesses.count; i++) {
        const struct cap_access *access = &accesses->accesses.items[i];
        if (!access->program || access->kind > CAP_ACCESS_STORAGE)
            continue;
        const struct surveyed_program *program =
            &g_array_index(survey->programs, struct surveyed_program, access->program - 1);
        uint64_t binding = cap_trial_binding(program->hash, access->set, access->binding);
        if (g_hash_table_contains(survey->sightings->unread, &binding) ||
            shaders_may_read(program->shaders, access))
            continue;
        uint64_t *kept = g_new(uint64_t, 1);
        *kept = binding;
        g_hash_table_add(survey->sightings->unread, kept);
    }
}

static void on_execution(void *context, const struct cap_execution *execution)
{
    struct survey *survey = context;
    const struct cap_target *target = &execution->target->target;
    frame_splitter_pass(&survey->splitter, target->key);
    note_unread(survey, execution->accesses);
    struct sample sample = {
        cap_trial_outline(survey->stream->process.api, target, execution->serial),
        survey->last_pass = known_ids_next(&survey->ids, execution, survey->frame)};
    if (!sample.pass)
        return;

    add_sighting(survey->sightings, sample, CAP_CONTEXT_SEGMENT, sample.outline.shape);
    struct sighting *by_key = add_sighting(survey->sightings, sample, CAP_CONTEXT_KEY,
                                           cap_trial_key_signature(sample.outline));
    if (survey->samples->len < SAMPLED_EXECUTIONS) {
        by_key->is_sampled = true;
        g_array_append_val(survey->samples, sample);
    }
}

static void on_segment(void *context, uint32_t serial)
{
    struct survey *survey = context;
    (void)serial;
    if (survey->last_pass)
        sightings_of(survey->sightings, survey->last_pass)->has_segments = true;
}

static void on_submit_end(void *context)
{
    struct survey *survey = context;
    survey->frame += frame_splitter_submit(&survey->splitter);
}

static void on_frame(void *context, enum cap_frame_cause cause, uint64_t host_ns)
{
    struct survey *survey = context;
    (void)cause, (void)host_ns;
    survey->frame += !survey->splitter.rule.inferred;
}

static int compare_serials(const void *left, const void *right)
{
    uint32_t a = ((const struct sample *)left)->outline.serial,
             b = ((const struct sample *)right)->outline.serial;
    return (a > b) - (a < b);
}

/* Serials give the order in which the passes were recorded. */
static void replay_recording(struct survey *survey)
{
    struct cap_history history = {0};
    uint64_t signatures[CAP_CONTEXTS] = {0};
    g_array_sort(survey->samples, compare_serials);
    for (guint i = 0; i < survey->samples->len; i++) {
        const struct sample *sample = &g_array_index(survey->samples, struct sample, i);
        if (i == 0 || sample->outline.serial != sample[-1].outline.serial)
            cap_trial_sign(&history, sample->outline, signatures);
        for (int context = CAP_CONTEXT_KEY + 1; context < CAP_CONTEXTS; context++)
            add_sighting(survey->sightings, *sample, context, signatures[context]);
    }
}

static void read_stream(struct survey *survey, struct cap_reader *reader)
{
    static const struct cap_visitor visitor = {.program = on_program,
                                               .execution = on_execution,
                                               .segment = on_segment,
                                               .submit_end = on_submit_end,
                                               .frame = on_frame};
    struct progress progress = progress_start("Planning", cap_reader_size(reader));
    while (cap_reader_step(reader, &visitor, survey))
        progress_tick(&progress, cap_reader_offset(reader));
    progress_clear(&progress);
}

static void survey_stream(struct sightings *sightings, const struct stream *stream,
                          struct shader_catalog *catalog)
{
    char problem[CAP_PROBLEM_SIZE];
    struct cap_reader *reader = cap_reader_open(stream->path, problem);
    if (!reader)
        return;
    struct survey survey = {
        .sightings = sightings,
        .stream = stream,
        .catalog = catalog,
        .samples = g_array_new(FALSE, FALSE, sizeof(struct sample)),
        .programs = g_array_new(FALSE, FALSE, sizeof(struct surveyed_program)),
        .splitter.rule = stream->frame_rule,
        .frame = stream->process.first_frame,
    };
    g_array_set_clear_func(survey.programs, clear_program);
    known_ids_init(&survey.ids, stream);
    read_stream(&survey, reader);
    replay_recording(&survey);

    known_ids_finish(&survey.ids);
    g_array_unref(survey.programs);
    g_array_unref(survey.samples);
    cap_reader_close(reader);
}

void sightings_init(struct sightings *sightings, struct capture *capture)
{
    *sightings = (struct sightings){
        .all = g_hash_table_new(hash_sighting, same_sighting),
        .by_signature = g_hash_table_new(g_int64_hash, g_int64_equal),
        .by_pass = g_hash_table_new_full(NULL, NULL, NULL, free_pass_sightings),
        .unread = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    for (guint i = 0; i < capture->streams->len; i++)
        survey_stream(sightings, capture->streams->pdata[i], &capture->catalog);
}

void sightings_finish(struct sightings *sightings)
{
    g_hash_table_unref(sightings->all);
    g_hash_table_unref(sightings->by_signature);
    g_hash_table_unref(sightings->by_pass);
    g_hash_table_unref(sightings->unread);
}
