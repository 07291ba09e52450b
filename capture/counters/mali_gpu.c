#include "capture/counters/mali_gpu.h"

#include "capture/array.h"

enum { CORE_BUS_BYTES = 16, FIRST_CSF = 10, LAST_ARCHITECTURE = 14 };

/* A bit for each product. */
static const uint8_t products[LAST_ARCHITECTURE + 1] = {
    [6] = 0x03,  /* G71, G72 */
    [7] = 0x0f,  /* G51, G76, G52, G31 */
    [9] = 0x3f,  /* G77, G57, G78, G57, G68, G78AE */
    [10] = 0x9c, /* G710, G510, G310, G610 */
    [11] = 0x0c, /* G715, G615 */
    [12] = 0x03, /* G720, G620 */
    [13] = 0x03, /* G725, G625 */
    [14] = 0x0b, /* G1 Ultra, Premium, Pro */
};

bool cap_mali_identify(struct cap_mali_gpu *gpu, uint64_t raw_id)
{
    const uint32_t mali_t600 = 0x6956; /* Midgard, though it looks like architecture 6 */
    bool is_wide = (raw_id >> 28 & 0xf) == 0xf;
    gpu->architecture = (uint32_t)(is_wide ? raw_id >> 56 : raw_id >> 28 & 0xf);
    gpu->product = (uint32_t)(is_wide ? raw_id >> 32 & 0xff : raw_id >> 16 & 0xf);
    return raw_id >> 16 != mali_t600 && gpu->architecture <= LAST_ARCHITECTURE &&
           gpu->product < 8 && products[gpu->architecture] >> gpu->product & 1;
}

bool cap_mali_has_counter(const struct cap_mali_gpu *gpu, enum cap_mali_counter counter)
{
    return counter != CAP_MALI_COMPUTE_QUEUE_CYCLES || gpu->architecture >= FIRST_CSF;
}

/* The formulas note what they read, so that no second list says which counters to enable. */
struct reading {
    uint32_t architecture;
    const struct cap_mali_totals *totals; /* may be NULL */
    struct cap_mali_masks used;
};

static double take(struct reading *reading, enum cap_mali_block block, unsigned index)
{
    reading->used.bits[block][index / 64] |= UINT64_C(1) << index % 64;
    return reading->totals ? (double)reading->totals->values[block][index] : 0;
}

static double core(struct reading *reading, unsigned index)
{
    return take(reading, CAP_MALI_CORE, index);
}

static double tiler(struct reading *reading, unsigned index)
{
    return take(reading, CAP_MALI_TILER, index);
}

static double gpu_active(struct reading *reading)
{
    bool at_6 = reading->architecture < FIRST_CSF || reading->architecture == 11;
    return take(reading, CAP_MALI_FRONT_END, at_6 ? 6 : 4);
}

struct queue {
    unsigned job_manager, csf, from_13;
};

/* A command stream counts the cycles in which work was queued, and those in which it waited. */
static double queue_active(struct reading *reading, struct queue queue)
{
    if (reading->architecture < FIRST_CSF)
        return take(reading, CAP_MALI_FRONT_END, queue.job_manager);
    unsigned first = reading->architecture < 13 ? queue.csf : queue.from_13;
    double active =
        take(reading, CAP_MALI_FRONT_END, first) - take(reading, CAP_MALI_FRONT_END, first + 6);
    return CAP_MAX(active, 0);
}

static double culled_primitives(struct reading *reading)
{
    return tiler(reading, 12) + tiler(reading, 13) + tiler(reading, 14) +
           (reading->architecture >= 12 ? tiler(reading, 70) : 0);
}

static double arithmetic_cycles(struct reading *reading)
{
    if (reading->architecture < 9)
        return core(reading, 28);
    double fma = core(reading, 27), convert = core(reading, 28), special = core(reading, 29);
    double issue = fma + convert + special;
    if (reading->architecture == 9) {
        issue = CAP_MAX(fma, convert);
    } else if (reading->architecture == 11 || reading->architecture == 12) {
        issue = convert + special + (fma - CAP_MIN(fma, convert + special)) / 2;
    } else if (reading->architecture >= 13) {
        double second_slot = core(reading, 118);
        issue = CAP_MAX(issue - second_slot, second_slot);
    }
    return CAP_MAX(issue, 4 * special);
}

static double texture_cycles(struct reading *reading)
{
    if (reading->architecture < 12)
        return core(reading, reading->architecture == 6   ? 40
                             : reading->architecture == 7 ? 43
                                                          : 39);
    static const unsigned stages[] = {35, 39, 43, 88, 89, 90, 92, 93, 94};
    double busiest = 0;
    for (size_t i = 0; i < CAP_COUNT(stages); i++) {
        double cycles = core(reading, stages[i]);
        busiest = CAP_MAX(busiest, cycles);
    }
    return busiest;
}

