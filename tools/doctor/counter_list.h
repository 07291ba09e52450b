/* The counters that devices offer, as the interposers record them under `--counters list`. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* An array with an object for each stream of the run: "api", "device", "problem" (null unless it
 * has no source) and "sources". A source has "source", "problem" and "counters", which have "name",
 * "unit" and "description". */
json_t *counter_list_read(const char *directory, const char *run);

/* Takes such an array. */
void counter_list_print(json_t *devices, FILE *out);

/* `tilemeter counters --list`, for the devices of this machine. Returns the exit status. */
int counter_list_command(bool json);
