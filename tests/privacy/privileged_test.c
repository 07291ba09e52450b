/* The kernel marks set-uid and set-gid programs alike. Set-gid keeps our rights to the scratch
 * directory, so that a capture would show if one were written. */
#include "tests/support/files.h"
#include "tests/support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SKIPPED = 77, NO_GROUP = 65534, MOST_GROUPS = 256 };

static struct text directory, program;
static struct process privileged;

static bool make_set_gid(void)
{
    gid_t groups[1 + MOST_GROUPS] = {NO_GROUP};
    for (int i = getgroups(MOST_GROUPS, groups + 1); i >= 0; i--)
        if (groups[i] != getgid() && chown(program.chars, (uid_t)-1, groups[i]) == 0)
            return chmod(program.chars, S_ISGID | 0710) == 0;
    return false;
}

static struct process run_guest(void)
{
    return process_run((struct command){
        .arguments = STRINGS(program.chars),
        .environment = STRINGS("TILEMETER_OUTPUT=chosen", "TILEMETER_TRIAL=/dev/null"),
        .directory = directory.chars});
}

static void it_ignores_our_settings_and_writes_nothing(void **state)
{
    (void)state;
    assert_status(&privileged, 0);
    assert_contains(privileged.out, "/tilemeter-capture trial=.");
    assert_contains(privileged.err, "the program is set-uid");
    assert_int_equal(file_count(text_format("%s/*", directory.chars).chars), 1);
}

static void the_same_program_obeys_them_without_the_bit(void **state)
{
    (void)state;
    require(chmod(program.chars, 0700) == 0);
    struct process plain = run_guest();
    assert_contains(plain.out, "/chosen trial=/dev/null.");
    assert_int_equal(file_count(text_format("%s/chosen/*.tmc", directory.chars).chars), 1);
    process_free(&plain);
}

int main(void)
{
    directory = scratch_create("privileged");
    program = text_format("%s/guest", directory.chars);
    size_t size;
    char *bytes = file_read(GUEST, &size);
    file_write(program.chars, bytes, size);
    free(bytes);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ignores_our_settings_and_writes_nothing),
        cmocka_unit_test(the_same_program_obeys_them_without_the_bit),
    };
    int status = SKIPPED;
    if (make_set_gid())
        privileged = run_guest();
    if (!privileged.out || strstr(privileged.out, "secure=0"))
        puts("Skipped: this needs root or a second group, and a TMPDIR that honours set-gid.");
    else
        status = cmocka_run_group_tests(tests, NULL, NULL);
    process_free(&privileged);
    scratch_remove(directory.chars);
    return status;
}
