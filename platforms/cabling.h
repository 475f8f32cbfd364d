#pragma once

#include "platforms/links.h"

/* Any fabric as a plain list of its switches and cables, for drawing and export. */

typedef struct {
    char *name; /* NULL for the middle of a cable between two NICs */
    /* A fat tree's tier; in a graph, the hops to the nearest switch that has NICs. */
    int tier;
} FcSwitch;

typedef struct {
    int ends[2];      /* a NIC, or the count of NICs plus a switch; any NIC comes first */
    int links[4];     /* on which routes put its traffic, with repeats where there are fewer */
    double bandwidth; /* what is left of it */
    double health;
} FcCable;

typedef struct {
    int nics;
    GArray *switches; /* FcSwitch; a fat tree's by tier, a graph's in its own order */
    GArray *cables;   /* FcCable */
} FcCabling;

/* Empty where the platform is one island. */
FcCabling fc_cabling(const FcPlatform *platform);
void fc_cabling_clear(FcCabling *cabling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcCabling, fc_cabling_clear)

static inline const FcSwitch *fc_cabling_switch(const FcCabling *cabling, int index) {
    return &g_array_index(cabling->switches, FcSwitch, index);
}

static inline const FcCable *fc_cabling_cable(const FcCabling *cabling, guint index) {
    return &g_array_index(cabling->cables, FcCable, index);
}
