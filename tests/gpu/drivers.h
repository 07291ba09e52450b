/* The drivers under the tool's own GPU code. */
#pragma once
#include "tests/shaders/game.h"

/* These change our environment, and so that of all children. */

/* lavapipe of the "system" or "current" stack, and llvmpipe. A validation error ends the process
 * that made it, with the message as its last line. `home` is a scratch directory. */
void use_software_drivers(const char *stack_name, const char *home);

/* The system's RADV alone. */
void use_radv(void);

double real_of(const json_t *object, const char *key);

/* The only element of the document's "shaders" for this source, as game_add() stores it. */
json_t *stage_in(const json_t *document, enum cap_api api, enum cap_stage stage,
                 const char *source);
