/* Perfetto's packets, built from the field numbers of its schema. */
#pragma once
#include "tests/attribution/wire.h"
#include "tests/attribution/world.h"

enum { MONOTONIC = 3, MONOTONIC_RAW = 5, BOOTTIME = 6, PRIVATE = 64 };
enum { BYTE = 7, SECOND = 22, PERCENT = 37 };

#define PACKET(...) MESSAGE(1, __VA_ARGS__)
#define TIMESTAMP(ns) wire_number(8, (uint64_t)(ns))
#define SEQUENCE(id) wire_number(10, id)
#define CLOCK(id, ns) MESSAGE(1, wire_number(1, id), wire_number(2, (uint64_t)(ns)))
#define SNAPSHOT(...) MESSAGE(6, __VA_ARGS__)
#define SPEC(id, name, ...) MESSAGE(1, wire_number(1, id), wire_text(2, name), __VA_ARGS__)
#define REAL_VALUE(id, value) MESSAGE(2, wire_number(1, id), wire_real(3, value))

/* One packet that holds these, which it frees. */
GString *deflated(GString *packets);

/* As Arm's driver writes them: the first millisecond is vertex work. The last frame comes first. */
void add_mali_stages(GString *trace, const struct world *world, int64_t ahead_ns);
