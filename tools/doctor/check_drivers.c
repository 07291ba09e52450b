#include "tools/doctor/checkup.h"

#include "tools/doctor/probe.h"
#include "tools/doctor/subject.h"
#include "tools/launch.h"
#include "tools/report/text.h"
#include "tools/report/words.h"

#include <dlfcn.h>

struct api {
    const char *interposer, *driver_fix, *interposer_fix, *timer_fix;
};

static const struct api vulkan = {
    .interposer = "layer",
    .driver_fix = "update or remove this driver, or name another in VK_DRIVER_FILES; "
                  "'VK_LOADER_DEBUG=all vulkaninfo' shows what is loaded",
    .interposer_fix = "install tilemeter again; 'VK_LOADER_DEBUG=layer tilemeter run -- "
                      "vulkaninfo' shows what the loader does with the layer",
    .timer_fix = "bytes are still reported; times need a driver with timestamp queries",
};

static const struct api gles = {
    .interposer = "shim",
    .driver_fix = "update this driver, or try LIBGL_ALWAYS_SOFTWARE=1; 'EGL_LOG_LEVEL=debug "
                  "eglinfo' shows what is loaded",
    .interposer_fix = "install tilemeter again, and take other libraries out of LD_PRELOAD",
    .timer_fix = "bytes are still reported; times need a driver with GL_EXT_disjoint_timer_query",
};

static const char *fact(const json_t *facts, const char *key)
{
    const char *text = json_string_value(json_object_get(facts, key));
    return text ? text : "?";
}

static void add_failure(struct checkup *checkup, const char *name, enum health health,
                        const char *fix, const struct probe *probe)
{
    checkup_add(checkup, name, health, fix, "%s%s%s",
                probe->failure ? probe->failure : "the test pass was not recorded",
                *probe->said ? ": " : "", probe->said);
}

/* Opening a loader starts no driver, so that is safe here. */
static bool has_library(const char *name)
{
    return dlopen(name, RTLD_LAZY) != NULL;
}

/* The subject's pass, if the capture has it with the right bytes. */
static const struct pass *recorded_pass(const struct probe *probe, enum cap_api api,
                                        const struct stream **stream)
{
    /* Under Zink, a GL program has a Vulkan stream too. */
    for (guint s = 0; probe->capture && s < probe->capture->streams->len; s++) {
        *stream = probe->capture->streams->pdata[s];
        const GPtrArray *passes = (*stream)->passes;
        const struct pass *pass = passes->len ? passes->pdata[0] : NULL;
        if ((*stream)->process.api == api && pass &&
            pass->traffic.store_bytes == 4 * SUBJECT_SIZE * SUBJECT_SIZE)
            return pass;
    }
    return NULL;
}

static void check_counters(struct checkup *checkup, const json_t *offers, enum cap_api api)
{
    const char *fix = "where the GPU has no source of counters, 'tilemeter counters DIR --import "
                      "FILE' takes another profiler's";
    size_t d, s;
    const json_t *device, *source;
    json_array_foreach (offers, d, device) {
        if (!g_str_equal(fact(device, "api"), cap_api_name(api)))
            continue;
        if (json_is_string(json_object_get(device, "problem")))
            checkup_add(checkup, "counters", HEALTH_MISSING, fix, "%s", fact(device, "problem"));
        json_array_foreach (json_object_get(device, "sources"), s, source) {
            size_t count = json_array_size(json_object_get(source, "counters"));
            g_autofree char *amount = text_count(count, "counter", "counters");
            if (count)
                checkup_add(checkup, "counters", HEALTH_OK, NULL, "%s: %s", fact(source, "source"),
                            amount);
            else
                checkup_add(checkup, "counters", HEALTH_MISSING, fix, "%s: %s",
                            fact(source, "source"), fact(source, "problem"));
        }
    }
}

/* For a driver that is known to work without us. Returns whether it does with us too. */
static bool check_capture(struct checkup *checkup, const struct api *api,
                          struct probe_request request)
{
    request.mode = PROBE_LAUNCHED;
    g_auto(Probe) probe = probe_run(request);
    enum cap_api kind = api == &vulkan ? CAP_API_VULKAN : CAP_API_GLES;
    const struct stream *stream;
    const struct pass *pass = recorded_pass(&probe, kind, &stream);
    if (!pass) {
        add_failure(checkup, api->interposer, HEALTH_BROKEN, api->interposer_fix, &probe);
        return false;
    }
    checkup_add(checkup, api->interposer, HEALTH_OK, NULL, "loads, and recorded a test pass");
    const char *untimed = pass_why_no_time(pass);
    if (untimed)
        checkup_add(checkup, "timers", HEALTH_MISSING, api->timer_fix, "%s", untimed);
    else
        checkup_add(checkup, "timers", HEALTH_OK, NULL, "timed the pass; the GPU's clock is %s",
                    stream->clock == CAP_CLOCK_CALIBRATED ? "calibrated against the CPU's"
                                                          : "matched to the CPU's by estimate");
    check_counters(checkup, probe.offers, kind);
    checkup->can_capture = true;
    return true;
}

