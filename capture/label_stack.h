/* The app's open labels, in one command buffer, queue or context. Zero is empty. Not thread-safe.
 */
#pragma once
#include "capture/array.h"

struct cap_open_label {
    uint32_t text;  /* offset in the stack's text */
    float color[4]; /* with `flavor`: what the front end needs to open the label again */
    uint32_t flavor;
};

struct cap_label_stack {
    CAP_ARRAY(struct cap_open_label) labels;
    cap_chars text;
    uint32_t unkept;     /* innermost labels that we did not keep: too deep, or no memory */
    uint32_t outer_pops; /* labels closed here that were opened somewhere else */
};

void cap_label_stack_reset(struct cap_label_stack *stack);
void cap_label_stack_finish(struct cap_label_stack *stack);

/* Copies `text`. `color` may be NULL. False if memory ran out; the label must still be popped. */
bool cap_label_stack_push(struct cap_label_stack *stack, const char *text, const float color[4],
                          uint32_t flavor);
void cap_label_stack_pop(struct cap_label_stack *stack);

/* Leaves `stack` as it is after the commands that made `later`. False likewise. */
bool cap_label_stack_append(struct cap_label_stack *stack, const struct cap_label_stack *later);

static inline uint32_t cap_label_stack_depth(const struct cap_label_stack *stack)
{
    return stack->labels.count + stack->unkept;
}

/* The innermost label once `pops` are closed, or NULL. Valid until the stack changes. */
static inline const char *cap_label_stack_top(const struct cap_label_stack *stack, uint32_t pops)
{
    uint32_t depth = cap_label_stack_depth(stack);
    depth = CAP_MIN(depth - CAP_MIN(depth, pops), stack->labels.count);
    const char *text = depth ? stack->text.items + stack->labels.items[depth - 1].text : "";
    return *text ? text : NULL;
}
