#include "tools/json.h"

#include "tools/text.h"

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_take_text(char *text)
{
    json_t *value = json_text(text);
    g_free(text);
    return value;
}

json_t *json_figure(uint64_t value, bool known)
{
    return known ? json_integer((json_int_t)value) : json_null();
}

json_t *json_shader(const struct capture *capture, const struct shader *shader)
{
    char file[CAP_SHADER_FILE_SIZE];
    uint64_t size;
    return json_pack("{so ss ss ss?}", "hash", json_take_text(text_hash(shader->facts.hash)),
                     "stage", cap_stage_name(shader->facts.stage), "origin",
                     shader_origin_name(shader), "file",
                     shader_file(shader, capture->directory, file, &size));
}

void json_print(json_t *document)
{
    /* ASCII, so that no control character of the app's reaches a terminal. */
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(document);
}
