/* The rules that need a compiler's statistics, which `shaders stats` leaves in the capture. */
#include "tools/findings/rules.h"
#include "tools/shaders/store.h"

enum { LITTLE_FP16_PERCENT = 25 };

/* Below this, writing the pixel out takes as long as shading it. */
#define FEWEST_CYCLES 0.5

void find_register_spills(struct judge *judge)
{
    for (guint i = 0; i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        const struct shader_statistics *compiled = statistics_of(in_pass->shader);
        if (!compiled)
            continue;
        double bytes = figures_get(&compiled->figures, FIGURE_SPILL_BYTES);
        double registers = figures_get(&compiled->figures, FIGURE_SPILLS);
        if (bytes > 0 || registers > 0)
            add_shader_finding(
                judge, in_pass,
                g_strdup_printf(
                    "runs out of registers, and spills %.0f %s to memory for each thread (%s)",
                    registers > 0 ? registers : bytes, registers > 0 ? "of them" : "bytes",
                    in_pass->shader->catalog->statistics->target),
                "Keep fewer values alive at once: use mediump, shrink local arrays, or split the "
                "shader.");
    }
}

/* Where another pipeline is as busy, faster arithmetic saves nothing. */
static bool is_bound_by_arithmetic(const struct figures *figures)
{
    if (!figures->bound)
        return false;
    g_auto(GStrv) pipelines = g_strsplit(g_quark_to_string(figures->bound), "+", 0);
    for (char **name = pipelines; *name; name++)
        if (!g_str_has_prefix(*name, "arith"))
            return false;
    return true;
}

void find_highp_arithmetic(struct judge *judge)
{
    for (guint i = 0; i < judge->pass->shaders->len; i++) {
        const struct shader_work *in_pass = judge->pass->shaders->pdata[i];
        const struct shader_statistics *compiled = statistics_of(in_pass->shader);
        if (!compiled || in_pass->shader->facts.stage != CAP_STAGE_FRAGMENT)
            continue;
        double cycles = figures_get(&compiled->figures, FIGURE_CYCLES);
        double percent = figures_get(&compiled->figures, FIGURE_FP16_PERCENT);
        if (cycles > FEWEST_CYCLES && percent < LITTLE_FP16_PERCENT &&
            is_bound_by_arithmetic(&compiled->figures))
            add_shader_finding(
                judge, in_pass,
                g_strdup_printf(
                    "is bound by %.2f cycles of arithmetic, of which only %.0f%% is 16-bit (%s)",
                    cycles, percent, in_pass->shader->catalog->statistics->target),
                "Declare colours, normals and lighting terms mediump; keep highp for positions, "
                "depth and texture coordinates.");
    }
}
