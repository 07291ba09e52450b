/* The hashes of presented frames and read-backs. */
#include "capture/trial/state.h"

#include "capture/file_thread.h"
#include "capture/files.h"
#include "capture/hash.h"
#include "capture/platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *row_at(const struct cap_trial_pixels *pixels, uint32_t y)
{
    return (const char *)pixels->top_row + (ptrdiff_t)y * pixels->stride;
}

struct saved_output {
    const char *directory;
    char file[CAP_SHADER_FILE_SIZE];
    char *rows;
    size_t size;
};

static int write_output(void *context)
{
    const struct saved_output *output = context;
    int error = cap_files_make_directory(output->directory);
    return error ? error
                 : cap_files_replace(output->directory, output->file, output->rows, output->size);
}

static void save(const struct cap_trial *trial, const struct cap_trial_pixels *pixels)
{
    size_t row_size = (size_t)pixels->width * pixels->pixel_bytes;
    struct saved_output output = {trial->settings->output, .size = row_size * pixels->height};
    output.rows = malloc(output.size + 1);
    for (uint32_t y = 0; output.rows && y < pixels->height; y++)
        memcpy(output.rows + y * row_size, row_at(pixels, y), row_size);
    snprintf(output.file, sizeof(output.file), CAP_SAVED_OUTPUT_FILE, trial->process->pid,
             cap_api_name(trial->process->api));
    int error = output.rows ? cap_file_thread_run_once(write_output, &output) : ENOMEM;
    if (error)
        cap_warn("cannot save %s in %s: %s", output.file, output.directory, strerror(error));
    free(output.rows);
}

uint64_t cap_trial_moment(const struct cap_trial *trial)
{
    return trial->moment;
}

void cap_trial_output(struct cap_trial *trial, const struct cap_trial_pixels *pixels)
{
    uint64_t hash = 0;
    for (uint32_t y = 0; y < pixels->height; y++)
        hash = XXH3_64bits_withSeed(row_at(pixels, y), (size_t)pixels->width * pixels->pixel_bytes,
                                    hash);
    struct cap_trial_event event = {
        .kind = CAP_TRIAL_OUTPUT,
        .values = {pixels->kind, hash, pixels->width, pixels->height, pixels->pixel_bytes,
                   pixels->moment},
        .text = pixels->format,
    };

    pthread_mutex_lock(&trial->lock);
    uint64_t index = trial->outputs[pixels->kind]++;
    /* After --frames nothing is recorded, and so nothing is fixed. */
    if (pixels->kind != CAP_OUTPUT_PRESENT || trial->settings->frame_on_submit ||
        index <= trial->settings->last_frame)
        trial->record(trial->context, &event);
    pthread_mutex_unlock(&trial->lock);

    const struct cap_trial_mode *mode = &trial->plan.mode;
    if (mode->save && mode->save_output == pixels->kind && mode->save_index == index)
        save(trial, pixels);
}

void cap_trial_note_unhashed(struct cap_trial *trial, const char *why)
{
    if (trial->plan.mode.hash && !trial->missed_output)
        cap_trial_note(trial, CAP_TRIAL_UNHASHED, 0, 0, why);
    trial->missed_output = true;
}

void cap_trial_unhashed(struct cap_trial *trial, const char *why)
{
    pthread_mutex_lock(&trial->lock);
    cap_trial_note_unhashed(trial, why);
    pthread_mutex_unlock(&trial->lock);
}
