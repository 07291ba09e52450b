#include "tools/import/csv_rows.h"

#include "tools/cli.h"
#include "tools/import/input.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { CHUNK = 1 << 16, LONGEST_ROW = 1 << 20, START_SIZE = 2 * LONGEST_ROW };

struct reading {
    row_function *each;
    void *context;
    enum row_verdict verdict;
    struct csv_parser parser;
    GString *text; /* of the row's cells, each with its NUL */
    GPtrArray *cells;
    size_t cell_count, row_size;
    uint64_t line, line_breaks; /* the latter: in the row's cells */
    int last_end;
};

static void on_cell(void *bytes, size_t size, void *context)
{
    struct reading *reading = context;
    const char *cell = bytes;
    for (size_t i = 0; i < size; i++) {
        reading->line_breaks += cell[i] == '\n';
        g_string_append_c(reading->text, cell[i] ? cell[i] : '?');
    }
    g_string_append_c(reading->text, '\0');
    reading->cell_count++;
}

static void on_row_end(int end, void *context)
{
    struct reading *reading = context;
    size_t used = 0;
    g_ptr_array_set_size(reading->cells, 0);
    for (char *cell = reading->text->str; reading->cells->len < reading->cell_count;) {
        char *next = cell + strlen(cell) + 1;
        g_ptr_array_add(reading->cells, g_strstrip(cell));
        used = *cell ? reading->cells->len : used;
        cell = next;
    }
    if (used && reading->verdict == ROW_GO_ON)
        reading->verdict = reading->each(
            reading->context, &(struct row){(char **)reading->cells->pdata, used, reading->line});
    bool completes_crlf = end == '\n' && reading->last_end == '\r' && reading->cell_count == 0;
    reading->line += reading->line_breaks + !completes_crlf;
    reading->last_end = end;
    reading->cell_count = reading->row_size = reading->line_breaks = 0;
    g_string_truncate(reading->text, 0);
}

static void parse(struct reading *reading, const char *text, size_t size)
{
    reading->row_size += size;
    csv_parse(&reading->parser, text, size, on_cell, on_row_end, reading);
}

/* Returns how many bytes at the end belong to a character that the next chunk completes. */
static size_t parse_utf16(struct reading *reading, GIConv converter, char *bytes, size_t size)
{
    char text[2 * CHUNK], *in = bytes, *out = text;
    gsize room = sizeof(text);
    while (g_iconv(converter, &in, &size, &out, &room) == (gsize)-1 && errno == EILSEQ) {
        *out++ = '?';
        room--;
        in += 2;
        size -= 2;
    }
    parse(reading, text, (size_t)(out - text));
    memmove(bytes, in, size);
    return size;
}

static void parse_input(struct reading *reading, struct input *input, bool only_start)
{
    char bytes[CHUNK];
    size_t size = input_read(input, bytes, sizeof(bytes)), done = 0;
    bool is_utf16 = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    size_t skipped = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    GIConv converter = is_utf16 ? g_iconv_open("UTF-8", "UTF-16") : NULL;
    for (size_t left = 0; size > left;
         size = left + input_read(input, bytes + left, CHUNK - left)) {
        if (is_utf16)
            left = parse_utf16(reading, converter, bytes, size);
        else
            parse(reading, bytes + skipped, size - skipped);
        skipped = 0;
        done += size;
        if (only_start && (done >= START_SIZE || reading->row_size > LONGEST_ROW))
            reading->verdict = MAX(reading->verdict, ROW_ENOUGH);
        if (reading->verdict == ROW_GO_ON && reading->row_size > LONGEST_ROW) {
            complain("%s, line %" PRIu64 ": the row is over the limit of 1 MiB; is a quote open?",
                     input->path, reading->line);
            reading->verdict = ROW_FAILED;
        }
        if (reading->verdict != ROW_GO_ON)
            break;
    }
    if (is_utf16)
        g_iconv_close(converter);
}

bool csv_read_rows(const char *path, char delimiter, bool only_start, row_function *each,
                   void *context)
{
    struct input input;
    if (!input_open(&input, path))
        return false;
    struct reading reading = {.each = each,
                              .context = context,
                              .text = g_string_new(NULL),
                              .cells = g_ptr_array_new(),
                              .line = 1};
    csv_init(&reading.parser, CSV_REPALL_NL);
    csv_set_delim(&reading.parser, (unsigned char)delimiter);
    csv_set_blk_size(&reading.parser, CHUNK);
    parse_input(&reading, &input, only_start);
    if (!input.failed)
        csv_fini(&reading.parser, on_cell, on_row_end, &reading);
    csv_free(&reading.parser);
    g_string_free(reading.text, TRUE);
    g_ptr_array_unref(reading.cells);
    input_close(&input);
    return !input.failed && reading.verdict != ROW_FAILED;
}
