/* An EGL vendor library that wraps Mesa's, so that it lies below the shim however that finds its
 * functions. It adds what no driver here has, and logs what reaches it.
 *
 * The log is on standard error, a line for each call:
 *
 *     driver: push TEXT | pop | marker TEXT | end-marker | timer | draw | finish | age | stall
 *             | bind | invalidate | discard | blit
 *
 * where `stall` is a request for a query result that was not ready. */
#pragma once

/* For __EGL_VENDOR_LIBRARY_FILENAMES. The second is the driver of null_calls.c, which logs nothing.
 */
#define FAKE_GL_MANIFEST TILEMETER_BUILD_DIR "/tests/gles/fake_driver/fake_gl_driver.json"
#define NULL_GL_MANIFEST TILEMETER_BUILD_DIR "/tests/gles/fake_driver/null_gl_driver.json"

#define FAKE_LOG_PREFIX "driver: "

/* A list of these words:
 *
 *     multiview   OVR_multiview; it draws the first view only
 *     damage      buffer age, partial update and swap with damage
 *     markers     EXT_debug_marker in place of KHR_debug
 *     monitors    AMD_performance_monitor, with the counters that monitors.c lists
 *     no-timers   no EXT_disjoint_timer_query
 *     hashes      each swap logs `frame HASH`, of the surface's pixels
 *     slow        no query result is ready before the next glFinish */
#define FAKE_FEATURES_VARIABLE "FAKE_GL"

/* Sets GL_GPU_DISJOINT_EXT, as a change of the GPU's clock would. Find it by eglGetProcAddress. */
void glRaiseDisjointFAKE(void);

/* Sets an error flag beside Mesa's only one. */
void glRaiseErrorFAKE(unsigned error);
