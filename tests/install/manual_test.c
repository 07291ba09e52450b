/* The manual page and the completion scripts, against what --help says of every command. */
#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHARE TILEMETER_BUILD_DIR "/share"
#define MAN_PAGE SHARE "/man/man1/tilemeter.1"
#define BASH_SCRIPT SHARE "/bash-completion/completions/tilemeter"

static struct text home; /* holds the file "a-file" and the folder "a-folder" */

/* The caller frees the output. */
static char *output_of(const char *const *arguments)
{
    struct text variable = text_format("HOME=%s", home.chars);
    struct process process =
        process_run((struct command){.arguments = arguments,
                                     .environment = STRINGS(variable.chars, "XDG_CONFIG_HOME",
                                                            "XDG_DATA_HOME", "LC_ALL=C.UTF-8"),
                                     .directory = home.chars});
    assert_status(&process, 0);
    free(process.err);
    return process.out;
}

/* Both print a line for each word that Tab offers at the end of `line`. */

static char *bash_offers(const char *line)
{
    const char *script =
        ". /usr/share/bash-completion/bash_completion; . \"$0\"; compopt() { :; };"
        "COMP_LINE=$1 COMP_POINT=${#1}; read -ra COMP_WORDS <<< \"$1\";"
        "[[ $1 == *' ' ]] && COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
        "_tilemeter; printf '%s\\n' \"${COMPREPLY[@]}\" | sort -u";
    return output_of(STRINGS("bash", "-c", script, BASH_SCRIPT, line));
}

static char *fish_offers(const char *line)
{
    const char *script = "source $argv[1]; complete -C $argv[2] | cut -f 1 | tr -d / | sort -u";
    return output_of(STRINGS("fish", "--no-config", "-c", script,
                             SHARE "/fish/vendor_completions.d/tilemeter.fish", line));
}

static void expect_offers(const char *line, const char *expected)
{
    char *bash = bash_offers(line), *fish = fish_offers(line);
    assert_string_equal(bash, expected);
    assert_string_equal(fish, expected);
    free(bash);
    free(fish);
}

static void completion_knows_commands_values_and_apps(void **state)
{
    (void)state;
    expect_offers("tilemeter repo", "report\n");
    expect_offers("tilemeter shaders lis", "list\n");
    expect_offers("tilemeter run --gpu-time o", "off\non\n");
    expect_offers("tilemeter run -o a-f", "a-folder\n");
    expect_offers("tilemeter report a-folder --html a-f", "a-file\na-folder\n");
    expect_offers("tilemeter run -o out -- vkcubep", "vkcubepp\n");
}

/* Returns how many options the command and those below it have. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static size_t check_command(const char *page, const char *path)
{
    const char *words = path + strlen("tilemeter");
    char *help = output_of(STRINGS("sh", "-c", "exec \"$0\" $1 --help", TILEMETER_TOOL, words));
    char *offered = bash_offers(text_format("%s --", path).chars);
    const char *start = strstr(page, text_format("\n   %s\n", path).chars);
    require(start || !*words);
    char *section = strdup(start ? start + 1 : "");
    require(section);
    char *next = strstr(section, "\n   tilemeter ");
    if (next)
        *next = '\0';

    size_t options = 0;
    const char *heading = "";
    for (char *rest = help, *line; (line = strsep(&rest, "\n"));) {
        char name[64];
        if (*line != ' ') {
            heading = line;
        } else if (strcmp(heading, "Commands:") == 0 && sscanf(line, "%63s", name) == 1) {
            options += check_command(page, text_format("%s %s", path, name).chars);
        } else if (strcmp(heading, "Application Options:") == 0 &&
                   sscanf(strstr(line, "--"), "%63[^= ]", name) == 1) {
            assert_contains(section, name);
            assert_contains(offered, text_format("%s\n", name).chars);
            options++;
        }
    }
    free(section);
    free(offered);
    free(help);
    return options;
}

static void every_option_is_in_the_page_and_is_completed(void **state)
{
    (void)state;
    char *page =
        output_of(STRINGS("sh", "-c", "mandoc -T ascii \"$0\" | sed 's/.\b//g'", MAN_PAGE));
    assert_true(check_command(page, "tilemeter") > 20);
    assert_contains(page, "TILEMETER_FRAME_ON");
    assert_contains(page, "tilemeter " TILEMETER_VERSION);
    free(page);
}

static void each_file_passes_its_own_checker(void **state)
{
    (void)state;
    free(output_of(STRINGS("mandoc", "-T", "lint", "-W", "error", MAN_PAGE)));
    free(output_of(STRINGS("shellcheck", BASH_SCRIPT)));
    free(output_of(STRINGS("zsh", "-f", "-n", SHARE "/zsh/site-functions/_tilemeter")));
}

static void the_version_is_the_newest_in_the_changelog(void **state)
{
    (void)state;
    char *log = file_read(TILEMETER_SOURCE_DIR "/CHANGELOG.md", NULL), version[32];
    const char *heading = strstr(log, "\n## ");
    require(heading && sscanf(heading, " ## %31s", version) == 1);
    char *printed = output_of(STRINGS(TILEMETER_TOOL, "--version"));
    assert_string_equal(printed, text_format("tilemeter %s\n", version).chars);
    free(printed);
    free(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(completion_knows_commands_values_and_apps),
        cmocka_unit_test(every_option_is_in_the_page_and_is_completed),
        cmocka_unit_test(each_file_passes_its_own_checker),
        cmocka_unit_test(the_version_is_the_newest_in_the_changelog),
    };
    home = scratch_create("manual");
    free(output_of(STRINGS("sh", "-c", "touch a-file && mkdir a-folder")));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_remove(home.chars);
    return failures;
}
