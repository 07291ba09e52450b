/* Where an app writes when its layers come from elsewhere, such as another package. */
#include "capture/platform.h"
#include "capture/settings.h"
#include "tests/support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/system_properties.h>
#include <unistd.h>

static char own_path[PATH_MAX];
static uid_t app_id;

uid_t getuid(void)
{
    return app_id;
}

static void expect_output(const char *process, const char *id, const char *expected)
{
    struct process app = process_run((struct command){
        .arguments = STRINGS("bash", "-c", "exec -a \"$0\" \"$@\"", process, own_path, id)});
    assert_status(&app, 0);
    assert_string_equal(app.out, expected);
    process_free(&app);
}

static void the_default_output_is_in_the_data_directory_of_any_user(void **state)
{
    (void)state;
    expect_output("com.example.game", "10123",
                  "com.example.game /data/user/0/com.example.game/tilemeter-capture");
    expect_output("com.example.game:gpu", "1010123",
                  "com.example.game:gpu /data/user/10/com.example.game/tilemeter-capture");
}

static void every_setting_has_a_property(void **state)
{
    (void)state;
    char longest[PROP_VALUE_MAX] = "";
    memset(longest, 'x', sizeof(longest) - 1);
    for (size_t i = 0; i < cap_settings_count; i++) {
        const char *name = cap_settings_table[i].name;
        assert_int_equal(strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-"), strlen(name));
        struct text property = text_format("debug.tilemeter.%s", name);
        setenv(property.chars, longest, 1);
        assert_string_equal(cap_setting_text(name), longest);
        setenv(property.chars, "", 1); /* a property cannot be removed, only emptied */
        assert_null(cap_setting_text(name));
    }
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        app_id = (uid_t)strtoul(argv[1], NULL, 10);
        struct cap_settings settings;
        cap_settings_init(&settings);
        printf("%s %s", cap_process_name(), settings.output);
        return 0;
    }
    require(realpath("/proc/self/exe", own_path));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_output_is_in_the_data_directory_of_any_user),
        cmocka_unit_test(every_setting_has_a_property),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
