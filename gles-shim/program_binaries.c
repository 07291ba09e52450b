#include "gles-shim/program_binaries.h"

#include "capture/file_thread.h"
#include "capture/files.h"
#include "capture/hash.h"
#include "gles-shim/program_note.h"
#include "gles-shim/shaders.h"

#include <inttypes.h>
#include <stdio.h>

struct note {
    const char *directory;
    char file[CAP_SHADER_FILE_SIZE], text[SHIM_NOTE_SIZE];
    size_t size;
};

static struct note note_on(const struct shim_context *context, const void *binary, GLsizei size)
{
    struct note note = {.directory = cap_stream_settings(context->stream)->output};
    snprintf(note.file, sizeof(note.file), "programs/%016" PRIx64,
             (uint64_t)XXH3_64bits(binary, (size_t)size));
    return note;
}

static int write_note(void *argument)
{
    const struct note *note = argument;
    int error = cap_files_make_directory(note->directory);
    return error ? error : cap_files_write(note->directory, note->file, note->text, note->size);
}

static int read_note(void *argument)
{
    struct note *note = argument;
    note->size = sizeof(note->text) - 1;
    return cap_files_read(note->directory, note->file, note->text, &note->size);
}

void shim_save_binary(struct shim_context *context, GLuint name, const void *binary,
                      const GLsizei *size)
{
    const struct shim_program *program = cap_map_get(&context->group->programs, name);
    if (!program || !binary || !cap_stream_is_live(context->stream))
        return;
    GLint written = size ? *size : 0;
    if (!size)
        context->gl.GetProgramiv(name, GL_PROGRAM_BINARY_LENGTH, &written);
    if (written <= 0)
        return;
    struct note note = note_on(context, binary, written);
    note.size = shim_note_write(note.text, program->shaders, program->shader_count);
    /* A note that cannot be written only leaves a later run without the sources. */
    cap_file_thread_run_once(write_note, &note);
}

void shim_load_binary(struct shim_context *context, GLuint name, const void *binary, GLsizei size)
{
    if (!binary || size < 0)
        return;
    struct note note = note_on(context, binary, size);
    if (cap_stream_is_live(context->stream))
        cap_file_thread_run_once(read_note, &note);

    struct cap_shader shaders[SHIM_PROGRAM_SHADERS];
    uint32_t count = shim_note_read(note.text, shaders);
    if (count == 0)
        shaders[count++] =
            shim_record_shader(context, CAP_STAGE_OTHER, CAP_ORIGIN_BINARY, binary, (size_t)size);
    shim_define_program(context, name, shaders, count);
}
