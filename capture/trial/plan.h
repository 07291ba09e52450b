/* The plan of a trial: the file that `tilemeter try` writes and the `trial` setting names. It is
 * text, an item to a line, with decimal numbers:
 *
 *     tilemeter-plan 1
 *     poison                                fill what is dropped with a loud pattern
 *     hash                                  hash each presented frame and read-back
 *     save OUTPUT INDEX                     also save this one; OUTPUT is an enum cap_trial_output
 *     fix ATTACHMENT LOADS STORES HOW NAME  numbered from 0; see struct cap_trial_fix
 *     match SIGNATURE                       a pass that the last fix is for; see signature.h
 *     unread BINDING                        a binding that its program's shaders do not declare
 *     end
 */
#pragma once
#include "capture/array.h"

#define CAP_PLAN_HEADER "tilemeter-plan 1"
#define CAP_PLAN_SUFFIX ".plan"

enum cap_trial_output { CAP_OUTPUT_PRESENT, CAP_OUTPUT_READBACK, CAP_OUTPUT_KINDS };

/* Zero applies the fixes and does nothing else. */
struct cap_trial_mode {
    bool poison, hash;
    bool save; /* needs `hash` */
    enum cap_trial_output save_output;
    uint64_t save_index; /* among a stream's outputs of that kind, from 0 */
};

struct cap_trial_fix {
    uint32_t attachment;   /* an index in the pass's attachments */
    uint8_t loads, stores; /* to drop: bit 0 for colour or depth, and bit 1 for stencil */
    uint32_t how;          /* bits for the front end; the core only hands them on */
    char name[64];         /* the rule and the pass's ID, for messages */
};

struct cap_plan_match {
    uint64_t signature;
    uint32_t fix;
};

struct cap_plan {
    struct cap_trial_mode mode;
    CAP_ARRAY(struct cap_trial_fix) fixes;
    CAP_ARRAY(struct cap_plan_match) matches; /* sorted by signature */
    CAP_ARRAY(uint64_t) unread;               /* sorted */
};

/* `plan` must be zeroed. Returns NULL, or why the file is no plan; `plan` is then empty. */
const char *cap_plan_read(struct cap_plan *plan, const char *path);
void cap_plan_finish(struct cap_plan *plan);

/* The first of the matches with this signature, which follow each other; or NULL. */
const struct cap_plan_match *cap_plan_find(const struct cap_plan *plan, uint64_t signature);
bool cap_plan_is_unread(const struct cap_plan *plan, uint64_t binding);
