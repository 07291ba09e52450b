#include "tools/counters/names.h"

#include "capture/counters/mali_counters.h"
#include "tools/counters/derived.h"

#include <string.h>

enum { CORE_BEAT_BYTES = 16 };

/* Arm's names, as its Perfetto producer and Streamline's charts spell them, and Qualcomm's.
 * External beats are left out, because an import does not give the bus's width. */
static const struct alias {
    const char *known_as, *words;
    double scale;
} aliases[] = {
    {"external_read_bytes", "output external read bytes", 1},
    {"external_read_bytes", "external bus bytes read bytes", 1},
    {"external_read_bytes", "read total bytes per sec", 1},
    {"external_write_bytes", "output external write bytes", 1},
    {"external_write_bytes", "external bus bytes write bytes", 1},
    {"external_write_bytes", "write total bytes per sec", 1},
    {"external_read_stall_cycles", "output external read stall cycles", 1},
    {"external_read_stall_cycles", "external bus stall cycles read stall", 1},
    {"external_read_stall_cycles", "external bus stall cycles read stalls", 1},
    {"external_write_stall_cycles", "output external write stall cycles", 1},
    {"external_write_stall_cycles", "external bus stall cycles write stall", 1},
    {"external_write_stall_cycles", "external bus stall cycles write stalls", 1},
    {"read_stall_rate", "output external read stall percentage", 1},
    {"read_stall_rate", "external bus stall rate read stall rate", 1},
    {"write_stall_rate", "output external write stall percentage", 1},
    {"write_stall_rate", "external bus stall rate write stall rate", 1},
    {"gpu_active_cycles", "gpu cycles gpu active", 1},
    {"tile_write_bytes", "tile unit write bytes to l2 memory system", 1},
    {"tile_write_bytes", "shader core l2 write bytes tile unit bytes", 1},
    {"tile_write_bytes", "tile unit write beats to l2 memory system", CORE_BEAT_BYTES},
    {"tile_write_bytes", "shader core l2 writes tile unit beats", CORE_BEAT_BYTES},
    {"tile_write_bytes", "shader core writes tile unit write beats", CORE_BEAT_BYTES},
    {"load_store_write_bytes", "load store unit write bytes to l2 memory system", 1},
    {"load_store_write_bytes", "shader core l2 write bytes load store unit bytes", 1},
    {"load_store_write_bytes", "load store unit write beats to l2 memory system", CORE_BEAT_BYTES},
    {"load_store_write_bytes", "shader core l2 writes load store unit beats", CORE_BEAT_BYTES},
    {"input_primitives", "total input primitives", 1},
    {"input_primitives", "input primitives input primitives", 1},
    {"visible_primitives", "primitive culling visible primitives", 1},
    {"sample_culled_primitives", "sample test culled primitives", 1},
    {"sample_culled_primitives", "primitive culling sample test culled primitives", 1},
    {"visible_rate", "visible primitive percentage", 1},
    {"visible_rate", "primitive culling rate visible primitive rate", 1},
    {"sample_cull_rate", "sample test cull percentage", 1},
    {"sample_cull_rate", "primitive culling rate sample culled primitive rate", 1},
    {"late_depth_test_rate", "late zs tested quad percentage", 1},
    {"late_depth_test_rate", "zs unit test rate late zs test rate", 1},
    {"late_depth_kill_rate", "late zs killed quad percentage", 1},
    {"late_depth_kill_rate", "zs unit test rate late zs kill rate", 1},
    {"core_active_cycles", "execution core active cycles", 1},
    {"core_active_cycles", "shader core cycles execution core active", 1},
    {"arithmetic_cycles", "arithmetic unit issue cycles", 1},
    {"load_store_cycles", "load store unit issue cycles", 1},
    {"varying_cycles", "varying unit issue cycles", 1},
    {"texture_cycles", "texture unit issue cycles", 1},
    {"arithmetic_utilization", "arithmetic unit utilization", 1},
    {"arithmetic_utilization", "shader core unit utilization arithmetic unit utilization", 1},
    {"arithmetic_utilization", "percent shader alu capacity utilized", 1},
    {"load_store_utilization", "load store unit utilization", 1},
    {"load_store_utilization", "shader core unit utilization load store unit utilization", 1},
    {"varying_utilization", "varying unit utilization", 1},
    {"varying_utilization", "shader core unit utilization varying unit utilization", 1},
    {"texture_utilization", "texture unit utilization", 1},
    {"texture_utilization", "shader core unit utilization texture unit utilization", 1},
};

/* In "load/store" and "read/write" a slash does not divide. */
static bool divides(const char *after_slash)
{
    return g_ascii_strncasecmp(after_slash, "store", 5) != 0 &&
           g_ascii_strncasecmp(after_slash, "write", 5) != 0 &&
           g_ascii_strncasecmp(after_slash, "stencil", 7) != 0 &&
           g_ascii_strncasecmp(after_slash, "compute", 7) != 0;
}

