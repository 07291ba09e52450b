/* A program binary brings no sources. So when the app saves one, a note in the capture directory
 * says what it was made of. Both functions are for after a call that the driver accepted. */
#pragma once
#include "gles-shim/context.h"

void shim_save_binary(struct shim_context *context, GLuint name, const void *binary,
                      const GLsizei *size);
void shim_load_binary(struct shim_context *context, GLuint name, const void *binary, GLsizei size);
