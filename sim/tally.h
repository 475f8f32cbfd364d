#pragma once

#include "sim/plan.h"

/* Adds up weights by link, in time proportional to the links touched. */
typedef struct {
    FcLoad *loads; /* one per link touched, in order of first touch */
    size_t count;
    size_t room;
    int *place_plus_one; /* by link */
    size_t link_room;
} FcTally;

void fc_tally_clear(FcTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcTally, fc_tally_clear)

/* Empties it and keeps its memory. */
void fc_tally_reset(FcTally *tally);

void fc_tally_grow(FcTally *tally, int link);

static inline void fc_tally_add(FcTally *tally, int link, int64_t weight) {
    if ((size_t)link >= tally->link_room || tally->count == tally->room) {
        fc_tally_grow(tally, link);
    }
    if (tally->place_plus_one[link] == 0) {
        tally->loads[tally->count++] = (FcLoad){link, weight};
        tally->place_plus_one[link] = (int)tally->count;
    } else {
        tally->loads[tally->place_plus_one[link] - 1].weight += weight;
    }
}
