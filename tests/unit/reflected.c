#include "tests/unit/reflected.h"

#include "tools/reflect/reflect_parts.h"

struct reflected reflected(enum cap_origin origin, enum cap_stage stage, const void *code,
                           size_t size)
{
    const struct cap_shader shader = {.stage = stage, .origin = origin};
    const char *why = NULL;
    struct reflection *reflection = reflect(&shader, code, size, &why);
    if (!reflection)
        fail_test("not understood: %s", why);

    struct reflected result = {.facts = *reflection, .resource_count = reflection->resources->len};
    result.facts.resources = result.facts.variables = NULL;
    require(result.resource_count <= COUNT_OF(result.resources));
    for (size_t i = 0; i < result.resource_count; i++)
        result.resources[i] = g_array_index(reflection->resources, struct resource, i);
    reflection_free(reflection);

    /* Once more in this process, where the sanitizers can report. */
    reflection_free(reflect_unguarded(&shader, code, size, &why));
    return result;
}

const char *refused(enum cap_origin origin, enum cap_stage stage, const void *code, size_t size)
{
    const char *why = NULL;
    assert_null(reflect(&(struct cap_shader){.stage = stage, .origin = origin}, code, size, &why));
    require(why);
    return why;
}
