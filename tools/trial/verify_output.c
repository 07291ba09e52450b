#include "tools/report/json.h"
#include "tools/report/text.h"
#include "tools/trial/verify.h"

#include <inttypes.h>

/* Such as "60 frames and 1 read-back". */
static char *outputs_in_words(const uint64_t counts[CAP_OUTPUT_KINDS])
{
    uint64_t frames = counts[CAP_OUTPUT_PRESENT], reads = counts[CAP_OUTPUT_READBACK];
    g_autofree char *first = text_count(frames, "frame", "frames"),
                    *second = text_count(reads, "read-back", "read-backs");
    return g_strconcat(frames || !reads ? first : "", frames && reads ? " and " : "",
                       reads ? second : "", NULL);
}

static const char *kind_name(enum cap_trial_output kind)
{
    return kind == CAP_OUTPUT_PRESENT ? "frame" : "read-back";
}

static char *first_in_words(const struct verification *verification)
{
    const char *stream = verification->stream_name;
    return g_strdup_printf("%s %" PRIu64 "%s%s", kind_name(verification->first.kind),
                           verification->first.index, stream ? " of " : "", stream ? stream : "");
}

static void print_pictures(const struct verification *verification, FILE *out)
{
    if (verification->pixels != CAP_UNKNOWN)
        fprintf(out, "  %" PRIu64 " of its %" PRIu64 " pixels differ.\n",
                verification->differing_pixels, verification->pixels);
    if (verification->without_fixes)
        text_print_line(out, "  Without the fixes: %s", verification->without_fixes);
    if (verification->with_fixes)
        text_print_line(out, "  With the fixes:    %s", verification->with_fixes);
    fputs("A finding is wrong for what the app did in this run. --only narrows down which.\n", out);
}

void verification_print(const struct verification *verification, FILE *out)
{
    g_autofree char *compared = outputs_in_words(verification->compared),
                    *differing = outputs_in_words(verification->differing),
                    *fixes = text_count(verification->poisoned_fixes, "fix", "fixes"),
                    *first = first_in_words(verification);
    switch (verification->verdict) {
    case VERDICT_IDENTICAL:
        fprintf(out, "Verified: identical in %s, with %s applied and poisoned.\n", compared, fixes);
        break;
    case VERDICT_DIFFERENT:
        text_print_line(out, "DIFFERENT with the fixes in %s, of %s; first in %s.", differing,
                        compared, first);
        print_pictures(verification, out);
        break;
    case VERDICT_NOT_DETERMINISTIC:
        if (verification->reason)
            text_print_line(out, "NOT VERIFIED: the app is not deterministic in %s: %s.", first,
                            verification->reason);
        else
            text_print_line(out,
                            "NOT VERIFIED: the app is not deterministic. Two runs without the "
                            "fixes differ in %s, of %s; first in %s.",
                            differing, compared, first);
        fputs("Give it a fixed time step, seed and input; or watch it with --poison.\n", out);
        break;
    case VERDICT_NOTHING_TO_VERIFY:
        fprintf(out,
                "Nothing to verify: there is no fix. Two runs of the app are the same in %s.\n",
                compared);
        break;
    case VERDICT_INCONCLUSIVE:
        text_print_line(out, "NOT VERIFIED: %s.", verification->reason);
        if (verification->compared[CAP_OUTPUT_PRESENT] ||
            verification->compared[CAP_OUTPUT_READBACK])
            fprintf(out, "What could be compared is the same: %s.\n", compared);
        break;
    }
}

static json_t *difference_json(const struct verification *verification)
{
    const uint64_t *differing = verification->differing;
    bool counted = verification->pixels != CAP_UNKNOWN;
    if (!differing[CAP_OUTPUT_PRESENT] && !differing[CAP_OUTPUT_READBACK])
        return json_null();
    return json_pack(
        "{ss so so so so so so}", "kind", kind_name(verification->first.kind), "index",
        json_figure(verification->first.index, true), "stream",
        json_text(verification->stream_name), "pixels", json_figure(verification->pixels, counted),
        "differing_pixels", json_figure(verification->differing_pixels, counted), "without_fixes",
        json_text(verification->without_fixes), "with_fixes", json_text(verification->with_fixes));
}

json_t *verification_json(const struct verification *verification)
{
    static const char *const verdicts[] = {"identical", "different", "not_deterministic",
                                           "inconclusive", "nothing_to_verify"};
    if (!verification)
        return json_null();
    return json_pack(
        "{ss so so so so so si so}", "verdict", verdicts[verification->verdict], "reason",
        json_text(verification->reason), "frames",
        json_figure(verification->compared[CAP_OUTPUT_PRESENT], true), "read_backs",
        json_figure(verification->compared[CAP_OUTPUT_READBACK], true), "differing_frames",
        json_figure(verification->differing[CAP_OUTPUT_PRESENT], true), "differing_read_backs",
        json_figure(verification->differing[CAP_OUTPUT_READBACK], true), "poisoned_fixes",
        (int)verification->poisoned_fixes, "first_difference", difference_json(verification));
}
