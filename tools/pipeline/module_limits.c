/* Partners have a statement for each scalar of an input or output, and a few words of SPIR-V can
 * declare billions. GPUs take about 128. */
#include "tools/pipeline/module.h"

enum { MOST_SCALARS = 65536, DEEPEST = 64 };

struct budget {
    const struct spirv_module *module;
    uint64_t scalars;
    const char *problem;
};

/* Counts as module_visit() visits. NOLINTNEXTLINE(misc-no-recursion): structures nest. */
static void spend(struct budget *budget, spvc_type type, uint64_t copies, unsigned skipped,
                  unsigned depth)
{
    if (!type) {
        budget->problem = "an input or output has no type";
        return;
    }
    unsigned dimensions = spvc_type_get_num_array_dimensions(type);
    for (unsigned i = 0; i + skipped < dimensions; i++)
        copies = MIN(copies, MOST_SCALARS + 1) *
                 module_array_length(budget->module, type, i, UNSIZED_ELEMENTS);
    copies = MIN(copies, MOST_SCALARS + 1);
    uint64_t each = (uint64_t)spvc_type_get_vector_size(type) * spvc_type_get_columns(type);
    unsigned members = spvc_type_get_num_member_types(type);
    budget->scalars += members ? 0 : copies * CLAMP(each, 1, MOST_SCALARS + 1);
    if (budget->scalars > MOST_SCALARS)
        budget->problem = "its inputs and outputs are over the limit of 65,536 scalars";
    else if (depth + dimensions > DEEPEST)
        budget->problem = "an input or output nests deeper than the limit of 64 levels";
    for (unsigned i = 0; i < members && !budget->problem; i++)
        spend(budget,
              spvc_compiler_get_type_handle(budget->module->compiler,
                                            spvc_type_get_member_type(type, i)),
              copies, 0, depth + dimensions + 1);
}

static void spend_on(struct budget *budget, const GArray *variables)
{
    for (guint i = 0; i < variables->len && !budget->problem; i++) {
        const struct module_variable *each = &g_array_index(variables, struct module_variable, i);
        spend(budget, each->type, 1, each->per_vertex, 0);
    }
}

const char *module_over_limits(const struct spirv_module *module)
{
    struct budget budget = {.module = module};
    spend_on(&budget, module->inputs);
    spend_on(&budget, module->outputs);
    return budget.problem;
}
