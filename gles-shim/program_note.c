#include "gles-shim/program_note.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

size_t shim_note_write(char note[SHIM_NOTE_SIZE], const struct cap_shader *shaders, uint32_t count)
{
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++, size += SHIM_NOTE_LINE_SIZE)
        snprintf(note + size, SHIM_NOTE_LINE_SIZE + 1, "%016" PRIx64 " %02x %02x\n",
                 shaders[i].hash, (uint8_t)shaders[i].stage, (uint8_t)shaders[i].origin);
    return size;
}

uint32_t shim_note_read(const char *note, struct cap_shader shaders[SHIM_PROGRAM_SHADERS])
{
    uint32_t count = 0;
    for (char *end; *note && count < SHIM_PROGRAM_SHADERS; note = end + 1) {
        uint64_t hash = strtoull(note, &end, 16);
        uint64_t stage = strtoull(end, &end, 16), origin = strtoull(end, &end, 16);
        if (*end != '\n' || stage >= CAP_STAGE_COUNT || origin >= CAP_ORIGIN_COUNT)
            return 0;
        shaders[count++] =
            (struct cap_shader){hash, (enum cap_stage)stage, (enum cap_origin)origin};
    }
    return count;
}
