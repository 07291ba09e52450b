/* What a compiler says about one shader. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Tables, findings and comparisons know these names. A back end uses them where it has the figure,
 * and its compiler's own names for the rest. */
#define FIGURE_INSTRUCTIONS "instructions"
#define FIGURE_CYCLES "cycles"
#define FIGURE_REGISTERS "registers"     /* for each thread */
#define FIGURE_SPILLS "spills"           /* registers that did not fit */
#define FIGURE_SPILL_BYTES "spill_bytes" /* the same, in bytes for each thread */
#define FIGURE_WAVES "waves"             /* that can run at once: more is better */

/* From Mali's compiler, which also gives NAME_cycles for each of a core's pipelines. */
#define PIPELINE_SUFFIX "_cycles"
#define FIGURE_TEXTURE_CYCLES "texture" PIPELINE_SUFFIX
#define FIGURE_FP16_PERCENT "fp16_percent"
#define FIGURE_OCCUPANCY_PERCENT "occupancy_percent"
#define FIGURE_LATE_DEPTH_TEST "late_depth_test" /* these three are 0 or 1 */
#define FIGURE_LATE_DEPTH_UPDATE "late_depth_update"
#define FIGURE_UNBOUNDED_LOOP "unbounded_loop"

struct figure {
    GQuark name;
    double value; /* NAN if the compiler could not tell */
};

/* Zero is empty. */
struct figures {
    struct figure *items;
    guint count;
    GQuark bound; /* the names of its busiest pipelines, joined by '+'; or 0 */
};

/* Adds the figure, or replaces its value. "Code size" and the like are stored as "code_size". */
void figures_set(struct figures *figures, const char *name, double value);

/* NAN if there is none. */
double figures_get(const struct figures *figures, const char *name);
double figures_value(const struct figures *figures, GQuark name);
bool figures_has(const struct figures *figures, const char *name);

/* Replaces them all with a copy of an array of struct figure. */
void figures_assign(struct figures *figures, const GArray *items);
void figures_clear(struct figures *figures);

/* Sets the cycles and the bound to those of the busiest pipeline. */
void figures_find_bound(struct figures *figures);

/* Also finds the bound anew. */
void figures_scale_texture_cycles(struct figures *figures, double factor);

/* Spells out shader-db's "inst"; returns any other name as it is. */
const char *figure_full_name(const char *name);

bool figure_more_is_better(const char *name);

/* NAN unless all of the text is a finite number. */
double figure_parse(const char *text);
