/* Pass keys: the part of a pass's ID that is known when it begins. Pure functions. */
#pragma once
#include "capture/pass.h"

enum { CAP_KEY_TEXT_SIZE = 8 };

/* `label` is the app's innermost open label, or NULL. Ignores `target->key`. */
uint32_t cap_key(const struct cap_target *target, const char *label);

/* Such as "r4k7qzm". Different keys have different texts. */
void cap_key_text(uint32_t key, char text[CAP_KEY_TEXT_SIZE]);
