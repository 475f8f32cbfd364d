#pragma once

#include "models/collectives/bottleneck.h"

/* The load on one layer of links: scale-up, NICs, a level of the fabric or an axis of a torus. */
typedef struct {
    char name[32];
    int links;      /* that the call uses; each direction of each cable is one */
    double busiest; /* shares of the call's time */
    double mean;
} FcTierLoad;

/* Replaces `tiers` with those that carry some of the call's bytes, from the GPU outwards. */
void fc_load_tiers(const FcLinkUse *use, double call_seconds, GArray *tiers);
