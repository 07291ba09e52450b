/* Counters for each pass of one context. A span runs from a pass's first call to its last, and
 * keeps its results until the GPU has them. Call these only if `context->counting` is set. */
#pragma once
#include "capture/pass.h"
#include "gles-shim/gl.h"

struct shim_context;

/* For glBeginPerfMonitorAMD, which has no target. */
#define SHIM_MONITOR_TARGET GL_PERFMON_RESULT_AMD

/* Sets `context->counting` if the settings ask for counters that the context has. */
void shim_counting_start(struct shim_context *context);
void shim_counting_free(struct shim_context *context); /* makes no GL call */

/* True if it waited for the GPU, so that an earlier timestamp is too early. */
bool shim_span_begin(struct shim_context *context, enum cap_operation operation);

/* At a pass's last call. If the pass goes on after all, its counters are unknown. */
void shim_span_end(struct shim_context *context);

/* Waits for an isolated pass that has ended. Without this call, that happens when the pass is
 * recorded; so that a swap can still drop the window's depth. */
void shim_span_settle(struct shim_context *context);

/* `execution` is CAP_UNKNOWN if the pass was not recorded. */
void shim_span_recorded(struct shim_context *context, enum cap_operation operation,
                        uint64_t execution);

/* Takes the results that are ready. Only after a submit, and with no query buffer bound. */
void shim_counting_collect(struct shim_context *context);
bool shim_counting_awaits(const struct shim_context *context);

/* Before the app begins or ends a query on this target; 0 stands for all. */
void shim_counting_give_way(struct shim_context *context, GLenum target);

bool shim_counting_owns_query(const struct shim_context *context, GLuint name);
void shim_counting_yield_queries(struct shim_context *context);
