#include "tools/report/json.h"
#include "tools/report/table.h"
#include "tools/report/text.h"
#include "tools/shaders/commands.h"

#include <inttypes.h>
#include <string.h>

static void list_as_table(const struct capture *capture)
{
    struct table *table = table_new("llrrrrl");
    table_row(table,
              (const char *[]){"HASH", "STAGE", "PASSES", "DRAWS", "VERTICES", "BYTES", "FILE"});
    bool any_uncounted = false;
    for (guint i = 0; i < capture->catalog.shaders->len; i++) {
        const struct shader *shader = capture->catalog.shaders->pdata[i];
        table_take(table, text_hash(shader->facts.hash));
        table_cell(table, "%s", cap_stage_name(shader->facts.stage));
        table_cell(table, "%" PRIu64, shader->passes);
        if (shader_is_graphics(shader)) {
            table_cell(table, "%" PRIu64, shader->draws);
            table_take(table, shader->uncounted ? g_strdup("?")
                                                : g_strdup_printf("%" PRIu64, shader->items));
            any_uncounted |= shader->uncounted;
        } else {
            table_skip(table, 2);
        }

        char file[CAP_SHADER_FILE_SIZE];
        uint64_t size;
        if (shader_file(shader, capture->directory, file, &size)) {
            table_cell(table, "%" PRIu64, size);
            table_cell(table, "%s", file);
        } else {
            table_cell(table, "?");
            table_cell(table, "(%s)",
                       cap_shader_file(&shader->facts, file) ? "its file is missing"
                                                             : shader_origin_name(shader));
        }
    }
    if (any_uncounted)
        table_line(table, "\n? vertices: only the GPU knows those of indirect and mesh draws.");
    table_print(table, stdout);
}

static void list_as_json(const struct capture *capture)
{
    json_t *shaders = json_array();
    for (guint i = 0; i < capture->catalog.shaders->len; i++) {
        const struct shader *shader = capture->catalog.shaders->pdata[i];
        json_t *object = json_shader(capture, shader);
        json_object_set_new(object, "passes", json_figure(shader->passes, true));
        json_object_set_new(object, "draws", json_figure(shader->draws, true));
        json_object_set_new(object, shader_is_graphics(shader) ? "vertices" : "groups",
                            json_figure(shader->items, !shader->uncounted));
        json_array_append_new(shaders, object);
    }
    json_print(json_pack("{si so}", "version", 1, "shaders", shaders));
}

int shaders_list(int argc, char **argv)
{
    gboolean json = FALSE;
    g_autofree char *run = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON", NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &run, "list this run, not the newest", "ID"},
        {0},
    };
    const struct usage usage = {
        .command = "shaders list",
        .operands = "DIR",
        .summary = "Lists every shader that the app created, with its work over the whole capture.",
        .examples = "  tilemeter shaders list tilemeter-capture\n"
                    "  tilemeter shaders list tilemeter-capture --json\n",
        .options = entries,
    };
    if (!parse_options(&usage, &argc, &argv))
        return EXIT_BAD_INPUT;
    struct capture *capture = shaders_load(directory_operand(&usage, argc, argv), run);
    if (!capture)
        return EXIT_BAD_INPUT;
    if (json)
        list_as_json(capture);
    else
        list_as_table(capture);
    capture_free(capture);
    return 0;
}
