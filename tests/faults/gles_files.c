/* The files that the shim writes within one of the app's calls. */
#include "tests/faults/run.h"
#include "tests/gles/client/drawing.h"
#include "tests/support/files.h"

#include <signal.h>
#include <sys/resource.h>

/* A thread that writes past the limit gets SIGXFSZ. The stream must not meet it first, and stop. */
static void save_binary(rlim_t size_limit)
{
    struct lane *lane = app_open();
    GLuint binary, program = program_link(plain_vertex_source, plain_fragment_source);
    await_writer();
    signal(SIGXFSZ, SIG_DFL);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size_limit, size_limit}) == 0);
    glGetProgramBinary(program, sizeof(binary), &(GLsizei){0}, &(GLenum){0}, &binary);
    app_close(lane);
}

static void saves_a_binary(void)
{
    save_binary(1000000);
}

static void saves_a_binary_without_room(void)
{
    save_binary(0);
}

static size_t notes_of(void (*app)(void))
{
    struct run run;
    run_app(&run, app);
    size_t count = file_count(text_format("%s/capture/programs/*", run.directory.chars).chars);
    run_free(&run);
    return count;
}

PLAIN_TEST(files_past_a_size_limit_do_not_end_an_app_that_saves_a_binary)
{
    assert_int_equal(notes_of(saves_a_binary), 1);
    assert_int_equal(notes_of(saves_a_binary_without_room), 0);
}
