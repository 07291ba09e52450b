/* The rules that read counters, whichever source they came from. */
#include "tools/counters/counter.h"
#include "tools/findings/rules.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <math.h>

enum {
    HIGH_STALL_PERCENT = 10,
    FEW_VISIBLE_PERCENT = 30, /* half face away in any 3D scene */
    MANY_PRIMITIVES = 1000,
    MANY_TOO_SMALL_PERCENT = 20,
    MANY_LATE_TESTS_PERCENT = 20,
    MANY_LATE_KILLS_PERCENT = 5,
    BOUND_PERCENT = 70,
    ESTIMATE_MARGIN = 4, /* vertex outputs are padded, and a tiler adds lists of its own */
};

/* NAN, which fails every comparison, if the pass lacks it. */
static double measured(const struct judge *judge, const char *name)
{
    const struct counter_figure *figure = figure_of(judge->stream, judge->pass, name);
    return figure ? figure->amount : NAN;
}

/* Says how `counter` was measured, and names the shaders. Takes `evidence`. The findings of a rule
 * stand in order of `percent` times the pass's time. */
static void add_measured_finding(const struct judge *judge, const char *counter, double percent,
                                 GString *evidence, const char *fix)
{
    const struct counter_figure *figure = figure_of(judge->stream, judge->pass, counter);
    g_autofree char *shaders = pass_shader_names(judge->pass);
    if (*shaders)
        g_string_append_printf(evidence, " Shaders: %s.", g_strchomp(shaders));
    g_string_append_printf(evidence, " Method: %s%s.", method_name(figure->method),
                           figure->is_unresolved ? "; the cause may be a pass that runs with it"
                                                 : "");
    struct finding *finding = add_finding(judge, g_string_free(evidence, FALSE), g_strdup(fix));
    finding->weight = percent * (double)MAX(judge->pass->gpu_ns, 1);

    struct finding **all = (struct finding **)judge->stream->findings->pdata;
    guint at = judge->stream->findings->len - 1;
    for (; at > 0 && all[at - 1]->rule == finding->rule && all[at - 1]->weight < finding->weight;
         at--)
        all[at] = all[at - 1];
    all[at] = finding;
}

static void append_megabytes(GString *text, const char *before, double bytes, const char *after)
{
    g_autofree char *size = text_megabytes((uint64_t)CLAMP(bytes, 0, 0x1p62));
    g_string_append_printf(text, "%s%s MB%s", before, size, after);
}

/* Adds the likely cause to the evidence, and returns its fix. */
static const char *explain_writes(const struct judge *judge, GString *evidence)
{
    const struct pass *pass = judge->pass;
    bool renders = pass_kind(pass) == CAP_KIND_RENDER;
    double stored = (double)(pass->traffic.store_bytes + pass->traffic.resolve_bytes);
    double from_shaders = measured(judge, "load_store_write_bytes");
    double from_tiles = measured(judge, "tile_write_bytes");
    bool has_split = !isnan(from_shaders + from_tiles);
    double from_vertices = pass->estimate.vertex_output_bytes == CAP_UNKNOWN
                               ? NAN
                               : (double)pass->estimate.vertex_output_bytes;
    if (!has_split) {
        from_shaders = fmax(from_vertices, measured(judge, "unexplained_write_bytes"));
        from_tiles = stored;
    }
    if (pass_counts_groups(pass)) {
        g_string_append(evidence,
                        " The likely cause is what its shaders write to buffers and images.");
        return "Write less, in smaller formats, and to neighbouring addresses from neighbouring "
               "invocations; look for register spills.";
    }
    if (renders && from_shaders > from_tiles && from_shaders > ESTIMATE_MARGIN * from_vertices) {
        append_megabytes(evidence, " The likely cause is ", from_shaders, " of other writes");
        append_megabytes(evidence, ", beside ", from_tiles, " of attachments");
        append_megabytes(evidence, " and about ", from_vertices, " of vertex outputs.");
        return "Look for register spills, and for shaders that write to buffers and images.";
    }
    if (renders && from_shaders > from_tiles) {
        append_megabytes(evidence,
                         has_split ? " The likely cause is vertex outputs: shaders write "
                                   : " The likely cause is vertex outputs: the pass writes about ",
                         from_shaders, "");
        append_megabytes(evidence, ", beside ", from_tiles, " of attachments.");
        return "Use mediump for vertex outputs, drop the unused ones, and draw fewer vertices; "
               "look "
               "for register spills.";
    }
    if (pass->traffic.unknown)
        return "Store fewer attachments, in smaller formats.";
    if (2 * (double)pass->traffic.msaa_writeback_bytes > stored) {
        append_megabytes(evidence, " The likely cause is ",
                         (double)pass->traffic.msaa_writeback_bytes, " of MSAA writeback.");
        return "Resolve inside the pass, and do not store the samples.";
    }
    append_megabytes(evidence, " The likely cause is that it stores ", stored,
                     " faster than memory takes it.");
    return renders ? "Store less: discard what nothing reads, use smaller formats or a lower "
                     "resolution, and merge simple full-screen passes."
                   : "Render to the destination directly, or copy less.";
}

