/* Pipeline statistics on desktop GL, and the one that GLES has. */
#include "gles-shim/counters/meter.h"

#include <math.h>
#include <stdlib.h>

static const GLenum desktop_targets[CAP_STAT_COUNT] = {
    [CAP_STAT_VERTICES] = GL_VERTICES_SUBMITTED,
    [CAP_STAT_PRIMITIVES] = GL_PRIMITIVES_SUBMITTED,
    [CAP_STAT_VERTEX_INVOCATIONS] = GL_VERTEX_SHADER_INVOCATIONS,
    [CAP_STAT_CLIPPED_PRIMITIVES] = GL_CLIPPING_OUTPUT_PRIMITIVES,
    [CAP_STAT_FRAGMENT_INVOCATIONS] = GL_FRAGMENT_SHADER_INVOCATIONS,
    [CAP_STAT_COMPUTE_INVOCATIONS] = GL_COMPUTE_SHADER_INVOCATIONS,
};

static const struct cap_counter generated_primitives = {
    "primitives", "Points, lines and triangles, after any tessellation and geometry shaders.",
    CAP_UNIT_ITEMS};

struct statistics {
    struct shim_meter meter;
    PFNGLBEGINQUERYPROC BeginQuery;
    PFNGLENDQUERYPROC EndQuery;
    PFNGLGETQUERYOBJECTUIVPROC GetQueryObjectuiv;
    PFNGLGETQUERYOBJECTUI64VEXTPROC GetQueryObjectui64v; /* may be NULL */
    GLuint names[SHIM_SPANS * CAP_STAT_COUNT];
};

static GLuint name_of(const struct shim_meter *meter, uint32_t span, uint32_t counter)
{
    return meter->names.items[span * meter->count + counter];
}

static bool begin(struct shim_meter *meter, struct shim_context *context, uint32_t span)
{
    (void)context;
    for (uint32_t i = 0; i < meter->count; i++)
        ((struct statistics *)meter)->BeginQuery(meter->targets[i], name_of(meter, span, i));
    return true;
}

static void end(struct shim_meter *meter, uint32_t span)
{
    (void)span;
    for (uint32_t i = 0; i < meter->count; i++)
        ((struct statistics *)meter)->EndQuery(meter->targets[i]);
}

static bool read_queries(struct shim_meter *meter, uint32_t span, double *values)
{
    const struct statistics *gl = (struct statistics *)meter;
    for (uint32_t i = 0; i < meter->count; i++) {
        GLuint name = name_of(meter, span, i), ready = GL_FALSE, narrow = UINT32_MAX;
        GLuint64 wide = UINT64_MAX;
        gl->GetQueryObjectuiv(name, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (!ready)
            return false;
        if (gl->GetQueryObjectui64v)
            gl->GetQueryObjectui64v(name, GL_QUERY_RESULT, &wide);
        else
            gl->GetQueryObjectuiv(name, GL_QUERY_RESULT, &narrow);
        /* A count that overflows stops at the largest value, and a lost context writes none. */
        values[i] = wide != UINT64_MAX ? (double)wide : narrow != UINT32_MAX ? (double)narrow : NAN;
    }
    return true;
}

/* A driver may offer a statistic with no bits, and then counts nothing. */
static bool is_counted(const struct shim_driver *gl, enum cap_statistic statistic)
{
    if (statistic == CAP_STAT_COMPUTE_INVOCATIONS && gl->version < 43 &&
        !shim_driver_has(gl, "GL_ARB_compute_shader"))
        return false;
    PFNGLGETQUERYIVPROC get = (PFNGLGETQUERYIVPROC)shim_driver_find("GetQueryiv", "");
    GLint bits = 0;
    if (get)
        get(desktop_targets[statistic], GL_QUERY_COUNTER_BITS_EXT, &bits);
    return bits > 0;
}

static uint32_t choose(const struct shim_driver *gl, struct cap_counter *counters, GLenum *targets)
{
    uint32_t count = 0;
    if (!gl->es && (gl->version >= 46 || shim_driver_has(gl, "GL_ARB_pipeline_statistics_query")))
        for (int statistic = 0; statistic < CAP_STAT_COUNT; statistic++)
            if (is_counted(gl, statistic)) {
                counters[count] = cap_statistics[statistic];
                targets[count++] = desktop_targets[statistic];
            }
    if (count == 0 &&
        (shim_driver_is(gl, 32, 30) || shim_driver_has(gl, "GL_EXT_geometry_shader") ||
         shim_driver_has(gl, "GL_OES_geometry_shader"))) {
        counters[count] = generated_primitives;
        targets[count++] = GL_PRIMITIVES_GENERATED;
    }
    return count;
}

static bool load(struct statistics *gl)
{
    return LOAD(BeginQuery) && LOAD(EndQuery) && LOAD(GetQueryObjectuiv);
}

struct shim_meter *shim_statistics_open(struct shim_context *context)
{
    struct statistics *statistics = calloc(1, sizeof(*statistics));
    if (!statistics) {
        cap_stream_out_of_memory(context->stream);
        return NULL;
    }
    struct shim_meter *meter = &statistics->meter;
    *meter = (struct shim_meter){.begin = begin, .end = end, .read = read_queries};
    bool only_listed = cap_stream_settings(context->stream)->counters.list;
    struct cap_counter counters[CAP_STAT_COUNT];
    if (context->gl.GenQueries && load(statistics))
        meter->count = choose(&context->gl, counters, meter->targets);
    meter->set = cap_stream_counter_set(
        context->stream,
        &(struct cap_counter_set){
            CAP_STATISTICS_SOURCE, only_listed ? CAP_METHOD_OFFERED : CAP_METHOD_QUERY,
            meter->count, counters,
            meter->count ? NULL : "a context has no query for them; GLES has one from 3.2"});
    if (only_listed || !meter->count) {
        free(statistics);
        return NULL;
    }
    statistics->GetQueryObjectui64v = context->gl.es ? NULL : context->gl.GetQueryObjectui64v;
    if (shim_generate_queries(context, &meter->names, statistics->names, SHIM_SPANS * meter->count))
        return meter;
    free(statistics);
    return NULL;
}
