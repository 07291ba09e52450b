#include "tools/import/csv_rows.h"

#include "capture/array.h"
#include "tools/cli.h"
#include "tools/import/input.h"
#include "tools/text_file.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 16, LONGEST_ROW = 1 << 20, START_SIZE = 2 * LONGEST_ROW };

struct reading {
    row_function *each;
    void *context;
    enum row_verdict verdict;
    struct csv_parser parser;
    CAP_ARRAY(char) text; /* of the row's cells, each with its NUL */
    CAP_ARRAY(uint32_t) starts;
    CAP_ARRAY(char *) cells;
    size_t used, row_size;      /* the former: cells up to the last that is not empty */
    uint64_t line, line_breaks; /* the latter: in the row's cells */
    int last_end;
};

static void on_cell(void *bytes, size_t size, void *context)
{
    struct reading *reading = context;
    if (!CAP_RESERVE(&reading->text, size + 1) || !CAP_RESERVE(&reading->starts, 1))
        g_error("out of memory");
    char *start = reading->text.items + reading->text.count, *end = start;
    for (size_t i = 0; i < size; i++) {
        char byte = ((const char *)bytes)[i];
        reading->line_breaks += byte == '\n';
        *end++ = (char)(byte ? byte : '?');
    }
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    reading->starts.items[reading->starts.count++] = (uint32_t)(start - reading->text.items);
    reading->text.count = (uint32_t)(end + 1 - reading->text.items);
    if (start < end)
        reading->used = reading->starts.count;
}

static void on_row_end(int end, void *context)
{
    struct reading *reading = context;
    if (!CAP_RESERVE(&reading->cells, reading->used))
        g_error("out of memory");
    for (size_t i = 0; i < reading->used; i++)
        reading->cells.items[i] = reading->text.items + reading->starts.items[i];
    if (reading->used && reading->verdict == ROW_GO_ON)
        reading->verdict = reading->each(
            reading->context, &(struct row){reading->cells.items, reading->used, reading->line});
    bool completes_crlf = end == '\n' && reading->last_end == '\r' && reading->starts.count == 0;
    reading->line += reading->line_breaks + !completes_crlf;
    reading->last_end = end;
    reading->used = reading->row_size = reading->line_breaks = 0;
    reading->text.count = reading->starts.count = 0;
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
    struct byte_order_mark mark = byte_order_mark_of(bytes, size);
    GIConv converter = mark.is_utf16 ? g_iconv_open("UTF-8", "UTF-16") : NULL;
    for (size_t left = 0; size > left;
         size = left + input_read(input, bytes + left, CHUNK - left)) {
        if (mark.is_utf16)
            left = parse_utf16(reading, converter, bytes, size);
        else
            parse(reading, bytes + mark.skipped, size - mark.skipped);
        mark.skipped = 0;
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
    if (mark.is_utf16)
        g_iconv_close(converter);
}

bool csv_read_rows(const char *path, char delimiter, bool only_start, row_function *each,
                   void *context)
{
    struct input input;
    if (!input_open(&input, path))
        return false;
    struct reading reading = {.each = each, .context = context, .line = 1};
    csv_init(&reading.parser, CSV_REPALL_NL);
    csv_set_delim(&reading.parser, (unsigned char)delimiter);
    csv_set_blk_size(&reading.parser, CHUNK);
    parse_input(&reading, &input, only_start);
    if (!input.failed)
        csv_fini(&reading.parser, on_cell, on_row_end, &reading);
    csv_free(&reading.parser);
    free(reading.text.items);
    free(reading.starts.items);
    free(reading.cells.items);
    input_close(&input);
    return !input.failed && reading.verdict != ROW_FAILED;
}
