/* Random changes to inputs. None touches the first byte, so none leaves an input empty. */
#pragma once
#include <glib.h>
#include <stddef.h>
#include <stdint.h>

/* Below `limit`, or 0. */
size_t random_below(GRand *random, size_t limit);

/* Small, or beside a power of two. */
uint64_t random_edge(GRand *random);

/* Flips, drops, repeats or cuts off bytes. */
void mutate_bytes(GString *input, GRand *random);

/* Replaces a decimal number with an extreme one, or repeats a word or a line elsewhere. */
void mutate_text(GString *input, GRand *random);

/* Replaces an aligned 32-bit word. */
void mutate_words(GString *input, GRand *random);

/* These change a number, or drop or repeat an item, and keep the lengths around it right. */
void mutate_protobuf(GString *input, GRand *random);
void mutate_records(GString *input, size_t start, GRand *random); /* of a capture's block */
