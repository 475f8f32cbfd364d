#pragma once

#include "models/availability/draws.h"

/* The nodes that one pool has away, in one history. Start it zeroed. */
typedef struct {
    double *ends; /* a heap of the repairs in hand; GLib has none */
    int in_hand;
    int room;
    int away; /* with those that queue for a crew */
} FcWorkshop;

void fc_workshop_clear(FcWorkshop *workshop);

/* INFINITY with none away. */
static inline double fc_workshop_next(const FcWorkshop *workshop) {
    return workshop->in_hand > 0 ? workshop->ends[0] : INFINITY;
}

/* Ends the repairs that are due by `now`. */
void fc_workshop_advance(FcWorkshop *workshop, const FcDraws *draws, double now);

/* It must have been advanced to `now`. */
void fc_workshop_take(FcWorkshop *workshop, const FcDraws *draws, double now);
