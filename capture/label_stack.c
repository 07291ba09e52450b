#include "capture/label_stack.h"

#include "capture/label.h"

#include <stdlib.h>
#include <string.h>

/* Bounds the memory that an app costs us if it never closes its labels. */
enum { MAX_DEPTH = 256 };

void cap_label_stack_reset(struct cap_label_stack *stack)
{
    stack->labels.count = stack->text.count = stack->unkept = stack->outer_pops = 0;
}

void cap_label_stack_finish(struct cap_label_stack *stack)
{
    free(stack->labels.items);
    free(stack->text.items);
}

bool cap_label_stack_push(struct cap_label_stack *stack, const char *text, const float color[4],
                          uint32_t flavor)
{
    size_t size = cap_name_size(text);
    bool is_too_deep = stack->unkept || stack->labels.count == MAX_DEPTH;
    if (is_too_deep || !CAP_RESERVE(&stack->labels, 1) || !CAP_RESERVE(&stack->text, size + 1)) {
        stack->unkept++;
        return is_too_deep;
    }
    struct cap_open_label *label = &stack->labels.items[stack->labels.count++];
    *label = (struct cap_open_label){.text = stack->text.count, .flavor = flavor};
    if (color)
        memcpy(label->color, color, sizeof(label->color));
    memcpy(stack->text.items + label->text, text, size);
    stack->text.items[label->text + size] = '\0';
    stack->text.count += (uint32_t)size + 1;
    return true;
}

void cap_label_stack_pop(struct cap_label_stack *stack)
{
    if (stack->unkept)
        stack->unkept--;
    else if (stack->labels.count)
        stack->text.count = stack->labels.items[--stack->labels.count].text;
    else
        stack->outer_pops++;
}

bool cap_label_stack_append(struct cap_label_stack *stack, const struct cap_label_stack *later)
{
    bool kept = true;
    for (uint32_t i = 0; i < later->outer_pops; i++)
        cap_label_stack_pop(stack);
    for (uint32_t i = 0; i < later->labels.count; i++) {
        const struct cap_open_label *label = &later->labels.items[i];
        kept &= cap_label_stack_push(stack, later->text.items + label->text, label->color,
                                     label->flavor);
    }
    stack->unkept += later->unkept;
    return kept;
}
