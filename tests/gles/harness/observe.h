/* What an app can see, printed so that runs with and without the shim can be compared. */
#pragma once
#include "tests/gles/client/context.h"

/* Errors, bindings, masks, the debug state and the next object names of the current context. */
void observe_state(void);
void observe_integer(const char *name, GLenum state);
#define OBSERVE(state) observe_integer(#state, state)

/* A hash of the first colour attachment of each framebuffer, the default one included. */
void observe_pixels(void);

/* The driver's own function, which the shim does not see. Reading pixels through it adds no pass.
 */
#define UNSEEN(name) ((__typeof__(&(name)))unseen_function(#name))
void (*unseen_function(const char *name))(void);
