#include "tools/files.h"
#include "tools/page/page.h"
#include "tools/report/page_data.h"

#include <string.h>

/* By which the page's content security policy allows its one script and its one style sheet. */
static char *policy_hash(const char *text)
{
    guint8 digest[32];
    gsize size = sizeof(digest);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    return g_strconcat("sha256-", encoded, NULL);
}

/* Only "<" can end a script element or start a comment in one, and JSON has it only in strings. */
static int append_escaped(const char *json, size_t size, void *text)
{
    for (size_t i = 0; i < size; i++)
        if (json[i] == '<')
            g_string_append(text, "\\u003c");
        else
            g_string_append_c((GString *)text, json[i]);
    return 0;
}

static char *embedded_json(const struct capture *capture, const struct report_options *options)
{
    GString *text = g_string_new(NULL);
    json_t *data = page_data(capture, options);
    json_dump_callback(data, append_escaped, text, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(data);
    return g_string_free(text, FALSE);
}

static void write_page(const struct capture *capture, const struct report_options *options,
                       FILE *out)
{
    const char *style = (const char *)page_style;
    g_autofree char *script = g_strconcat("'use strict';\n", page_script, NULL);
    g_autofree char *script_hash = policy_hash(script), *style_hash = policy_hash(style),
                    *report = embedded_json(capture, options);
    const struct {
        const char *name, *text;
    } parts[] = {{"{{script}}", script},
                 {"{{script-hash}}", script_hash},
                 {"{{style}}", style},
                 {"{{style-hash}}", style_hash},
                 {"{{report}}", report}};

    /* In one sweep of the markup, so that a label cannot pass for a name to fill in. */
    for (const char *next = (const char *)page_markup; *next;) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(parts) && !g_str_has_prefix(next, parts[i].name))
            i++;
        if (i < G_N_ELEMENTS(parts)) {
            fputs(parts[i].text, out);
            next += strlen(parts[i].name);
        } else {
            fputc(*next++, out);
        }
    }
}

bool report_html(const struct capture *capture, const struct report_options *options,
                 const char *path)
{
    if (g_str_equal(path, "-")) {
        write_page(capture, options, stdout);
        return true;
    }
    FILE *out = output_open(path);
    if (out)
        write_page(capture, options, out);
    return out && output_close(out, path);
}
