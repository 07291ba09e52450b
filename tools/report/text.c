#include "tools/report/text.h"

#include "capture/pass.h"

#include <inttypes.h>

char *text_printable(const char *text)
{
    const char *plain = text;
    while (*plain >= ' ' && *plain <= '~')
        plain++;
    if (!*plain)
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        GUnicodeType type = g_unichar_type(character);
        /* Format characters include those that reverse the direction of what follows. */
        if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
            type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR)
            g_string_append_printf(printable, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(printable, character);
    }
    return g_string_free(printable, FALSE);
}

void text_print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(line);
    fprintf(out, "%s\n", printable);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

char *text_megabytes(uint64_t bytes)
{
    if (bytes < 5000)
        return g_strdup(bytes ? "<0.01" : "0");
    return g_strdup_printf("%.2f", (double)bytes / 1e6);
}

char *text_megabytes_change(int64_t bytes)
{
    g_autofree char *size = text_megabytes(bytes < 0 ? -(uint64_t)bytes : (uint64_t)bytes);
    return g_strconcat(bytes < 0 ? "-" : bytes ? "+" : "", size, NULL);
}

char *text_estimate(uint64_t bytes)
{
    return bytes == CAP_UNKNOWN ? g_strdup("?") : text_megabytes(bytes);
}

char *text_count(uint64_t count, const char *one, const char *many)
{
    return g_strdup_printf("%" PRIu64 " %s", count, count == 1 ? one : many);
}

char *text_hash(uint64_t hash)
{
    return g_strdup_printf("%016" PRIx64, hash);
}
