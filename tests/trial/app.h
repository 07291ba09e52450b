/* A Vulkan app that can take two paths: the one that is captured, and another that proves a finding
 * wrong. It prints what it reads back. */
#pragma once
#include <stdbool.h>

enum { TRIAL_FRAMES = 6, STRAYING_FRAME = 2 };

/* Fails if there is no scene of that name. */
void draw_trial_scene(const char *name, bool strays);
