#include "tests/bench/tool/outside_samples.h"

#include "capture/key.h"
#include "tests/bench/tool/level.h"
#include "tools/import/trace_packets.h"

#include <inttypes.h>

enum { PERIOD_NS = 1000000, COUNTS = 8, LARGEST_PACKET = 1024 };

/* The last two are levels, with decimals. */
static const char *const names[SAMPLED_COUNTERS] = {
    "GPU cycles", "Fragment cycles", "Vertex cycles", "Read bytes",           "Write bytes",
    "Fragments",  "Texels",          "Primitives",    "Fragment utilization", "Cache hit percent"};

static void write_packet(FILE *out, Pf__Packet *packet, uint64_t time_ns)
{
    uint8_t bytes[LARGEST_PACKET];
    Pf__Trace trace = PF__TRACE__INIT;
    packet->has_sequence = packet->has_timestamp = packet->has_clock = true;
    packet->sequence = 1;
    packet->timestamp = time_ns;
    packet->clock = PERFETTO_MONOTONIC;
    trace.n_packets = 1;
    trace.packets = &packet;
    fwrite(bytes, 1, pf__trace__pack(&trace, bytes), out);
}

static void write_counter_event(FILE *out, Pf__GpuCounterEvent *event, uint64_t time_ns)
{
    Pf__Packet packet = PF__PACKET__INIT;
    packet.counter_event = event;
    write_packet(out, &packet, time_ns);
}

static void describe_counters(FILE *out, uint64_t time_ns)
{
    Pf__GpuCounterSpec specs[SAMPLED_COUNTERS], *pointers[SAMPLED_COUNTERS];
    for (uint32_t c = 0; c < SAMPLED_COUNTERS; c++) {
        pf__gpu_counter_spec__init(pointers[c] = &specs[c]);
        specs[c].has_id = true;
        specs[c].id = c;
        specs[c].name = (char *)names[c];
    }
    Pf__GpuCounterDescriptor descriptor = PF__GPU_COUNTER_DESCRIPTOR__INIT;
    descriptor.n_specs = SAMPLED_COUNTERS;
    descriptor.specs = pointers;
    Pf__GpuCounterEvent event = PF__GPU_COUNTER_EVENT__INIT;
    event.counters = &descriptor;
    write_counter_event(out, &event, time_ns);
}

void outside_samples_start(struct outside_samples *samples, uint64_t start_ns)
{
    samples->until_ns = start_ns + PERIOD_NS;
    if (samples->trace)
        describe_counters(samples->trace, start_ns);
    for (int c = 0; samples->csv && c < SAMPLED_COUNTERS; c++)
        fprintf(samples->csv, "%s,%s%s", c ? "" : "time_ns", names[c],
                c == SAMPLED_COUNTERS - 1 ? "\n" : "");
}

static void end_sample(struct outside_samples *samples)
{
    Pf__GpuCounterValue values[SAMPLED_COUNTERS], *pointers[SAMPLED_COUNTERS];
    if (samples->csv)
        fprintf(samples->csv, "%" PRIu64, samples->until_ns);
    for (uint32_t c = 0; c < SAMPLED_COUNTERS; c++) {
        int64_t whole = (int64_t)samples->sums[c], hundredths = whole * 10000 / PERIOD_NS;
        pf__gpu_counter_value__init(pointers[c] = &values[c]);
        values[c].has_id = true;
        values[c].id = c;
        values[c].has_integer = c < COUNTS;
        values[c].integer = whole;
        values[c].has_real = c >= COUNTS;
        values[c].real = (double)hundredths / 100;
        if (samples->csv && c < COUNTS)
            fprintf(samples->csv, ",%" PRId64, whole);
        else if (samples->csv)
            fprintf(samples->csv, ",%d.%02d%s", (int)(hundredths / 100), (int)(hundredths % 100),
                    c == SAMPLED_COUNTERS - 1 ? "\n" : "");
        samples->sums[c] = 0;
    }
    Pf__GpuCounterEvent event = PF__GPU_COUNTER_EVENT__INIT;
    event.n_values = SAMPLED_COUNTERS;
    event.values = pointers;
    if (samples->trace)
        write_counter_event(samples->trace, &event, samples->until_ns);
    samples->until_ns += PERIOD_NS;
}

static void write_stage(FILE *out, const struct cap_pass *pass, struct cap_time time)
{
    char key[CAP_KEY_TEXT_SIZE], label[32];
    cap_key_text(pass->key, key);
    g_snprintf(label, sizeof(label), "[%s #%u]", key, pass->serial);
    Pf__StageEvent event = PF__STAGE_EVENT__INIT;
    event.has_duration = true;
    event.duration = time.end_ns - time.start_ns;
    event.name = label;
    Pf__Packet packet = PF__PACKET__INIT;
    g_autofree uint8_t *packed = g_malloc(pf__stage_event__get_packed_size(&event));
    packet.has_stage_event = true;
    packet.stage_event = (ProtobufCBinaryData){pf__stage_event__pack(&event, packed), packed};
    write_packet(out, &packet, time.start_ns);
}

void outside_samples_add(struct outside_samples *samples, const struct cap_pass *pass,
                         uint32_t index, struct cap_time time)
{
    if (samples->with_stages)
        write_stage(samples->trace, pass, time);
    for (uint64_t from = time.start_ns; (samples->csv || samples->trace) && from < time.end_ns;) {
        while (samples->until_ns <= from)
            end_sample(samples);
        uint64_t until = MIN(time.end_ns, samples->until_ns);
        /* Each pass drives each counter at a rate of its own, below 1, with 5% of noise. */
        for (uint32_t c = 0; c < SAMPLED_COUNTERS; c++)
            samples->sums[c] += (double)(until - from) * ((index * 7 + c * 3) % 16 + 1) / 17 *
                                (0.95 + random_below(&samples->random, 1000) / 1e4);
        from = until;
    }
}