void find_write_stalls(struct judge *judge)
{
    bool has_rate = !isnan(measured(judge, "write_stall_rate"));
    const char *counter = has_rate ? "write_stall_rate" : "write_stalls_per_cycle";
    double percent = measured(judge, counter) * (has_rate ? 1 : 100);
    /* Large GPUs have four cache slices. */
    if (!(percent >= HIGH_STALL_PERCENT * (has_rate ? 1 : 4)))
        return;
    GString *evidence = g_string_new(NULL);
    g_string_printf(evidence, "Writes wait for memory %.0f%% of the time%s.", percent,
                    has_rate ? "" : ", summed over all cache slices");
    const char *fix = explain_writes(judge, evidence);
    add_measured_finding(judge, counter, percent, evidence, fix);
}

void find_few_visible_primitives(struct judge *judge)
{
    double visible = measured(judge, "visible_rate"), input = measured(judge, "input_primitives");
    double too_small = measured(judge, "sample_cull_rate");
    if (pass_kind(judge->pass) != CAP_KIND_RENDER || !(visible < FEW_VISIBLE_PERCENT))
        return;
    /* A rate alone reads 0% for a pass without geometry. */
    if (isnan(input) && !judge->pass->work.uncounted)
        input = (double)judge->pass->work.items / 3;
    if (input < MANY_PRIMITIVES)
        return;
    GString *evidence = g_string_new(NULL);
    g_string_printf(evidence, "Only %.0f%% of its primitives are visible, where half is normal.",
                    visible);
    if (too_small >= MANY_TOO_SMALL_PERCENT)
        g_string_append_printf(
            evidence, " Of those in view, %.0f%% are too small to cover a sample.", too_small);
    add_measured_finding(judge, "visible_rate", 100 - visible, evidence,
                         too_small >= MANY_TOO_SMALL_PERCENT ? "Use simpler meshes at a distance."
                         : isnan(too_small)
                             ? "Cull what is out of view on the CPU, and use simpler "
                               "meshes at a distance."
                             : "Cull what is out of view on the CPU, in smaller batches.");
}

void find_late_depth_rate(struct judge *judge)
{
    double tested = measured(judge, "late_depth_test_rate");
    double killed = measured(judge, "late_depth_kill_rate");
    if (!cap_find_use(&judge->pass->target->target, CAP_USE_DEPTH_STENCIL) ||
        !(tested >= MANY_LATE_TESTS_PERCENT || killed >= MANY_LATE_KILLS_PERCENT))
        return;
    GString *evidence = g_string_new("Of its quads,");
    if (!isnan(tested))
        g_string_append_printf(evidence, " %.0f%% are tested for depth only after shading%s",
                               tested, isnan(killed) ? "." : ", and");
    if (!isnan(killed))
        g_string_append_printf(evidence, " %.0f%% are shaded and then found to be hidden.", killed);
    add_measured_finding(judge, isnan(tested) ? "late_depth_kill_rate" : "late_depth_test_rate",
                         fmax(tested, killed), evidence,
                         "Avoid discard, alpha-to-coverage, depth written by shaders, and loaded "
                         "depth; late-depth names those that the pass has.");
}

void find_busiest_pipeline(struct judge *judge)
{
    static const struct pipeline {
        const char *counter, *name, *fix;
    } pipelines[] = {
        {"arithmetic_utilization", "arithmetic",
         "Use mediump, and move work out of fragment shaders: to vertex shaders or uniforms."},
        {"load_store_utilization", "load/store",
         "Read and write fewer buffer values, as whole vectors, and look for register spills."},
        {"varying_utilization", "varying", "Interpolate fewer varyings, packed and in mediump."},
        {"texture_utilization", "texture",
         "Take fewer samples, with bilinear filtering, mipmaps and smaller formats."},
    };
    const struct pipeline *busiest = NULL;
    double most = BOUND_PERCENT;
    for (size_t i = 0; i < G_N_ELEMENTS(pipelines); i++)
        if (measured(judge, pipelines[i].counter) >= most) {
            busiest = &pipelines[i];
            most = measured(judge, busiest->counter);
        }
    if (!busiest || pass_kind(judge->pass) == CAP_KIND_TRANSFER)
        return;
    GString *evidence = g_string_new(NULL);
    g_string_printf(
        evidence,
        "Its shaders keep the %s pipeline %.0f%% busy, so work saved in another saves no "
        "time.",
        busiest->name, most);
    add_measured_finding(judge, busiest->counter, most, evidence, busiest->fix);
}
