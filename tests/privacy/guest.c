/* Records one shader as the two libraries do, and prints the settings that it went by. */
#include "capture/stream.h"

#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

int main(void)
{
    struct cap_stream *stream = cap_stream_open(CAP_API_GLES);
    if (!stream)
        return 1;
    cap_stream_shader(stream, &(struct cap_shader){1, CAP_STAGE_VERTEX, CAP_ORIGIN_GLSL}, "code",
                      4);
    const struct cap_settings *settings = cap_stream_settings(stream);
    printf("secure=%lu output=%s trial=%s.\n", getauxval(AT_SECURE), settings->output,
           settings->trial);
    cap_stream_close(stream);
    fflush(stdout);
    _exit(0); /* LeakSanitizer may not inspect a privileged process */
}
