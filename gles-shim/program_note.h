/* The note that says which shaders a program binary was made of. It has a line for each: its hash,
 * stage and origin, in hexadecimal. */
#pragma once
#include "gles-shim/programs.h"

enum { SHIM_NOTE_LINE_SIZE = sizeof("0123456789abcdef 00 00\n") - 1 };
enum { SHIM_NOTE_SIZE = SHIM_PROGRAM_SHADERS * SHIM_NOTE_LINE_SIZE + 1 };

/* Returns its size. */
size_t shim_note_write(char note[SHIM_NOTE_SIZE], const struct cap_shader *shaders, uint32_t count);

/* Returns the number of shaders, which is 0 for a damaged note. */
uint32_t shim_note_read(const char *note, struct cap_shader shaders[SHIM_PROGRAM_SHADERS]);
