/* The whole job with a real app on llvmpipe. It gets the shim and the plan that were copied to its
 * directory, and variables made from the properties. */
#include "tests/gles/harness/driver.h"
#include "tests/phone/phone.h"

enum { DEPTH_BYTES = 64 * 48 * 2 };

static struct strings driver;

static void create_phone_with_game(void)
{
    phone_create();
    phone_write("packages/" PACKAGE "/abi", "x86_64");
    phone_write("app", "for file in \"$PHONE\"/properties/debug.tilemeter.*; do\n"
                       "    typeset -u name=TILEMETER_${file##*.}\n"
                       "    export \"${name//-/_}=$(cat \"$file\")\"\n"
                       "done\n"
                       "LD_PRELOAD=$PWD/$(settings get global gpu_debug_layers_gles) '" GAME "'\n");
    phone_remember();
    strings_free(&driver);
    struct text home = phone_path(".");
    select_gl_driver(&driver, (struct launch_info){.scratch = home.chars});
}

#define PLAY(status, ...) phone_tool(status, driver.items, STRINGS(__VA_ARGS__, BRIEFLY))

static json_t *parse(struct process tool)
{
    json_t *document = json_loads(tool.out, 0, NULL);
    require(document);
    process_free(&tool);
    return document;
}

static void a_finding_is_made_and_tried(void **state)
{
    (void)state;
    create_phone_with_game();
    assert_prints(PLAY(0, "run", PACKAGE, "-o", "before"), "dead-store");

    json_t *trial = parse(PLAY(0, "try", "before", "-o", "after", PACKAGE, "--only", "dead-store",
                               "--poison", "--json"));
    assert_boolean(trial, "valid", true);
    assert_integer(member(trial, "delta"), "store_bytes", -DEPTH_BYTES);
    json_decref(trial);
    phone_script("grep -qx poison after/*.plan");

    assert_prints(PLAY(0, "try", "before", "-o", "verified", PACKAGE, "--verify"),
                  "identical in 6 frames");
    phone_assert_unchanged();
    phone_destroy();
}

static void counters_are_listed(void **state)
{
    (void)state;
    create_phone_with_game();
    struct process tool = PLAY(0, "run", PACKAGE, "--counters", "list");
    assert_contains(tool.out, "gles on llvmpipe");
    assert_prints(tool, "  mali: ");
    phone_assert_unchanged();
    phone_destroy();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_is_made_and_tried),
        cmocka_unit_test(counters_are_listed),
    };
    int failures = cmocka_run_group_tests(tests, phone_install_tool, phone_remove_tool);
    strings_free(&driver);
    return failures;
}
