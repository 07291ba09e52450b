/* Tar archives by hand, since libarchive would not write the unsound ones. */
#pragma once
#include <glib.h>

enum { TAR_BLOCK = 512 };

enum tar_kind {
    TAR_FILE = '0',
    TAR_LINK = '2',
    TAR_FOLDER = '5',
    TAR_LONG_NAME = 'L',  /* GNU's, for the next entry */
    TAR_ATTRIBUTES = 'x', /* POSIX's, likewise */
};

/* The `contents` of a link are its target. */
void tar_add(GString *tar, enum tar_kind kind, const char *name, const char *contents);

void tar_mend_checksums(GString *tar);

/* Changes one block of a harness's input, and moves none. */
void tar_mutate(GString *input, GRand *random);
