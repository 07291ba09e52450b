#include "tools/trial/verify.h"

#include "capture/files.h"
#include "tools/cli.h"
#include "tools/files.h"
#include "tools/trial/picture.h"
#include "tools/trial/proof.h"

#include <inttypes.h>
#include <string.h>

struct verifier {
    const struct trial_launcher *launcher;
    const struct trial_plan *plan;
    const struct capture *trial;
    const char *directory;
    GPtrArray *runs; /* to free */
    struct verification *result;
};

/* `saved` is the output to keep, or NULL. NULL after a complaint. */
static const struct run *run_app(struct verifier *verifier, bool with_fixes,
                                 const struct output_place *saved)
{
    complain("verifying: run %u, %s%s", verifier->runs->len + 1,
             with_fixes ? "with the fixes, poisoned" : "without the fixes",
             saved ? ", for its picture" : "");
    struct cap_trial_mode mode = {.poison = with_fixes, .hash = true};
    if (saved)
        mode = (struct cap_trial_mode){with_fixes, true, true, saved->kind, saved->index};
    struct capture *capture = trial_run(verifier->launcher, with_fixes ? verifier->plan : NULL,
                                        mode, verifier->directory);
    if (!capture)
        return NULL;
    const struct launch_result *ending = verifier->launcher->ending;
    struct run *run = run_new(capture, ending ? ending->status : 0);
    g_ptr_array_add(verifier->runs, run);
    return run;
}

static uint64_t sum(const uint64_t counts[CAP_OUTPUT_KINDS])
{
    return counts[CAP_OUTPUT_PRESENT] + counts[CAP_OUTPUT_READBACK];
}

/* Over the outputs that all three runs have: an app that is stopped by hand or by a clock has more
 * in one run than in another. Returns whether any differ between the last two. */
static bool compare(struct verification *result, const struct run *also, const struct run *a,
                    const struct run *b)
{
    memset(result->compared, 0, sizeof(result->compared));
    struct output_place at;
    for (at.kind = 0; at.kind < CAP_OUTPUT_KINDS; at.kind++)
        for (at.stream = 0; at.stream < a->streams->len; at.stream++)
            for (at.index = 0; output_at(also, at) && output_at(a, at) && output_at(b, at);
                 at.index++) {
                result->compared[at.kind]++;
                if (same_output(output_at(a, at), output_at(b, at)))
                    continue;
                if (sum(result->differing) == 0)
                    result->first = at;
                result->differing[at.kind]++;
            }
    if (sum(result->differing) && a->streams->len > 1) {
        const struct stream *stream = a->streams->pdata[result->first.stream];
        result->stream_name =
            g_strdup_printf("%s (%s)", stream->process.name, cap_api_name(stream->process.api));
    }
    return sum(result->differing) > 0;
}

static char *saved_file(const struct stream *stream)
{
    return g_strdup_printf(CAP_SAVED_OUTPUT_FILE, stream->process.pid,
                           cap_api_name(stream->process.api));
}

/* The pixels that the run saved, for g_free(); or NULL after a complaint. Removes the files. */
static uint8_t *take_pixels(const struct run *run, struct output_place place)
{
    const char *directory = run->capture->directory;
    size_t size, expected = picture_bytes(output_at(run, place));
    g_autofree char *file = saved_file(run->streams->pdata[place.stream]);
    g_autofree char *bytes = read_whole(cap_files_open(directory, file), expected, &size);
    bool is_whole = bytes && size == expected;
    if (!is_whole)
        complain("%s/%s is missing or cut off", directory, file);
    for (guint i = 0; i < run->streams->len; i++) {
        g_autofree char *each = saved_file(run->streams->pdata[i]);
        cap_files_remove(directory, each);
    }
    return is_whole ? (uint8_t *)g_steal_pointer(&bytes) : NULL;
}

/* Returns the path, or NULL after a complaint. */
static char *write_picture(const struct run *run, struct output_place place, const uint8_t *pixels,
                           const char *which)
{
    g_autofree char *path = g_strdup_printf(
        "%s/%s-%s-%" PRIu64 "-%s.png", run->capture->directory, run->capture->run,
        place.kind == CAP_OUTPUT_PRESENT ? "frame" : "read-back", place.index, which);
    return pixels && picture_write_png(path, output_at(run, place), pixels) ? g_steal_pointer(&path)
                                                                            : NULL;
}

