#include "tools/shaders/figures.h"

#include <math.h>

static struct figure *find(const struct figures *figures, GQuark name)
{
    for (guint i = 0; i < figures->count; i++)
        if (figures->items[i].name == name)
            return &figures->items[i];
    return NULL;
}

void figures_set(struct figures *figures, const char *name, double value)
{
    g_autofree char *plain = g_ascii_strdown(name, -1);
    GQuark quark = g_quark_from_string(g_strcanon(plain, G_CSET_a_2_z G_CSET_DIGITS, '_'));
    struct figure *figure = find(figures, quark);
    if (!figure) {
        figures->items = g_renew(struct figure, figures->items, figures->count + 1);
        figure = &figures->items[figures->count++];
    }
    *figure = (struct figure){quark, value};
}

double figures_get(const struct figures *figures, const char *name)
{
    const struct figure *figure = find(figures, g_quark_try_string(name));
    return figure ? figure->value : NAN;
}

void figures_clear(struct figures *figures)
{
    g_free(figures->items);
    *figures = (struct figures){0};
}
