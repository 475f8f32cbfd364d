#pragma once

#include "models/collectives/pacing.h"

/* The links of a platform that jobs have used, numbered densely for the engine. */
typedef struct {
    int platform_link;
    FcWire wire;
    double bandwidth;
} FcUsedLink;

typedef struct {
    const FcPlatform *platform;
    int *number_plus_one; /* by platform link */
    GArray *links;        /* FcUsedLink */
} FcNetwork;

void fc_network_init(FcNetwork *network, const FcPlatform *platform);
void fc_network_clear(FcNetwork *network);

/* Forgets the links, and with them all traffic that was laid on them. */
void fc_network_reset(FcNetwork *network);

int fc_network_add(FcNetwork *network, int platform_link);

static inline int fc_network_number(FcNetwork *network, int platform_link) {
    const int known = network->number_plus_one[platform_link];
    return known > 0 ? known - 1 : fc_network_add(network, platform_link);
}

static inline const FcUsedLink *fc_network_link(const FcNetwork *network, int number) {
    return &g_array_index(network->links, FcUsedLink, number);
}
