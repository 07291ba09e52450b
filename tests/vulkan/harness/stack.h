/* A loader, a lavapipe and a validation layer that belong together. */
#pragma once
#include "tests/support/process.h"

#define OUR_LAYER "VK_LAYER_TILEMETER_capture"
#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

enum { EXIT_SKIPPED = 77 };

struct stack {
    bool is_current;
    struct text prefix, driver_manifest;
};

/* "system" or "current". If the current one is not installed, this ends the program: as skipped, or
 * as failed where CI is "true". */
struct stack stack_find(const char *name);

/* Selects the stack, and shuts out the user's own settings, display and layers. The build's layer
 * can be found only if `sees_our_layer`. Where validation is enabled, it checks synchronization. */
void stack_environment(const struct stack *stack, const char *home, bool sees_our_layer,
                       struct strings *environment);

/* On failure, shows the output without the loader's log. */
void assert_success(struct process *process);

/* Reads the order from what the loader logged for each device. */
void assert_layer_order(const struct process *process, const char *upper, const char *lower);

/* Fails if `process` printed a kind of validation message that `alone` did not, other than
 * `sporadic`, which may be NULL. */
void assert_no_new_messages(const struct process *process, const struct process *alone,
                            const char *sporadic);
