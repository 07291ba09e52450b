#include "tools/counters/derived.h"

#include "tools/analysis/stream.h"

#include <math.h>

#define RATIO(name, unit, first, second, description)       \
    {                                                       \
        name, unit, first, second, description, false, NULL \
    }

static const struct derivation derivations[] = {
    RATIO("overdraw", "", "fragment_invocations", "pixels",
          "Runs of fragment shaders for each pixel of the render area."),
    RATIO("pixels_per_triangle", "", "fragment_invocations", "clipped_primitives",
          "Runs of fragment shaders for each primitive left after clipping."),
    {"unexplained_read_bytes", "bytes", "external_read_bytes", "modelled_read_bytes",
     "Measured reads less modelled loads: textures, geometry and buffers.", true, NULL},
    {"unexplained_write_bytes", "bytes", "external_write_bytes", "modelled_write_bytes",
     "Measured writes less modelled stores and resolves; below zero where compression saves more.",
     true, NULL},
    RATIO("read_stall_rate", "percent", "external_read_stall_cycles", "external_bus_cycles",
          "How much of the time a read waited for memory."),
    RATIO("write_stall_rate", "percent", "external_write_stall_cycles", "external_bus_cycles",
          "How much of the time a write waited for memory."),
    {"read_stalls_per_cycle", "", "external_read_stall_cycles", "gpu_active_cycles",
     "Waiting reads for each active cycle, summed over an unknown number of cache slices.", false,
     "read_stall_rate"},
    {"write_stalls_per_cycle", "", "external_write_stall_cycles", "gpu_active_cycles",
     "Waiting writes for each active cycle, summed over an unknown number of cache slices.", false,
     "write_stall_rate"},
    RATIO("fragment_queue_utilization", "percent", "fragment_queue_cycles", "gpu_active_cycles",
          "How much of the GPU's active time the fragment queue ran."),
    RATIO("non_fragment_queue_utilization", "percent", "non_fragment_queue_cycles",
          "gpu_active_cycles", "How much of the GPU's active time the vertex queue ran."),
    RATIO("compute_queue_utilization", "percent", "compute_queue_cycles", "gpu_active_cycles",
          "How much of the GPU's active time the compute queue ran."),
    RATIO("visible_rate", "percent", "visible_primitives", "input_primitives",
          "The share of primitives left after culling; about half is normal in 3D."),
    RATIO("sample_cull_rate", "percent", "sample_culled_primitives", "sample_tested_primitives",
          "Of the primitives that face the camera in view, the share too small to cover a sample."),
    RATIO("partial_quad_rate", "percent", "partial_quads", "coverage_quads",
          "The share of quads that a primitive covers only in part; small triangles raise it."),
    RATIO("late_depth_test_rate", "percent", "late_depth_tested_quads", "depth_quads",
          "The share of quads whose depth or stencil is tested after shading."),
    RATIO("late_depth_kill_rate", "percent", "late_depth_killed_quads", "depth_quads",
          "The share of quads that are shaded and then fail that test."),
    RATIO("arithmetic_utilization", "percent", "arithmetic_cycles", "core_active_cycles",
          "How busy the arithmetic pipeline is while shaders run."),
    RATIO("load_store_utilization", "percent", "load_store_cycles", "core_active_cycles",
          "How busy the load/store unit is while shaders run."),
    RATIO("varying_utilization", "percent", "varying_cycles", "core_active_cycles",
          "How busy the varying unit is while shaders run."),
    RATIO("texture_utilization", "percent", "texture_cycles", "core_active_cycles",
          "How busy the texture unit is while shaders run."),
};

const struct derivation *derivation_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(derivations); i++)
        if (g_str_equal(derivations[i].name, name))
            return &derivations[i];
    return NULL;
}

static double modelled_bytes(const struct pass *pass, bool writes)
{
    const struct cap_traffic *traffic = &pass->traffic;
    return traffic->unknown ? NAN
           : writes         ? (double)(traffic->store_bytes + traffic->resolve_bytes)
                            : (double)traffic->load_bytes;
}

static double rendered_pixels(const struct pass *pass)
{
    const struct cap_target *target = &pass->target->target;
    uint64_t pixels = (uint64_t)target->width * target->height;
    for (uint32_t i = 0; i < target->attachment_count; i++)
        pixels = MAX(pixels, target->attachments[i].pixels);
    return pass_kind(pass) == CAP_KIND_RENDER && pixels != CAP_UNKNOWN ? (double)pixels : NAN;
}

/* Makes `result` no more exact than the quantity. NAN if the pass lacks it. */
static double use_counter(const struct stream *stream, const struct pass *pass, const char *name,
                          struct counter_figure *result)
{
    const struct counter_figure *figure = figure_of(stream, pass, name);
    if (!figure)
        return NAN;
    result->method = MAX(result->method, figure->method);
    result->is_unresolved |= figure->is_unresolved;
    return figure->amount;
}

struct measured_bytes measured_bytes_of(const struct stream *stream, const struct pass *pass)
{
    struct counter_figure both = {0};
    double read = use_counter(stream, pass, "external_read_bytes", &both);
    double written = use_counter(stream, pass, "external_write_bytes", &both);
    return (struct measured_bytes){!isnan(read) || !isnan(written),
                                   both.is_unresolved,
                                   both.method,
                                   {round(read), round(written)},
                                   {modelled_bytes(pass, false), modelled_bytes(pass, true)}};
}

static double use_quantity(const struct stream *stream, const struct pass *pass, const char *name,
                           struct counter_figure *result)
{
    if (g_str_equal(name, "pixels"))
        return rendered_pixels(pass);
    if (g_str_has_prefix(name, "modelled_"))
        return modelled_bytes(pass, g_str_equal(name, "modelled_write_bytes"));
    if (g_str_equal(name, "sample_tested_primitives"))
        return use_counter(stream, pass, "sample_culled_primitives", result) +
               use_counter(stream, pass, "visible_primitives", result);
    return use_counter(stream, pass, name, result);
}

static struct counter_figure derive(const struct stream *stream, const struct pass *pass,
                                    const struct derivation *how)
{
    struct counter_figure figure = {0};
    if (figure_of(stream, pass, how->name) || (how->unless && figure_of(stream, pass, how->unless)))
        return figure;
    double first = use_quantity(stream, pass, how->first, &figure);
    double second = use_quantity(stream, pass, how->second, &figure);
    double scale = g_str_equal(how->unit, "percent") ? 100 : 1;
    figure.value = how->subtracts ? round(first - second)
                   : second > 0   ? scale * first / second
                                  : NAN;
    figure.amount = figure.total = figure.value;
    figure.known = isfinite(figure.value);
    return figure;
}

void derive_counters(struct stream *stream)
{
    for (size_t i = 0; i < G_N_ELEMENTS(derivations) && stream->counters->len; i++) {
        const struct derivation *how = &derivations[i];
        const struct counter counter = counter_of(how->name, how->unit, how->description, "derived",
                                                  how->subtracts ? COUNTER_COUNT : COUNTER_LEVEL);
        struct series *series = series_new(stream, &counter);
        for (guint p = 0; p < stream->passes->len; p++) {
            series->figures[p] = derive(stream, stream->passes->pdata[p], how);
            series->is_derived |= series->figures[p].known;
        }
        if (series->is_derived && !series_named(stream, how->name))
            g_ptr_array_add(stream->counters, series);
        else
            series_free(series);
    }
}