static double evaluate(const struct cap_mali_gpu *gpu, struct reading *reading,
                       enum cap_mali_counter counter)
{
    const uint32_t architecture = gpu->architecture;
    switch (counter) {
    case CAP_MALI_GPU_ACTIVE_CYCLES:
        return gpu_active(reading);
    case CAP_MALI_FRAGMENT_QUEUE_CYCLES:
        return queue_active(reading, (struct queue){10, 32, 48});
    case CAP_MALI_NON_FRAGMENT_QUEUE_CYCLES:
        return queue_active(reading, (struct queue){18, 16, 64});
    case CAP_MALI_COMPUTE_QUEUE_CYCLES:
        return queue_active(reading, (struct queue){18, 24, 32});
    case CAP_MALI_EXTERNAL_READ_BYTES:
        return take(reading, CAP_MALI_MEMORY, 32) * gpu->bus_bytes;
    case CAP_MALI_EXTERNAL_WRITE_BYTES:
        return take(reading, CAP_MALI_MEMORY, 47) * gpu->bus_bytes;
    case CAP_MALI_EXTERNAL_BUS_CYCLES:
        return gpu_active(reading) * gpu->slices;
    case CAP_MALI_EXTERNAL_READ_STALL_CYCLES:
        return take(reading, CAP_MALI_MEMORY, 33);
    case CAP_MALI_EXTERNAL_WRITE_STALL_CYCLES:
        return take(reading, CAP_MALI_MEMORY, 48);
    case CAP_MALI_FRONT_END_READ_BYTES:
        return core(reading, 55) * CORE_BUS_BYTES;
    case CAP_MALI_LOAD_STORE_READ_BYTES:
        return core(reading, 57) * CORE_BUS_BYTES;
    case CAP_MALI_TEXTURE_READ_BYTES:
        return core(reading, 59) * CORE_BUS_BYTES;
    case CAP_MALI_TILE_WRITE_BYTES:
        return core(reading, 62) * CORE_BUS_BYTES;
    case CAP_MALI_LOAD_STORE_WRITE_BYTES:
        return (core(reading, 61) +
                (architecture == 6 || architecture == 14 ? 0 : core(reading, 63))) *
               CORE_BUS_BYTES;
    case CAP_MALI_INPUT_PRIMITIVES:
        return tiler(reading, 11) + culled_primitives(reading);
    case CAP_MALI_VISIBLE_PRIMITIVES:
        return tiler(reading, 11);
    case CAP_MALI_CULLED_PRIMITIVES:
        return culled_primitives(reading);
    case CAP_MALI_SAMPLE_CULLED_PRIMITIVES:
        return tiler(reading, 14);
    case CAP_MALI_COVERAGE_QUADS:
        return core(reading, architecture < 9 ? 9 : 11);
    case CAP_MALI_PARTIAL_QUADS:
        return core(reading, 10);
    case CAP_MALI_DEPTH_QUADS:
        return architecture < 13 ? core(reading, 11) : 4 * core(reading, 9);
    case CAP_MALI_LATE_DEPTH_TESTED_QUADS:
        return core(reading, 15);
    case CAP_MALI_LATE_DEPTH_KILLED_QUADS:
        return core(reading, 16);
    case CAP_MALI_CORE_ACTIVE_CYCLES:
        return core(reading, 26);
    case CAP_MALI_ARITHMETIC_CYCLES:
        return arithmetic_cycles(reading);
    case CAP_MALI_LOAD_STORE_CYCLES:
        return core(reading, 44) + core(reading, 45) + core(reading, 46) + core(reading, 47) +
               core(reading, 48);
    case CAP_MALI_VARYING_CYCLES:
        return (core(reading, 50) + core(reading, 51)) / (architecture < 10    ? 1
                                                          : architecture == 10 ? 2
                                                                               : 4);
    case CAP_MALI_TEXTURE_CYCLES:
        return texture_cycles(reading);
    case CAP_MALI_COUNTER_COUNT:
        break;
    }
    return 0;
}

struct cap_mali_masks cap_mali_needed(const struct cap_mali_gpu *gpu)
{
    struct reading reading = {.architecture = gpu->architecture};
    for (int counter = 0; counter < CAP_MALI_COUNTER_COUNT; counter++)
        evaluate(gpu, &reading, counter);
    return reading.used;
}

double cap_mali_value(const struct cap_mali_gpu *gpu, const struct cap_mali_totals *totals,
                      enum cap_mali_counter counter)
{
    return evaluate(gpu, &(struct reading){.architecture = gpu->architecture, .totals = totals},
                    counter);
}
