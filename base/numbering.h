#pragma once

#include <glib.h>
#include <stdint.h>

/* Numbers distinct 64-bit hashes 0, 1, 2, ... in order of first sight. It sits in loops over
 * millions of links, where GHashTable's boxed keys cost several times the work itself. */
typedef struct FcNumbering FcNumbering;

FcNumbering *fc_numbering_new(void);
void fc_numbering_free(FcNumbering *numbering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcNumbering, fc_numbering_free)

/* `hash` must be well mixed. A new one gets the count from before the call. */
int fc_numbering_add(FcNumbering *numbering, uint64_t hash);
int fc_numbering_count(const FcNumbering *numbering);
