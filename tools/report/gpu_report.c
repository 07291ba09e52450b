#include "tools/report/gpu_report.h"

#include "tools/analysis/typical.h"
#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"

#include <inttypes.h>

enum { PASSES_NAMED = 5 };

/* NULL if there is none. */
static const struct gpu_profile *profile_of(const struct stream *stream,
                                            const struct report_options *options)
{
    return options->gpu ? options->gpu : gpu_profile_for(stream->device);
}

static struct gpu_estimate estimate_on_gpu(const struct gpu_profile *gpu,
                                           const struct stream *stream, const struct pass *pass)
{
    if (!gpu || pass->traffic.unknown)
        return (struct gpu_estimate){.bytes = GPU_BYTES_UNKNOWN, .color_bits = CAP_UNKNOWN};
    const struct cap_target *target = &pass->target->target;
    uint32_t image_traits[CAP_MAX_ATTACHMENTS] = {0};
    for (uint32_t i = 0; i < pass->site_count; i++)
        image_traits[i] = pass->sites[i].image_traits;
    return gpu_estimate(gpu, stream->process.api, target, image_traits);
}

static struct gpu_bytes estimate_frame(const struct gpu_profile *gpu, const struct stream *stream)
{
    if (!gpu)
        return GPU_BYTES_UNKNOWN;

    /* An empty pass starts the sum, so that what the profile never knows stays unknown. */
    struct gpu_bytes sum =
        gpu_estimate(gpu, stream->process.api, &(struct cap_target){0}, NULL).bytes;
    uint64_t plain = 0;
    struct pass_lists lists = pass_lists_of(stream);
    for (guint i = 0; i < lists.typical->len; i++) {
        const struct pass *pass = lists.typical->pdata[i];
        if (pass->traffic.unknown)
            continue;
        struct gpu_estimate part = estimate_on_gpu(gpu, stream, pass);
        struct cap_traffic traffic = cap_target_traffic(&pass->target->target);
        gpu_bytes_add(&sum, &part.bytes);
        plain += cap_traffic_total(&traffic);
    }
    pass_lists_finish(&lists);

    /* Where frames differ, the typical passes need not add up to the typical frame. */
    if (plain == 0)
        return stream->frame_total ? GPU_BYTES_UNKNOWN : sum;
    return gpu_bytes_scaled(&sum, (double)stream->frame_total / (double)plain);
}

static void set_figure(json_t *object, const char *name, uint64_t value)
{
    json_object_set_new(object, name, json_figure(value, value <= INT64_MAX));
}

/* Returns the object's `estimate`. */
static json_t *set_bytes(json_t *object, const struct gpu_bytes *bytes)
{
    json_t *estimate = json_object_get(object, "estimate");
    set_figure(estimate, "tile_rounded_bytes", bytes->tile_rounded);
    set_figure(estimate, "unmerged_bytes", bytes->unmerged);
    set_figure(estimate, "compressed_min_bytes", bytes->least);
    set_figure(estimate, "compressed_max_bytes", bytes->most);
    return estimate;
}

static json_t *cost_json(uint64_t bytes, double fps)
{
    if (bytes == CAP_UNKNOWN)
        return json_null();
    return json_pack("{sf sf}", "budget_share", (double)bytes / BUDGET_BYTES, "watts",
                     memory_watts(bytes, fps));
}

void gpu_add_estimates(json_t *object, const struct stream *stream,
                       const struct report_options *options)
{
    const struct gpu_profile *gpu = profile_of(stream, options);
    for (guint i = 0; i < stream->passes->len; i++) {
        struct gpu_estimate pass = estimate_on_gpu(gpu, stream, stream->passes->pdata[i]);
        json_t *estimate =
            set_bytes(json_array_get(json_object_get(object, "passes"), i), &pass.bytes);
        json_object_set_new(estimate, "merge_blocker", json_text(pass.merge_blocker));
        set_figure(estimate, "color_bits", pass.color_bits);
        json_object_set_new(estimate, "fits_tile",
                            gpu && gpu->color_bits && pass.color_bits != CAP_UNKNOWN
                                ? json_boolean(pass.color_bits <= gpu->color_bits)
                                : json_null());
    }
    if (stream->frames == 0)
        return;

    struct gpu_bytes frame = estimate_frame(gpu, stream);
    json_t *estimate = set_bytes(object, &frame);
    json_object_set_new(estimate, "gpu", json_text(gpu ? gpu->name : NULL));
    json_object_set_new(estimate, "caveat", json_text(gpu ? gpu->caveat : NULL));
    set_figure(estimate, "budget_bytes", (uint64_t)BUDGET_BYTES);
    json_object_set_new(estimate, "plain", cost_json(stream->frame_total, options->fps));
    json_object_set_new(estimate, "compressed_min", cost_json(frame.least, options->fps));
    json_object_set_new(estimate, "compressed_max", cost_json(frame.most, options->fps));
}