static void count_pixels(struct verification *result, const struct output_log *output,
                         const uint8_t *a, const uint8_t *b)
{
    result->pixels = (uint64_t)output->width * output->height;
    result->differing_pixels = 0;
    for (uint64_t at = 0; at < picture_bytes(output); at += output->pixel_bytes)
        result->differing_pixels += memcmp(a + at, b + at, output->pixel_bytes) != 0;
}

static bool conclude(struct verification *result, enum verdict verdict, char *reason)
{
    result->verdict = verdict;
    result->reason = reason;
    return true;
}

/* The two runs for the pictures also show whether the difference comes again. This and verify()
 * return false after a complaint. */
static bool show_difference(struct verifier *verifier, const struct run *plain)
{
    struct verification *result = verifier->result;
    struct output_place at = result->first;
    const struct run *without = run_app(verifier, false, &at);
    g_autofree uint8_t *expected =
        without && output_at(without, at) ? take_pixels(without, at) : NULL;
    if (!without)
        return false;
    if (output_at(without, at) && !same_output(output_at(without, at), output_at(plain, at)))
        return conclude(result, VERDICT_NOT_DETERMINISTIC,
                        g_strdup("it differed in a third run without the fixes"));
    const struct run *with = run_app(verifier, true, &at);
    g_autofree uint8_t *found = with && output_at(with, at) ? take_pixels(with, at) : NULL;
    if (!with)
        return false;
    if (same_output(output_at(with, at), output_at(plain, at)))
        return conclude(result, VERDICT_NOT_DETERMINISTIC,
                        g_strdup("it differed in one run with the fixes, and not in the next"));

    result->without_fixes = write_picture(without, at, expected, "without-fixes");
    result->with_fixes = write_picture(with, at, found, "with-fixes");
    if (expected && found && same_shape(output_at(without, at), output_at(with, at)))
        count_pixels(result, output_at(with, at), expected, found);
    return conclude(result, VERDICT_DIFFERENT, NULL);
}

static bool has_left_out(const struct trial_plan *plan)
{
    for (guint i = 0; i < plan->fixes->len; i++)
        if (!has_no_fix(plan->fixes->pdata[i]))
            return true;
    return false;
}

static bool verify(struct verifier *verifier)
{
    struct verification *result = verifier->result;
    const struct run *plain = run_app(verifier, false, NULL);
    if (!plain)
        return false;
    if (output_count(plain) == 0) {
        char *why = why_unhashed(plain);
        return conclude(result, VERDICT_INCONCLUSIVE,
                        why ? why : g_strdup("the app presents nothing and reads nothing back"));
    }
    const struct run *again = run_app(verifier, false, NULL);
    if (!again)
        return false;
    if (compare(result, plain, plain, again))
        return conclude(result, VERDICT_NOT_DETERMINISTIC, NULL);

    if (verifier->plan->applied == 0)
        return has_left_out(verifier->plan)
                   ? conclude(result, VERDICT_INCONCLUSIVE, g_strdup("every fix was left out"))
                   : conclude(result, VERDICT_NOTHING_TO_VERIFY, NULL);

    const struct run *fixed = run_app(verifier, true, NULL);
    if (!fixed)
        return false;
    const struct evidence evidence = {verifier->trial, plain, again, fixed};
    g_autofree char *why = why_unproven(&evidence, &result->poisoned_fixes);
    if (compare(result, again, plain, fixed))
        return show_difference(verifier, plain);
    enum verdict verdict = why ? VERDICT_INCONCLUSIVE : VERDICT_IDENTICAL;
    return conclude(result, verdict, g_steal_pointer(&why));
}

struct verification *verify_plan(const struct trial_launcher *launcher,
                                 const struct trial_plan *plan, const struct capture *trial)
{
    g_autofree char *folder = g_build_filename(trial->directory, "verify", NULL);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(run_free);
    struct verification *result = g_new0(struct verification, 1);
    result->pixels = result->differing_pixels = CAP_UNKNOWN;
    if (!verify(&(struct verifier){launcher, plan, trial, folder, runs, result}))
        g_clear_pointer(&result, verification_free);
    return result;
}

void verification_free(struct verification *verification)
{
    if (!verification)
        return;
    g_free(verification->reason);
    g_free(verification->stream_name);
    g_free(verification->without_fixes);
    g_free(verification->with_fixes);
    g_free(verification);
}