char *name_words(const char *name)
{
    GString *words = g_string_new(" ");
    for (const char *next = name; *next; next++) {
        bool is_in_word = g_ascii_isalnum(*next) || (*next & 0x80);
        bool follows_lower = next > name && g_ascii_islower(next[-1]);
        bool ends_hertz = g_str_has_prefix(next, "Hz") || g_str_has_prefix(next, "B/");
        if ((!is_in_word || (g_ascii_isupper(*next) && follows_lower && !ends_hertz)) &&
            words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
        if (is_in_word)
            g_string_append_c(words, g_ascii_tolower(*next));
        else if (*next == '%')
            g_string_append(words, "percent ");
        else if (*next == '/' && divides(next + 1))
            g_string_append(words, "per ");
    }
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
    return g_string_free(words, FALSE);
}

/* `choices` is a pattern that must match whole words. */
static bool has_word(const char *words, const char *choices)
{
    g_autofree char *pattern = g_strdup_printf(" (%s) ", choices);
    return g_regex_match_simple(pattern, words, G_REGEX_RAW, 0);
}

/* As in "Write bytes (MB)". Without this, megabytes would be shown and modelled as bytes. */
static void take_byte_multiple(struct counter *counter, const char *text)
{
    static const struct {
        const char *pattern, *unit;
        double bytes;
    } multiples[] = {{"[kK]B", "kB", 1e3},   {"MB", "MB", 1e6},      {"GB", "GB", 1e9},
                     {"KiB", "KiB", 0x1p10}, {"MiB", "MiB", 0x1p20}, {"GiB", "GiB", 0x1p30}};
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        g_autofree char *pattern =
            g_strdup_printf("(^|[^A-Za-z])%s($|[^A-Za-z])", multiples[i].pattern);
        if (!g_regex_match_simple(pattern, text, G_REGEX_RAW, 0))
            continue;
        g_autofree char *unit =
            g_strconcat(multiples[i].unit, counter->kind == COUNTER_RATE ? "/s" : "", NULL);
        counter->unit = g_intern_string(unit);
        counter->known_scale = multiples[i].bytes;
    }
}

void counter_guess_kind(struct counter *counter, const char *unit_text)
{
    g_autofree char *text = g_strconcat(counter->name, " ", unit_text, NULL);
    g_autofree char *words = name_words(text);
    bool has_bytes = has_word(words, "bytes");
    const char *unit = "";
    counter->kind = COUNTER_LEVEL;
    if (has_word(words, "percent|percentage|pct|util|utili[sz]ation|occupancy")) {
        unit = "percent";
    } else if (has_word(words, "per (s|sec|second)|[kmg]?bps|fps") ||
               (has_word(words, "bandwidth|bw|throughput") && !has_word(words, "bytes|beats"))) {
        counter->kind = COUNTER_RATE;
        unit = has_bytes ? "bytes/s" : "";
    } else if (!has_word(words, "per (?!sample |bin )\\w+|rate|ratio|avg|average|mean|[kmg]?hz|"
                                "freq|frequency|temp|temperature|power|watts|voltage|overdraw")) {
        counter->kind = COUNTER_COUNT;
        unit = has_bytes ? "bytes" : has_word(words, "cycles") ? "cycles" : "";
    }
    counter->unit = g_intern_static_string(unit);
    if (counter->kind != COUNTER_LEVEL)
        take_byte_multiple(counter, text);
}

enum name_hint counter_name_hint(const char *name, const char *unit_text)
{
    g_autofree char *text = g_strconcat(name, " ", unit_text, NULL);
    g_autofree char *words = name_words(text);
    if (has_word(words, "bytes?|[kmg]i? ?b|beats?|cycles?|count"))
        return HINT_COUNT;
    if (has_word(words, "busy|load(?! store)|usage|used|utili[sz]ed|activity|active|idle|stalled|"
                        "starved|efficiency|fraction|share|level"))
        return HINT_SHARE;
    if (has_word(words, "clock|clk|speed|latency"))
        return HINT_READING;
    return has_word(words, "\\w+[^su ]s") ? HINT_COUNT : HINT_NONE;
}

static const struct cap_counter *find_recorded(const char *name)
{
    for (size_t i = 0; i < CAP_STAT_COUNT + CAP_MALI_COUNTER_COUNT; i++) {
        const struct cap_counter *ours =
            i < CAP_STAT_COUNT ? &cap_statistics[i] : &cap_mali_counters[i - CAP_STAT_COUNT];
        if (g_str_equal(ours->name, name))
            return ours;
    }
    return NULL;
}

void counter_recognise(struct counter *counter)
{
    g_autofree char *all_words = name_words(counter->name);
    char *words = g_strstrip(all_words + (g_str_has_prefix(all_words, " mali ") ? 5 : 0));
    const struct alias *alias = aliases, *end = aliases + G_N_ELEMENTS(aliases);
    while (alias < end && !g_str_equal(alias->words, words))
        alias++;
    const char *name = alias < end ? alias->known_as : g_strdelimit(words, " ", '_');
    const struct cap_counter *recorded = find_recorded(name);
    const struct derivation *derived = derivation_named(name);
    /* A level cannot stand for a count, nor the reverse. */
    if (counter->kind == COUNTER_LEVEL ? !derived : !recorded)
        return;
    counter->known_as = g_intern_string(name);
    counter->known_scale *= alias < end ? alias->scale : 1;
    if (derived && !*counter->unit)
        counter->unit = g_intern_static_string(derived->unit);
    if (!*counter->description && counter->known_scale == 1)
        counter->description =
            g_intern_static_string(derived ? derived->description : recorded->description);
}
