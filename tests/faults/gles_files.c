/* The files that the shim writes within one of the app's calls. */
#include "tests/faults/run.h"
#include "tests/gles/client/drawing.h"
#include "tests/support/files.h"

#include <signal.h>
#include <sys/resource.h>

static void saves_a_binary(void)
{
    struct lane *lane = app_open();
    GLuint binary;
    glGetProgramBinary(program_link(plain_vertex_source, plain_fragment_source), sizeof(binary),
                       &(GLsizei){0}, &(GLenum){0}, &binary);
    app_close(lane);
}

/* A thread that writes past the limit gets SIGXFSZ. */
static void saves_a_binary_under_a_size_limit(void)
{
    signal(SIGXFSZ, SIG_DFL);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0}) == 0);
    saves_a_binary();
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
    assert_int_equal(notes_of(saves_a_binary_under_a_size_limit), 0);
}
