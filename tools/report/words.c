#include "tools/report/words.h"

#include "tools/report/text.h"

const char *kind_name(enum cap_kind kind)
{
    return (const char *[]){"render", "compute", "raytracing", "transfer"}[kind];
}

const char *use_name(enum cap_use use)
{
    return (const char *[CAP_USE_COUNT]){"color",   "depth_stencil", "input",
                                         "resolve", "source",        "destination"}[use];
}

const char *memory_name(enum cap_memory memory)
{
    return (const char *[CAP_MEMORY_COUNT]){"image", "swapchain", "transient", "buffer"}[memory];
}

const char *load_name(enum cap_load load)
{
    return (const char *[CAP_LOAD_COUNT]){"none", "dont_care", "clear", "load"}[load];
}

const char *store_name(enum cap_store store)
{
    return (const char *[CAP_STORE_COUNT]){"none", "dont_care", "store"}[store];
}

char *pass_app_label(const struct pass *pass)
{
    const char *outer = pass->label ? pass->label->label.outer : NULL;
    const char *inner = pass->label ? pass->label->label.inner : NULL;
    if (outer && inner && !g_str_equal(outer, inner))
        return g_strconcat(outer, " / ", inner, NULL);
    return g_strdup(outer ? outer : inner ? inner : cap_object_name(&pass->target->target));
}

char *pass_title(const struct pass *pass, const char *name)
{
    char description[CAP_LABEL_SIZE];
    cap_describe(&pass->target->target, description);
    g_autofree char *title =
        g_strconcat(cap_role_name(pass->role), *description ? " " : "", description, NULL);
    return name ? g_strdup_printf("%s (%s)", name, title) : g_steal_pointer(&title);
}

char *pass_label(const struct pass *pass)
{
    char *label = pass_app_label(pass);
    return label ? label : pass_title(pass, NULL);
}

/* Those with the most draws first, and among equals the fragment shader. */
static int compare_shader_work(const void *left, const void *right)
{
    const struct shader_work *a = *(void *const *)left, *b = *(void *const *)right;
    bool a_shades = a->shader->facts.stage == CAP_STAGE_FRAGMENT,
         b_shades = b->shader->facts.stage == CAP_STAGE_FRAGMENT;
    if (a->total_draws != b->total_draws)
        return a->total_draws > b->total_draws ? -1 : 1;
    return b_shades - a_shades;
}

char *pass_shader_names(const struct pass *pass)
{
    enum { SHADERS_SHOWN = 2 };
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    g_ptr_array_extend(ranked, pass->shaders, NULL, NULL);
    g_ptr_array_sort(ranked, compare_shader_work);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(ranked->len, SHADERS_SHOWN); i++) {
        const struct cap_shader *shader = &((struct shader_work *)ranked->pdata[i])->shader->facts;
        g_autofree char *hash = text_hash(shader->hash);
        g_string_append_printf(text, "%.8s.%s ", hash, cap_stage_name(shader->stage));
    }
    if (ranked->len > SHADERS_SHOWN)
        g_string_append_printf(text, "+%u ", ranked->len - SHADERS_SHOWN);
    if (pass->has_unknown_shaders)
        g_string_append(text, "?");
    return g_string_free(text, FALSE);
}

const char *pass_why_no_time(const struct pass *pass)
{
    static const char *const reasons[CAP_TIMING_COUNT] = {
        [CAP_TIMING_MEASURED] =
            "the GPU had not finished when the capture ended, or gave no valid time",
        [CAP_TIMING_OFF] = "GPU timing was off",
        [CAP_TIMING_UNSUPPORTED] = "the queue has no timestamps, or is for transfers only",
        [CAP_TIMING_PROTECTED] = "protected work cannot be timed",
        [CAP_TIMING_DEVICE_GROUP] =
            "the device is a group of GPUs, or the layer could not join a device group submit",
        [CAP_TIMING_SHARED_BETWEEN_QUEUES] =
            "the command buffer is for simultaneous use, and several queues could run it",
        [CAP_TIMING_OVERWRITTEN] = "the command buffer ran again before its times were copied",
        [CAP_TIMING_FAILED] = "queries or memory for the times could not be had",
        [CAP_TIMING_NO_TIMER_QUERY] = "the context has no timestamp queries",
        [CAP_TIMING_MULTIVIEW] = "timer queries are undefined while a multiview target is bound",
        [CAP_TIMING_NESTED] = "it ran inside a pass or a swap, which a timer query would split",
    };
    return pass->timed_executions ? NULL : reasons[pass->timing];
}

bool pass_counts_groups(const struct pass *pass)
{
    return pass_kind(pass) == CAP_KIND_COMPUTE || pass_kind(pass) == CAP_KIND_RAYTRACING;
}

const char *pass_why_no_items(const struct pass *pass)
{
    if (!pass->work.uncounted)
        return NULL;
    return pass_counts_groups(pass) ? "only the GPU knows the size of an indirect command"
                                    : "only the GPU knows the vertices of indirect and mesh draws";
}
