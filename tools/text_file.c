#include "tools/text_file.h"

#include "capture/files.h"
#include "tools/cli.h"
#include "tools/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

enum { LARGEST_TEXT = 1000000000 };

char *text_file_read(const char *path, size_t *size)
{
    return text_file_take(open(path, O_RDONLY | O_CLOEXEC), path, size);
}

char *text_file_take(int descriptor, const char *path, size_t *size)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = read_whole(descriptor, LARGEST_TEXT, size);
    if (!text) {
        complain("cannot read %s: %s", path,
                 errno == EFBIG ? "it is over the limit of 1 GB" : cap_files_why(errno));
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
