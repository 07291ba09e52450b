/* Makes a capture of 50,000 distinct shaders for timing commands: 25,000 programs in 100 passes,
 * each a copy of one of the given GLSL pairs with a comment of its own.
 *
 * Usage: large_corpus DIR TAG VERTEX FRAGMENT [VERTEX FRAGMENT]...
 * Another TAG gives the same passes with every shader edited. */
#include "tests/shaders/game.h"

#include <glib.h>
#include <stdlib.h>

enum { PROGRAMS = 25000, PASSES = 100 };

static char *copy_of(const char *path, const char *tag, int number)
{
    g_autofree char *source = file_read(path, NULL);
    return g_strdup_printf("%s\n// %s %d\n", source, tag, number);
}

int main(int argc, char **argv)
{
    if (argc < 5 || argc % 2 == 0 || g_mkdir_with_parents(argv[1], 0700) != 0)
        return fputs("Usage: large_corpus DIR TAG VERTEX FRAGMENT...\n", stderr) < 0 ? 1 : 2;
    static struct material materials[PROGRAMS];
    for (int i = 0; i < PROGRAMS; i++) {
        char **pair = argv + 3 + 2 * (i % ((argc - 3) / 2));
        materials[i] = (struct material){
            .vertex = copy_of(pair[0], argv[2], i),
            .fragment = copy_of(pair[1], argv[2], i),
            .pass = g_strdup_printf("pass %c%c", 'a' + i * PASSES / PROGRAMS / 10,
                                    'a' + i * PASSES / PROGRAMS % 10),
            .draws = 1 + (uint32_t)i % 17,
            .pass_ns = 1000000,
        };
    }
    game_add(argv[1], (struct game){materials, PROGRAMS, CAP_API_GL, NULL, NULL});
    return 0;
}
