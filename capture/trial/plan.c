#include "capture/trial/plan.h"

#include "capture/settings.h"
#include "capture/span.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_PLAN = 64 << 20 };

static const char malformed[] = "a line is malformed", no_memory[] = "out of memory";

/* Whether `line` is `word` and then that many numbers. `*rest` is what follows them. */
static bool is_item(const char *line, const char *word, uint64_t *numbers, int count,
                    const char **rest)
{
    if (strncmp(line, word, strlen(word)) != 0)
        return false;
    line += strlen(word);
    for (int i = 0; i < count; i++)
        if (*line++ != ' ' || !cap_parse_number(&line, &numbers[i]))
            return false;
    if (rest)
        *rest = line + (*line == ' ');
    return rest || !*line;
}

static const char *add_fix(struct cap_plan *plan, const uint64_t numbers[4], const char *name)
{
    if (numbers[0] >= CAP_MAX_ATTACHMENTS || numbers[1] > BOTH_ASPECTS ||
        numbers[2] > BOTH_ASPECTS || numbers[3] > UINT32_MAX)
        return malformed;
    struct cap_trial_fix fix = {.attachment = (uint32_t)numbers[0],
                                .loads = (uint8_t)numbers[1],
                                .stores = (uint8_t)numbers[2],
                                .how = (uint32_t)numbers[3]};
    snprintf(fix.name, sizeof(fix.name), "%s", name);
    return CAP_EXTEND(&plan->fixes, &fix, 1) ? NULL : no_memory;
}

static const char *add_item(struct cap_plan *plan, const char *line)
{
    uint64_t numbers[4];
    const char *name;
    if (is_item(line, "fix", numbers, 4, &name))
        return add_fix(plan, numbers, name);
    if (is_item(line, "match", numbers, 1, NULL) && plan->fixes.count) {
        struct cap_plan_match match = {numbers[0], plan->fixes.count - 1};
        return CAP_EXTEND(&plan->matches, &match, 1) ? NULL : no_memory;
    }
    if (is_item(line, "unread", numbers, 1, NULL))
        return CAP_EXTEND(&plan->unread, numbers, 1) ? NULL : no_memory;

    if (strcmp(line, "poison") == 0) {
        plan->mode.poison = true;
    } else if (strcmp(line, "hash") == 0) {
        plan->mode.hash = true;
    } else if (is_item(line, "save", numbers, 2, NULL) && numbers[0] < CAP_OUTPUT_KINDS) {
        plan->mode.save = true;
        plan->mode.save_output = (enum cap_trial_output)numbers[0];
        plan->mode.save_index = numbers[1];
    } else {
        return malformed;
    }
    return NULL;
}

static bool read_line(FILE *file, char *line, int size)
{
    if (!fgets(line, size, file))
        return false;
    line[strcspn(line, "\r\n")] = '\0';
    return true;
}

static const char *read_items(struct cap_plan *plan, FILE *file)
{
    char line[256];
    if (!read_line(file, line, sizeof(line)) || strcmp(line, CAP_PLAN_HEADER) != 0)
        return "it does not start with '" CAP_PLAN_HEADER "', in ASCII without a byte order mark";
    while (read_line(file, line, sizeof(line))) {
        if (strcmp(line, "end") == 0)
            return NULL;
        const char *problem = add_item(plan, line);
        if (problem)
            return problem;
    }
    return "it is cut off";
}

/* Also for matches, which start with their signature. */
static int compare_numbers(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

const char *cap_plan_read(struct cap_plan *plan, const char *path)
{
    /* Non-blocking, or a pipe would hang the app. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    struct stat status;
    FILE *file =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? fdopen(descriptor, "r") : NULL;
    if (!file) {
        close(descriptor);
        return "it is not a regular file";
    }
    const char *problem =
        status.st_size > LARGEST_PLAN ? "it is over the limit of 64 MiB" : read_items(plan, file);
    fclose(file);
    if (problem) {
        cap_plan_finish(plan);
        return problem;
    }
    if (plan->matches.count)
        qsort(plan->matches.items, plan->matches.count, sizeof(plan->matches.items[0]),
              compare_numbers);
    if (plan->unread.count)
        qsort(plan->unread.items, plan->unread.count, sizeof(uint64_t), compare_numbers);
    return NULL;
}

void cap_plan_finish(struct cap_plan *plan)
{
    free(plan->fixes.items);
    free(plan->matches.items);
    free(plan->unread.items);
    *plan = (struct cap_plan){0};
}

const struct cap_plan_match *cap_plan_find(const struct cap_plan *plan, uint64_t signature)
{
    const struct cap_plan_match *match =
        plan->matches.count ? bsearch(&signature, plan->matches.items, plan->matches.count,
                                      sizeof(*match), compare_numbers)
                            : NULL;
    while (match && match > plan->matches.items && match[-1].signature == signature)
        match--;
    return match;
}

bool cap_plan_is_unread(const struct cap_plan *plan, uint64_t binding)
{
    return plan->unread.count && bsearch(&binding, plan->unread.items, plan->unread.count,
                                         sizeof(binding), compare_numbers);
}