G_GNUC_PRINTF(3, 4) static void print_row(FILE *out, const char *heading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(out, "%-15s ", heading);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    va_end(arguments);
}

static void print_frame(const struct gpu_profile *gpu, const struct gpu_bytes *frame, double fps,
                        FILE *out)
{
    g_autofree char *heading = g_strdup_printf("On %s", gpu->name);
    g_autofree char *rounded = text_megabytes(frame->tile_rounded),
                    *unmerged = text_megabytes(frame->unmerged);
    g_autofree char *least = text_megabytes(frame->least), *most = text_megabytes(frame->most);
    if (frame->least == CAP_UNKNOWN || frame->most == CAP_UNKNOWN)
        print_row(out, heading, "? MB compressed: no rules are known");
    else if (frame->least == frame->most)
        print_row(out, heading, "about %s MB, none of it compressed: %.0f%% of the budget, %.2f W",
                  most, 100 * (double)frame->most / BUDGET_BYTES, memory_watts(frame->most, fps));
    else
        print_row(out, heading,
                  "%s to %s MB, as compression allows: %.0f%% to %.0f%% of the budget, %.2f to "
                  "%.2f W",
                  least, most, 100 * (double)frame->least / BUDGET_BYTES,
                  100 * (double)frame->most / BUDGET_BYTES, memory_watts(frame->least, fps),
                  memory_watts(frame->most, fps));
    if (frame->tile_rounded != CAP_UNKNOWN)
        print_row(out, "", "%s MB in whole %ux%u tiles, uncompressed", rounded, gpu->tile_size,
                  gpu->tile_size);
    if (frame->unmerged == CAP_UNKNOWN)
        print_row(out, "", "? MB more if subpasses do not merge");
    else if (frame->unmerged)
        print_row(out, "", "at least %s MB more where subpasses cannot merge", unmerged);
}

static void print_passes_over_limits(const struct gpu_profile *gpu, const struct stream *stream,
                                     FILE *out)
{
    unsigned count = 0;
    struct pass_lists lists = pass_lists_of(stream);
    for (guint i = 0; i < lists.typical->len; i++) {
        const struct pass *pass = lists.typical->pdata[i];
        struct gpu_estimate estimate = estimate_on_gpu(gpu, stream, pass);
        bool overflows = gpu->color_bits && estimate.color_bits != CAP_UNKNOWN &&
                         estimate.color_bits > gpu->color_bits;
        if ((!estimate.merge_blocker && !overflows) || ++count > PASSES_NAMED)
            continue;
        if (estimate.merge_blocker)
            print_row(out, "", "%s cannot merge its subpasses: %s", pass->id,
                      estimate.merge_blocker);
        else
            print_row(out, "", "%s needs %" PRIu64 " bits of colour a pixel; more than %u %s",
                      pass->id, estimate.color_bits, gpu->color_bits, gpu->overflow);
    }
    pass_lists_finish(&lists);
    if (count > PASSES_NAMED)
        print_row(out, "", "and %u more; see --json", count - PASSES_NAMED);
}

void gpu_print_totals(const struct stream *stream, const struct report_options *options, FILE *out)
{
    print_row(out, "Memory power", "about %.2f W, against a phone's %.1f W",
              memory_watts(stream->frame_total, options->fps), BUDGET_WATTS);
    const struct gpu_profile *gpu = profile_of(stream, options);
    if (!gpu)
        return;
    struct gpu_bytes frame = estimate_frame(gpu, stream);
    print_frame(gpu, &frame, options->fps, out);
    print_passes_over_limits(gpu, stream, out);
    if (gpu->caveat)
        print_row(out, "", "Note: %s.", gpu->caveat);
}

static void add_figure(struct table *table, uint32_t value)
{
    table_take(table, value ? g_strdup_printf("%u", value) : g_strdup("?"));
}

void gpu_print_list(FILE *out)
{
    static const char *const compressed[] = {
        [GPU_COMPRESSION_UNKNOWN] = "?",
        [GPU_COMPRESSION_NOT_IN_VULKAN] = "nothing in Vulkan",
        [GPU_COMPRESSES_COMMON_FORMATS] = "common formats",
        [GPU_COMPRESSES_UP_TO_32_BITS] = "up to 32 bits",
    };
    struct table *table = table_new("lrrrll");
    table_row(table, (const char *[]){"NAME", "TILE", "COLOUR BITS", "MERGED ATTACHMENTS",
                                      "COMPRESSES", "MODELS"});
    for (const struct gpu_profile *gpu = gpu_profiles; gpu->name; gpu++) {
        table_cell(table, "%s", gpu->name);
        add_figure(table, gpu->tile_size);
        add_figure(table, gpu->color_bits);
        add_figure(table, gpu->merged_attachments);
        table_cell(table, "%s", compressed[gpu->compression]);
        table_cell(table, "%s", gpu->models ? gpu->models : "");
    }
    table_print(table, out);
}
