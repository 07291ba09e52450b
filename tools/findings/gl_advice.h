/* What the traffic rules say, and may not say, about GL. Texts are for g_free(). */
#pragma once
#include "tools/findings/rules.h"

/* An invalidate drops all of an attachment, so it is no fix where a pass covers only a part and the
 * rest may matter. */
bool gl_may_invalidate(const struct site *site);

char *gl_drop_store_fix(const struct judge *judge, uint32_t aspects);
char *gl_dead_blit_fix(const struct judge *judge);
struct finding *gl_add_needless_load(const struct judge *judge, uint32_t aspects,
                                     enum needless_load why);

/* Where the judge's site is the source of a resolve that cannot move on chip, adds a finding with
 * its cost and the reason. `linked` says whether the site's link to its writer holds. */
bool gl_note_forced_resolve(const struct judge *judge, bool linked);
char *gl_resolve_fix(const struct judge *judge, const char *caution);

/* A sentence that starts with a space; empty where it would say nothing, as for Vulkan. */
char *gl_describe_ending(const struct pass *pass);
char *gl_split_fix(const struct judge *judge, const struct pass *earlier);

/* Whether joining would only move the earlier store to a pass that has none now. */
bool gl_joined_pass_would_store(const struct judge *judge);

/* The aspects of a resolve's source that nothing needs once it has run. `linked` says that one pass
 * of the frame always draws them. */
uint8_t gl_spent_samples(const struct site *site, bool linked);
