#include "tools/text_file.h"

#include "capture/files.h"
#include "tools/cli.h"
#include "tools/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

enum { LARGEST_TEXT = 1000000000 };

struct byte_order_mark byte_order_mark_of(const void *start, size_t size)
{
    return (struct byte_order_mark){
        .is_utf16 = size >= 2 && (!memcmp(start, "\xff\xfe", 2) || !memcmp(start, "\xfe\xff", 2)),
        .skipped = size >= 3 && !memcmp(start, "\xef\xbb\xbf", 3) ? 3 : 0};
}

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
    struct byte_order_mark mark = byte_order_mark_of(text, *size);
    if (mark.is_utf16) {
        char *converted = g_convert(text, (gssize)*size, "UTF-8", "UTF-16", NULL, size, &error);
        if (!converted)
            complain("%s is not valid UTF-16: %s", path, error->message);
        return converted;
    }
    *size -= mark.skipped;
    if (mark.skipped)
        memmove(text, text + mark.skipped, *size + 1);
    return g_steal_pointer(&text);
}
