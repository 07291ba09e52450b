/* The names and reasons that every form of report uses. */
#pragma once
#include "tools/analysis/pass.h"

const char *kind_name(enum cap_kind kind);
const char *use_name(enum cap_use use);
const char *memory_name(enum cap_memory memory);
const char *load_name(enum cap_load load);
const char *store_name(enum cap_store store);

/* The app's name for the pass, or NULL. For g_free(). */
char *pass_app_label(const struct pass *pass);

/* The role, size and formats, after `name` unless that is NULL. For g_free(). */
char *pass_title(const struct pass *pass, const char *name);

/* The app's name for the pass, or else its title. For g_free(). */
char *pass_label(const struct pass *pass);

/* Its busiest shaders, such as "4a36d8e1.frag 7b6419c5.vert +2 ". For g_free(). */
char *pass_shader_names(const struct pass *pass);

/* Each is NULL if the figure is known. */
const char *pass_why_no_time(const struct pass *pass);
const char *pass_why_no_items(const struct pass *pass);

/* Whether the pass's items are workgroups or rays, as opposed to vertices. */
bool pass_counts_groups(const struct pass *pass);
