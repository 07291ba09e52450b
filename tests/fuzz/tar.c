#include "tests/fuzz/tar.h"

#include "tests/fuzz/mutate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 100, MODE = 100, SIZE = 124, CHECKSUM = 148, KIND = 156, TARGET = 157 };
enum { MAGIC = 257, NUMBER_SIZE = 12, CHECKSUM_SIZE = 8 };

static void put_size(char *header, uint64_t size)
{
    snprintf(header + SIZE, NUMBER_SIZE, "%011" PRIo64, size % (UINT64_C(1) << 33));
}

static void mend_checksum(char *header)
{
    uint16_t sum = 0;
    memset(header + CHECKSUM, ' ', CHECKSUM_SIZE);
    for (size_t i = 0; i < TAR_BLOCK; i++)
        sum += (uint8_t)header[i];
    snprintf(header + CHECKSUM, CHECKSUM_SIZE, "%06o", sum);
}

void tar_add(GString *tar, enum tar_kind kind, const char *name, const char *contents)
{
    char header[TAR_BLOCK] = {[KIND] = (char)kind, [MAGIC] = 'u', 's', 't', 'a', 'r', 0, '0', '0'};
    size_t size = kind == TAR_LINK ? 0 : strlen(contents);
    g_strlcpy(header, name, NAME_SIZE);
    g_strlcpy(header + MODE, "0004777", SIZE - MODE);
    g_strlcpy(header + TARGET, kind == TAR_LINK ? contents : "", NAME_SIZE);
    put_size(header, size);
    mend_checksum(header);
    g_string_append_len(g_string_append_len(tar, header, TAR_BLOCK), contents, (gssize)size);
    while (tar->len % TAR_BLOCK)
        g_string_append_c(tar, '\0');
}

void tar_mend_checksums(GString *tar)
{
    for (size_t at = 0; at + TAR_BLOCK <= tar->len; at += TAR_BLOCK)
        if (g_str_has_prefix(tar->str + at + MAGIC, "ustar"))
            mend_checksum(tar->str + at);
}

static void mutate_name(char *header, GRand *random)
{
    static const char *const parts[] = {"/", "../", "/..", ".", "run-", "shaders/", "\n", "\xff"};
    g_autofree char *old = g_strndup(header, NAME_SIZE);
    size_t at = random_below(random, strlen(old) + 1);
    g_autofree char *name =
        g_strdup_printf("%.*s%s%s", (int)at, old, parts[random_below(random, G_N_ELEMENTS(parts))],
                        g_rand_boolean(random) ? old + at : "");
    g_strlcpy(header, name, NAME_SIZE);
}

void tar_mutate(GString *input, GRand *random)
{
    static const char kinds[] = "01234567DKLSVgx";
    size_t blocks = (input->len - 1) / TAR_BLOCK, how = random_below(random, 5);
    if (blocks == 0)
        return;
    char *block = input->str + 1 + random_below(random, blocks) * TAR_BLOCK;
    if (how == 0)
        block[KIND] = kinds[random_below(random, strlen(kinds))];
    else if (how == 1)
        put_size(block, random_edge(random));
    else if (how == 2)
        memmove(block, input->str + 1 + random_below(random, blocks) * TAR_BLOCK, TAR_BLOCK);
    else
        mutate_name(block, random);
}
