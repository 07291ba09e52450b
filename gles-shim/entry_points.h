/* Expands the lists of entry points. The includer defines
 *   ENTRY_POINT(type, name, (parameters), body...)
 * which is then used once for each name. In a body, `context` is the current context or NULL, and
 * `next` is the driver's function.
 *
 * A row has the name; the suffixes under which it exists, where an empty one is the name itself;
 * the parameters; the arguments; and what the shim does:
 *   BEFORE   note             before the call
 *   CHECKED  when, note       after it, if the driver accepts it; which is asked only `when`
 *   PREPARED before, when, note   the same, with something before the call
 *   DOUBTED  note             before it, with `accepted` false; if that gives false, as for CHECKED
 *   PLANNED  plan, note       as struct shim_plan describes; `note` as for CHECKED
 *   SPLITS   when, cause      ends the pass, for a call that cannot fail
 *   SPLITS_CHECKED when, cause, note   the same for one that can; `note` comes first, and always
 *   WINDOW   before, after    a window system call, with its `result`
 *   HOOK     body             anything else; these two also have a type, and this one no arguments
 */
#ifndef SHIM_ROWS
#define SHIM_ROWS
/* clang-format off */
#define UNPACK(...) __VA_ARGS__
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define WITH_SUFFIX(suffix, type, name, ...) ENTRY_POINT(type, name##suffix, __VA_ARGS__)
#define EACH_1(row, suffix) APPLY(WITH_SUFFIX, suffix, UNPACK row)
#define EACH_2(row, suffix, ...) EACH_1(row, suffix) EACH_1(row, __VA_ARGS__)
#define EACH_3(row, suffix, ...) EACH_1(row, suffix) EACH_2(row, __VA_ARGS__)
#define EACH_4(row, suffix, ...) EACH_1(row, suffix) EACH_3(row, __VA_ARGS__)
#define EACH_5(row, suffix, ...) EACH_1(row, suffix) EACH_4(row, __VA_ARGS__)
#define EACH_6(row, suffix, ...) EACH_1(row, suffix) EACH_5(row, __VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, seventh, ...) seventh
#define EACH(row, ...) SEVENTH(__VA_ARGS__, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )(row, __VA_ARGS__)

#define HOOK(type, name, suffixes, parameters, ...) EACH((type, name, parameters, __VA_ARGS__), UNPACK suffixes)

#define BEFORE(name, suffixes, parameters, arguments, ...) \
    HOOK(void, name, suffixes, parameters,                 \
         if (context) { __VA_ARGS__; }                     \
         next arguments;)

#define CHECKED(name, suffixes, parameters, arguments, ...) PREPARED(name, suffixes, parameters, arguments, , __VA_ARGS__)

#define PREPARED(name, suffixes, parameters, arguments, before, when, ...) \
    HOOK(void, name, suffixes, parameters,                        \
         if (context) { before; }                                 \
         bool checking = context && (when);                       \
         if (checking) shim_watch_errors(context);                \
         next arguments;                                          \
         if (context && (!checking || shim_accepted(context))) { __VA_ARGS__; })

#define DOUBTED(name, suffixes, parameters, arguments, note)      \
    HOOK(void, name, suffixes, parameters,                        \
         bool accepted = false;                                   \
         if (!context || (note)) { next arguments; return; }      \
         shim_watch_errors(context);                              \
         next arguments;                                          \
         accepted = shim_accepted(context);                       \
         if (accepted) (void)(note);)

#define PLANNED(name, suffixes, parameters, arguments, plan, ...) \
    HOOK(void, name, suffixes, parameters,                        \
         if (!context) { next arguments; return; }                \
         shim_watch_errors(context);                              \
         plan;                                                    \
         shim_begin_plan(context);                                \
         next arguments;                                          \
         bool accepted = shim_accepted(context);                  \
         shim_end_plan(context, accepted, true);                  \
         if (accepted) { __VA_ARGS__; })

#define SPLITS(name, suffixes, parameters, arguments, when, cause) \
    HOOK(void, name, suffixes, parameters,                         \
         bool splits = context && (when);                          \
         if (splits) shim_begin_split(context, cause);             \
         next arguments;                                           \
         if (splits) shim_end_plan(context, true, true);)

#define SPLITS_CHECKED(name, suffixes, parameters, arguments, when, cause, ...)      \
    HOOK(void, name, suffixes, parameters,                                           \
         if (context) { __VA_ARGS__; }                                               \
         bool splits = context && (when);                                            \
         if (splits) { shim_watch_errors(context); shim_begin_split(context, cause); } \
         next arguments;                                                             \
         if (splits) shim_end_plan(context, shim_accepted(context), true);)

#define WINDOW(type, name, suffixes, parameters, arguments, before, ...) \
    HOOK(type, name, suffixes, parameters,                               \
         if (shim_is_in_driver()) return next arguments;                 \
         before;                                                         \
         shim_enter_driver();                                            \
         type result = next arguments;                                   \
         shim_leave_driver();                                            \
         __VA_ARGS__;                                                    \
         return result;)

#define WINDOW_VOID(name, suffixes, parameters, arguments, before, ...) \
    HOOK(void, name, suffixes, parameters,                              \
         if (shim_is_in_driver()) { next arguments; return; }           \
         before;                                                        \
         shim_enter_driver();                                           \
         next arguments;                                                \
         shim_leave_driver();                                           \
         __VA_ARGS__;)
/* clang-format on */
#endif

#include "gles-shim/gl_calls.def"
#include "gles-shim/gl_image_calls.def"
#include "gles-shim/gl_input_calls.def"
#include "gles-shim/gl_unmodelled_calls.def"
#ifndef SHIM_ONLY_GL
#include "gles-shim/window_calls.def"
#endif
