#include "capture/settings.h"

#include "capture/array.h"
#include "capture/counters/mali_counters.h"
#include "capture/platform.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

bool cap_parse_number(const char **text, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return false;
    return *text != start;
}

static bool parse_path(char absolute[PATH_MAX], const char *text)
{
    enum { ROOM_FOR_FILE_NAMES = 256 };
    char path[PATH_MAX] = "";
    if (text[0] != '/' && !cap_base_directory(path, sizeof(path)))
        memcpy(path, ".", 2);
    size_t used = strlen(path);
    if (!*text || used + strlen(text) + ROOM_FOR_FILE_NAMES > sizeof(path))
        return false;
    snprintf(path + used, sizeof(path) - used, "%s%s", used ? "/" : "", text);
    memcpy(absolute, path, sizeof(path));
    return true;
}

static bool parse_output(struct cap_settings *settings, const char *text)
{
    return parse_path(settings->output, text);
}

static bool parse_trial(struct cap_settings *settings, const char *text)
{
    return parse_path(settings->trial, text);
}

static bool parse_frames(struct cap_settings *settings, const char *text)
{
    uint64_t first, last;
    if (!cap_parse_number(&text, &first))
        return false;
    last = first;
    if (*text == '-') {
        last = UINT64_MAX;
        if (*++text && !cap_parse_number(&text, &last))
            return false;
    }
    if (*text || last < first)
        return false;
    settings->first_frame = first;
    settings->last_frame = last;
    return true;
}

static bool parse_choice(const char *text, const char *no, const char *yes, bool *choice)
{
    if (strcmp(text, no) != 0 && strcmp(text, yes) != 0)
        return false;
    *choice = strcmp(text, yes) == 0;
    return true;
}

static bool parse_frame_on(struct cap_settings *settings, const char *text)
{
    return parse_choice(text, "present", "submit", &settings->frame_on_submit);
}

static bool parse_gpu_time(struct cap_settings *settings, const char *text)
{
    return parse_choice(text, "off", "on", &settings->gpu_time);
}

static bool parse_run(struct cap_settings *settings, const char *text)
{
    size_t size = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (size == 0 || text[size] || size >= sizeof(settings->run))
        return false;
    memcpy(settings->run, text, size + 1);
    return true;
}

static bool is_word(const char *text, size_t size, const char *word)
{
    return size == strlen(word) && memcmp(text, word, size) == 0;
}

static bool parse_counters(struct cap_settings *settings, const char *text)
{
    struct cap_counter_settings counters = {.list = strcmp(text, "list") == 0,
                                            .isolated = settings->counters.isolated,
                                            .period_ns = settings->counters.period_ns};
    size_t used = 0, names = 0;
    for (bool more = !counters.list; more; text++) {
        text += strspn(text, " ");
        size_t size = strcspn(text, ",");
        more = text[size] == ',';
        if (is_word(text, size, CAP_STATISTICS_SOURCE))
            counters.stats = true;
        else if (is_word(text, size, CAP_MALI_SOURCE))
            counters.mali = true;
        else if (size && used + size + 2 <= sizeof(counters.named) && names++ < CAP_MAX_COUNTERS)
            used += (size_t)snprintf(counters.named + used, size + 2, "%s%.*s", used ? "," : "",
                                     (int)size, text);
        else
            return false;
        text += size;
    }
    settings->counters = counters;
    return true;
}

static bool parse_counter_method(struct cap_settings *settings, const char *text)
{
    return parse_choice(text, "overlapped", "isolated", &settings->counters.isolated);
}

static bool parse_within(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    return cap_parse_number(&text, number) && !*text && *number >= least && *number <= most;
}

static bool parse_counter_period(struct cap_settings *settings, const char *text)
{
    uint64_t microseconds;
    if (!parse_within(text, 100, 100000, &microseconds))
        return false;
    settings->counters.period_ns = microseconds * 1000;
    return true;
}

static bool parse_streamline(struct cap_settings *settings, const char *text)
{
    return parse_choice(text, "off", "on", &settings->streamline) ||
           parse_choice(text, "0", "1", &settings->streamline);
}

static bool parse_streamline_port(struct cap_settings *settings, const char *text)
{
    uint64_t port;
    if (!parse_within(text, 1, UINT16_MAX, &port))
        return false;
    settings->streamline_port = (uint16_t)port;
    return true;
}

const struct cap_setting cap_settings_table[] = {
    {"output", "DIR", "where to write the capture (default: " CAP_DEFAULT_OUTPUT ")",
     "a path that is neither empty nor too long", parse_output},
    {"frames", "A-B", "record only these frames, counted from 0; also A or A-",
     "a range such as 100-199", parse_frames},
    {"frame-on", "EVENT", "what ends a frame: present (default) or submit", "present or submit",
     parse_frame_on},
    {"gpu-time", "on|off", "time each pass on the GPU (default: on)", "on or off", parse_gpu_time},
    {"counters", "SET", "count for each pass: stats, mali, or the driver's counters by name",
     "stats, mali or up to 64 names from 'tilemeter counters --list', between commas",
     parse_counters},
    {"counter-method", "METHOD", "for mali: overlapped (default), or isolated: exact, but slow",
     "overlapped or isolated", parse_counter_method},
    {"counter-period", "US", "microseconds between overlapped samples (default: 500)",
     "a number from 100 to 100000", parse_counter_period},
    {"trial", "PLAN", "change the app's rendering by a plan that 'tilemeter try' wrote",
     "a path that is neither empty nor too long", parse_trial},
    {"streamline", NULL, "show passes and frames live in Arm Streamline, through a local gatord",
     "on or off", parse_streamline},
    {"streamline-port", "PORT", "with --streamline: use TCP on this machine; gatord has port 8083",
     "a number from 1 to 65535", parse_streamline_port},
    {"run", "ID", "the name of this run (default: the date and time)",
     "up to 47 letters, digits, - and _", parse_run},
};
const size_t cap_settings_count = CAP_COUNT(cap_settings_table);

void cap_settings_init(struct cap_settings *settings)
{
    *settings = (struct cap_settings){
        .last_frame = UINT64_MAX, .gpu_time = true, .counters.period_ns = 500000};
    if (!parse_output(settings, CAP_DEFAULT_OUTPUT))
        snprintf(settings->output, sizeof(settings->output), CAP_DEFAULT_OUTPUT);

    uint64_t now = cap_realtime_ns();
    time_t seconds = (time_t)(now / 1000000000);
    struct tm utc;
    size_t size =
        strftime(settings->run, sizeof(settings->run), "%Y%m%d-%H%M%S", gmtime_r(&seconds, &utc));
    snprintf(settings->run + size, sizeof(settings->run) - size, "-%06u",
             (unsigned)(now / 1000 % 1000000));
}

void cap_settings_load(struct cap_settings *settings)
{
    for (size_t i = 0; i < cap_settings_count; i++) {
        const struct cap_setting *setting = &cap_settings_table[i];
        const char *text = cap_setting_text(setting->name);
        if (text && !setting->parse(settings, text)) {
            char variable[64];
            cap_setting_variable(setting->name, variable, sizeof(variable));
            cap_warn("ignoring %s, which must be %s", variable, setting->expected);
        }
    }
}
