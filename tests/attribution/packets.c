#include "tests/attribution/packets.h"

#include <zlib.h>

GString *deflated(GString *packets)
{
    uLongf size = compressBound(packets->len);
    GString *bytes = g_string_set_size(g_string_new(NULL), size);
    require(compress((Bytef *)bytes->str, &size, (const Bytef *)packets->str, packets->len) ==
            Z_OK);
    g_string_free(packets, TRUE);
    return PACKET(MESSAGE(50, g_string_truncate(bytes, size)));
}

void add_mali_stages(GString *trace, const struct world *world, int64_t ahead_ns)
{
    wire_append(trace, PACKET(SEQUENCE(3),
                              MESSAGE(12, MESSAGE(24, wire_number(1, 1), wire_text(2, "vertex")),
                                      MESSAGE(24, wire_number(1, 2), wire_text(2, "fragment")))));
    for (guint i = world->runs->len; i-- > 0;) {
        const struct run *run = &g_array_index(world->runs, struct run, i);
        struct text label = text_format("Frame [app #1],%s 100x100 RGBA8 [%s #%u]",
                                        run->actor->label, run->key, run->serial);
        const int64_t edges[] = {run->start_ns, run->start_ns + MS, run->end_ns};
        for (unsigned stage = 1; stage <= 2; stage++)
            wire_append(
                trace,
                PACKET(SEQUENCE(3), TIMESTAMP(edges[stage - 1] + ahead_ns),
                       MESSAGE(53, wire_number(2, (uint64_t)(edges[stage] - edges[stage - 1])),
                               wire_number(14, stage),
                               MESSAGE(6, wire_text(1, "Labels"), wire_text(2, label.chars)))));
    }
}
