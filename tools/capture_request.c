#include "tools/capture_request.h"

#include "capture/platform.h"
#include "tools/cli.h"
#include "tools/doctor/counter_list.h"
#include "tools/report/report.h"
#include "tools/report/text.h"

void capture_request_clear(struct capture_request *request)
{
    for (size_t i = 0; i < cap_settings_count; i++)
        g_clear_pointer(&request->texts[i], g_free);
}

GOptionEntry *capture_request_options(struct capture_request *request, const GOptionEntry *own)
{
    g_assert(cap_settings_count <= MAX_SETTINGS);
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own && own->long_name; own++)
        g_array_append_val(entries, *own);
    for (size_t i = 0; i < cap_settings_count; i++) {
        const struct cap_setting *setting = &cap_settings_table[i];
        const GOptionEntry entry = {
            .long_name = setting->name,
            .short_name = g_str_equal(setting->name, "output") ? 'o' : '\0',
            .arg = setting->value_name ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
            .arg_data = setting->value_name ? (void *)&request->texts[i] : &request->switches[i],
            .description = setting->help,
            .arg_description = setting->value_name,
        };
        g_array_append_val(entries, entry);
    }
    return (void *)g_array_free(entries, FALSE);
}

static size_t row_of(const char *name)
{
    for (size_t i = 0; i < cap_settings_count; i++)
        if (g_str_equal(cap_settings_table[i].name, name))
            return i;
    g_assert_not_reached();
}

void capture_request_set(struct capture_request *request, const char *name, const char *text)
{
    char **slot = &request->texts[row_of(name)], *copy = g_strdup(text);
    g_free(*slot);
    *slot = copy;
}

const char *capture_request_text(const struct capture_request *request, const char *name)
{
    return request->texts[row_of(name)];
}

/* An inherited run ID would mix this run with another, and a plan would change its rendering. */
static bool is_inherited(const char *name)
{
    return !g_str_equal(name, "run") && !g_str_equal(name, "trial");
}

bool capture_request_settle(struct capture_request *request)
{
    struct cap_settings *settings = &request->settings;
    cap_settings_init(settings);
    for (size_t i = 0; i < cap_settings_count; i++) {
        const struct cap_setting *setting = &cap_settings_table[i];
        if (request->switches[i])
            capture_request_set(request, setting->name, "on");
        if (!request->texts[i] && is_inherited(setting->name))
            request->texts[i] = g_strdup(cap_setting_text(setting->name));
        const char *text = request->texts[i];
        if (text && !setting->parse(settings, text)) {
            complain("--%s must be %s, not '%s'", setting->name, setting->expected, text);
            return false;
        }
    }
    /* Every child process must agree on these, wherever it runs. */
    capture_request_set(request, "output", settings->output);
    capture_request_set(request, "run", settings->run);
    if (!capture_has_run(settings->output, settings->run))
        return true;
    complain("%s already has a run '%s'", settings->output, settings->run);
    return false;
}

void capture_request_export(const struct capture_request *request, char ***environment)
{
    for (size_t i = 0; i < cap_settings_count; i++) {
        char variable[64];
        cap_setting_variable(cap_settings_table[i].name, variable, sizeof(variable));
        *environment = request->texts[i]
                           ? g_environ_setenv(*environment, variable, request->texts[i], TRUE)
                           : g_environ_unsetenv(*environment, variable);
    }
}

bool capture_request_report(const struct capture_request *request, FILE *out)
{
    const struct cap_settings *settings = &request->settings;
    if (settings->counters.list) {
        counter_list_print(counter_list_read(settings->output, settings->run), out);
        return true;
    }
    struct capture *capture =
        capture_load_timelines(settings->output, settings->run, CAP_UNKNOWN, LOADING_FRAMES);
    if (!capture)
        return false;
    fputc('\n', stderr);
    g_ptr_array_set_size(capture->other_runs, 0);
    report_table(capture, &(struct report_options){.fps = DEFAULT_FPS}, out);
    capture_free(capture);

    g_autofree char *quoted = g_shell_quote(settings->output);
    fputc('\n', out);
    text_print_line(
        out, "For more: tilemeter report %s [--attachments] [--estimates] [--html FILE]", quoted);
    return true;
}
