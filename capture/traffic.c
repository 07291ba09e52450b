#include "capture/traffic.h"

/* Aspects that share a texel move together; a stencil plane moves by itself. */
static uint32_t sample_bytes(const struct cap_format *format, bool main_moves, bool stencil_moves)
{
    main_moves = main_moves && (format->aspects & (CAP_ASPECT_COLOR | CAP_ASPECT_DEPTH));
    stencil_moves = stencil_moves && (format->aspects & CAP_ASPECT_STENCIL);
    if (format->stencil_bytes)
        return (main_moves ? format->bytes : 0) + (stencil_moves ? format->stencil_bytes : 0);
    return main_moves || stencil_moves ? format->bytes : 0;
}

static uint64_t capped(uint64_t bytes)
{
    return bytes < CAP_MOST_BYTES ? bytes : CAP_MOST_BYTES;
}

static uint64_t bytes_moved(const struct cap_attachment *attachment, bool main_moves,
                            bool stencil_moves)
{
    uint64_t bytes =
        (uint64_t)attachment->samples * sample_bytes(attachment->format, main_moves, stencil_moves);
    return __builtin_mul_overflow(bytes, attachment->pixels, &bytes) ? CAP_MOST_BYTES
                                                                     : capped(bytes);
}

struct cap_traffic cap_attachment_traffic(const struct cap_attachment *attachment)
{
    bool loads = attachment->load == CAP_LOAD_MEMORY;
    bool loads_stencil = attachment->stencil_load == CAP_LOAD_MEMORY;
    bool stores = attachment->store == CAP_STORE_MEMORY;
    bool stores_stencil = attachment->stencil_store == CAP_STORE_MEMORY;
    if (!loads && !loads_stencil && !stores && !stores_stencil)
        return (struct cap_traffic){0};
    if (attachment->format->bytes == 0)
        return (struct cap_traffic){.unknown = "the size of a format is unknown"};
    if (attachment->pixels == CAP_UNKNOWN)
        return (struct cap_traffic){.unknown = "only the GPU knows the size of the regions"};

    uint64_t written = bytes_moved(attachment, stores, stores_stencil);
    bool resolves = attachment->use == CAP_USE_RESOLVE;
    return (struct cap_traffic){
        .load_bytes = bytes_moved(attachment, loads, loads_stencil),
        .store_bytes = resolves ? 0 : written,
        .resolve_bytes = resolves ? written : 0,
        .msaa_writeback_bytes = !resolves && attachment->samples > 1 ? written : 0,
    };
}

void cap_traffic_add(struct cap_traffic *sum, const struct cap_traffic *part)
{
    sum->load_bytes = capped(sum->load_bytes + part->load_bytes);
    sum->store_bytes = capped(sum->store_bytes + part->store_bytes);
    sum->resolve_bytes = capped(sum->resolve_bytes + part->resolve_bytes);
    sum->msaa_writeback_bytes = capped(sum->msaa_writeback_bytes + part->msaa_writeback_bytes);
    if (!sum->unknown)
        sum->unknown = part->unknown;
}

struct cap_traffic cap_target_traffic(const struct cap_target *target)
{
    struct cap_traffic sum = {0};
    enum cap_kind kind = cap_kind_of(target->operation);
    if (kind == CAP_KIND_COMPUTE || kind == CAP_KIND_RAYTRACING)
        sum.unknown = "compute and ray tracing are outside the attachment model";
    for (uint32_t i = 0; i < target->attachment_count; i++) {
        struct cap_traffic part = cap_attachment_traffic(&target->attachments[i]);
        cap_traffic_add(&sum, &part);
    }
    return sum;
}
