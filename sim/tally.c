#include "sim/tally.h"

#include <string.h>

enum { FIRST_ROOM = 64 };

void fc_tally_clear(FcTally *tally) {
    g_free(tally->loads);
    g_free(tally->place_plus_one);
    *tally = (FcTally){0};
}

void fc_tally_reset(FcTally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        tally->place_plus_one[tally->loads[i].link] = 0;
    }
    tally->count = 0;
}

void fc_tally_grow(FcTally *tally, int link) {
    if (tally->count == tally->room) {
        tally->room = 2 * tally->room + FIRST_ROOM;
        tally->loads = g_renew(FcLoad, tally->loads, tally->room);
    }
    if ((size_t)link >= tally->link_room) {
        const size_t room = 2 * (size_t)link + FIRST_ROOM;
        tally->place_plus_one = g_renew(int, tally->place_plus_one, room);
        memset(tally->place_plus_one + tally->link_room, 0,
               (room - tally->link_room) * sizeof(int));
        tally->link_room = room;
    }
}
