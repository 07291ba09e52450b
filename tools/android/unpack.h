/* Unpacks a tar archive from a device. An app can put anything in it, so only plain files with
 * plain names are taken, no link is followed, and no file is replaced, except a stream by one that
 * goes on from its end. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* `place_of` gives an entry's path in `directory`, or NULL if it has none. An entry that is not
 * taken gets a complaint. Adds those that are to `*files`. False after a complaint. */
bool unpack(int archive, const char *directory, const char *(*place_of)(const char *entry),
            size_t *files);
