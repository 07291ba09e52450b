/* The packets of a Perfetto trace, one at a time, with compressed ones unpacked. */
#pragma once
#include <perfetto.pb-c.h>
#include <stdbool.h>

/* Perfetto's numbers for its clocks. Those from 64 to 127 are private to a sequence. */
enum { PERFETTO_MONOTONIC = 3, PERFETTO_BOOTTIME = 6 };

/* The tag before each packet's length. */
enum { PERFETTO_PACKET_TAG = 0x0a };

/* `stage` is the packet's, if it has one and they are decoded. False stops the reading, as a
 * failure. */
typedef bool packet_function(void *context, const Pf__Packet *packet, const Pf__StageEvent *stage);

/* False after a complaint, or if `each` failed. A trace may end in the middle of a packet. */
bool read_trace_packets(const char *path, bool decodes_stages, packet_function *each, void *context,
                        bool *is_cut_off);
