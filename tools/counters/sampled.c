#include "tools/counters/sampled.h"

#include "tools/counters/recorded.h"

void visit_samples(const struct capture *capture, samples_function *visit, void *context)
{
    struct samples *recorded = recorded_samples(capture);
    if (recorded) {
        visit(context, recorded, NULL);
        recorded->free(recorded);
    }
    g_autoptr(GPtrArray) imports = imports_of(capture);
    for (guint i = 0; i < imports->len; i++) {
        struct samples *samples = import_samples(imports->pdata[i]);
        visit(context, samples, imports->pdata[i]);
        samples->free(samples);
    }
}

struct attributing {
    const struct capture *capture;
    sharing_function *each;
    void *context;
};

static void attribute(void *context, struct samples *samples, const struct import *import)
{
    const struct attributing *attributing = context;
    const struct capture *capture = attributing->capture;
    if (import && !attributing->each && attribution_recall(capture, samples, import))
        return;
    struct attribution *attribution = attribution_new(capture, samples, import);
    attribution_apply(attribution, attributing->each, attributing->context);
    if (!attribution_has_met(attribution))
        g_ptr_array_add(((struct stream *)capture->streams->pdata[0])->notes,
                        g_strdup_printf("no counter sample%s%s meets a pass with a GPU time",
                                        import ? " of " : "", import ? import->source : ""));
    attribution_free(attribution);
}

void attribute_samples(const struct capture *capture, sharing_function *each, void *context)
{
    visit_samples(capture, attribute, &(struct attributing){capture, each, context});
}
