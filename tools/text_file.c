#include "tools/text_file.h"

#include "tools/cli.h"

#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

char *text_file_read(const char *path, size_t *size)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, size, &error)) {
        complain("%s", error->message);
        return NULL;
    }
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        char *converted = g_convert(text, (gssize)*size, "UTF-8", "UTF-16", NULL, size, &error);
        if (!converted)
            complain("%s is not valid UTF-16: %s", path, error->message);
        return converted;
    }
    if (strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0) {
        *size -= strlen(UTF8_MARK);
        memmove(text, text + strlen(UTF8_MARK), *size + 1);
    }
    return g_steal_pointer(&text);
}