static void check_implicit_layer(struct checkup *checkup, struct probe_request request)
{
    request.mode = PROBE_IMPLICIT;
    g_auto(Probe) probe = probe_run(request);
    const struct stream *stream;
    if (recorded_pass(&probe, CAP_API_VULKAN, &stream)) {
        checkup_add(checkup, "implicit layer", HEALTH_OK, NULL, "TILEMETER=1 records an app");
        return;
    }
    g_autofree char *share = launch_installed_path(LAYER_MANIFEST_FROM_TOOL "/../../..");
    g_autofree char *fix = g_getenv("TILEMETER_DISABLE")
                               ? g_strdup("unset TILEMETER_DISABLE")
                               : g_strdup_printf("add %s to XDG_DATA_DIRS", share);
    checkup_add(checkup, "implicit layer", HEALTH_MISSING, fix,
                "TILEMETER=1 has no effect; 'tilemeter run' does not need it");
}

static void check_vulkan_devices(struct checkup *checkup, const json_t *devices)
{
    struct probe_request request = {.job = PROBE_VULKAN, .seconds = checkup->seconds};
    bool tried_implicit = false;
    const json_t *device;
    json_array_foreach (devices, request.device, device) {
        checkup_section(checkup, "Vulkan on %s", fact(device, "name"));
        if (!json_is_true(json_object_get(device, "can_draw"))) {
            checkup_add(checkup, "test pass", HEALTH_MISSING, "try 'tilemeter run' with your app",
                        "not run, as it needs Vulkan 1.1 and a graphics queue");
            continue;
        }
        g_auto(Probe) bare = probe_run(request);
        if (bare.failure) {
            add_failure(checkup, "driver", HEALTH_BROKEN, vulkan.driver_fix, &bare);
            continue;
        }
        checkup_add(checkup, "driver", HEALTH_OK, NULL, "%s, Vulkan %s", fact(device, "driver"),
                    fact(device, "version"));
        if (check_capture(checkup, &vulkan, request) && !tried_implicit) {
            check_implicit_layer(checkup, request);
            tried_implicit = true;
        }
    }
}

void check_vulkan(struct checkup *checkup)
{
    checkup_section(checkup, "Vulkan");
    if (!has_library("libvulkan.so.1")) {
        checkup_add(checkup, "loader", HEALTH_MISSING, "install it (Debian: libvulkan1)",
                    "libvulkan.so.1 was not found");
        return;
    }
    g_auto(Probe) list =
        probe_run((struct probe_request){.job = PROBE_LIST_VULKAN, .seconds = checkup->seconds});
    checkup_add(checkup, "loader", HEALTH_OK, NULL, "libvulkan.so.1%s%s",
                list.failure ? "" : ", version ", list.failure ? "" : fact(list.facts, "loader"));
    if (list.died)
        add_failure(checkup, "driver", HEALTH_BROKEN, vulkan.driver_fix, &list);
    else if (list.failure)
        add_failure(checkup, "driver", HEALTH_MISSING,
                    g_getenv("VK_DRIVER_FILES") || g_getenv("VK_ICD_FILENAMES")
                        ? "correct or unset VK_DRIVER_FILES and VK_ICD_FILENAMES"
                        : "install your GPU's, or one that needs no GPU (Debian: "
                          "mesa-vulkan-drivers)",
                    &list);
    else
        check_vulkan_devices(checkup, json_object_get(list.facts, "devices"));
}

void check_gles(struct checkup *checkup)
{
    checkup_section(checkup, "OpenGL ES");
    if (!has_library("libEGL.so.1")) {
        checkup_add(checkup, "loader", HEALTH_MISSING, "install it (Debian: libegl1)",
                    "libEGL.so.1 was not found");
        return;
    }
    checkup_add(checkup, "loader", HEALTH_OK, NULL, "libEGL.so.1");
    const struct probe_request request = {.job = PROBE_GLES, .seconds = checkup->seconds};
    g_auto(Probe) bare = probe_run(request);
    if (bare.died || (bare.failure && json_object_get(bare.facts, "name"))) {
        add_failure(checkup, "driver", HEALTH_BROKEN, gles.driver_fix, &bare);
    } else if (bare.failure) {
        add_failure(checkup, "driver", HEALTH_MISSING,
                    "install your GPU's, or one that needs no GPU (Debian: libegl-mesa0 and "
                    "libgl1-mesa-dri)",
                    &bare);
    } else {
        checkup_add(checkup, "driver", HEALTH_OK, NULL, "%s, %s", fact(bare.facts, "name"),
                    fact(bare.facts, "version"));
        check_capture(checkup, &gles, request);
    }
}
