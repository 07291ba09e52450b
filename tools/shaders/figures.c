#include "tools/shaders/figures.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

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

double figures_value(const struct figures *figures, GQuark name)
{
    const struct figure *figure = find(figures, name);
    return figure ? figure->value : NAN;
}

double figures_get(const struct figures *figures, const char *name)
{
    return figures_value(figures, g_quark_try_string(name));
}

void figures_clear(struct figures *figures)
{
    g_free(figures->items);
    *figures = (struct figures){0};
}

bool figures_has(const struct figures *figures, const char *name)
{
    return find(figures, g_quark_try_string(name));
}

void figures_assign(struct figures *figures, const GArray *items)
{
    g_free(figures->items);
    figures->items = g_memdup2(items->data, items->len * sizeof(struct figure));
    figures->count = items->len;
}

static bool is_pipeline(const struct figure *figure)
{
    return g_str_has_suffix(g_quark_to_string(figure->name), PIPELINE_SUFFIX);
}

void figures_find_bound(struct figures *figures)
{
    double most = NAN;
    for (guint i = 0; i < figures->count; i++)
        if (is_pipeline(&figures->items[i]))
            most = fmax(most, figures->items[i].value);
    g_autoptr(GString) bound = g_string_new(NULL);
    for (guint i = 0; most > 0 && i < figures->count; i++) {
        const char *name = g_quark_to_string(figures->items[i].name);
        if (is_pipeline(&figures->items[i]) && figures->items[i].value == most)
            g_string_append_printf(bound, "%s%.*s", bound->len ? "+" : "",
                                   (int)(strlen(name) - strlen(PIPELINE_SUFFIX)), name);
    }
    figures->bound = bound->len ? g_quark_from_string(bound->str) : 0;
    figures_set(figures, FIGURE_CYCLES, most);
}

void figures_scale_texture_cycles(struct figures *figures, double factor)
{
    figures_set(figures, FIGURE_TEXTURE_CYCLES,
                factor * figures_get(figures, FIGURE_TEXTURE_CYCLES));
    figures_find_bound(figures);
}

const char *figure_full_name(const char *name)
{
    return strcmp(name, "inst") == 0 ? FIGURE_INSTRUCTIONS : name;
}

bool figure_more_is_better(const char *name)
{
    return g_strv_contains((const char *[]){FIGURE_WAVES, "maxwaves", "threads",
                                            FIGURE_FP16_PERCENT, FIGURE_OCCUPANCY_PERCENT, NULL},
                           name);
}

double figure_parse(const char *text)
{
    /* Most are small whole numbers, for which strtod() is slow. */
    uint32_t whole = 0;
    const char *digit = text;
    for (; g_ascii_isdigit(*digit) && digit < text + 9; digit++)
        whole = 10 * whole + (uint32_t)(*digit - '0');
    if (digit > text && !*digit)
        return whole;
    char *end;
    double value = g_ascii_strtod(text, &end);
    return end > text && !*end && isfinite(value) ? value : NAN;
}
