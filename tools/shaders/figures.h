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

void figures_clear(struct figures *figures);
