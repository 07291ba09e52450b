#include "tools/finding.h"

void finding_free(void *object)
{
    struct finding *finding = object;
    g_free(finding->message);
    g_free(finding->fix);
    g_free(finding);
}

const char *const *rule_names(void)
{
    static const char *const names[] = {
        "unused-pass", "separate-resolve", "split-pass", "msaa-writeback",
        "dead-store",  "needless-load",    NULL};
    return names;
}
