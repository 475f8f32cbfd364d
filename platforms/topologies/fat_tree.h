#pragma once

#include "platforms/topology.h"

/* Level 0 is the cables above the leaves, level 1 those above the spines, and so on. The cables of
 * a level belong to groups: a leaf at level 0, and above that the switches that join some groups of
 * the level below, their children, each of which is cabled to all of them.
 *
 * Planes are copies of the whole tree. Switches and cables are numbered plane by plane. */

enum { FC_MOST_PLANES = 16 };
enum { FC_FAT_TREE_PORT_TIER = FC_MOST_TIERS - 3 }; /* of a NIC's links to its planes */

/* The cables numbered first, first + stride and so on. */
typedef struct {
    int first;
    int count;
    int stride;
} FcCableRun;

/* Where a route can go from a cable. */
typedef struct {
    FcCableRun beside;  /* its level's cables to the switch at its upper end */
    FcCableRun beneath; /* the level below's, to the switch at its lower end */
    FcCableRun onward;  /* the level above's, from the switch at its upper end */
} FcCableEnds;

typedef struct {
    int groups; /* in one plane, as are `parents` */
    int parents;
    int *parent;      /* by group */
    int *first_child; /* by parent, and then the count of groups */
    int nics;         /* below a full group */
    int switches;     /* of one group. Each has a run of its cables; the first may have one more */
    int width;        /* cables above one group */
    int block;        /* each run of so many cables is dealt round `spread` switches of its own */
    int spread;
    FcCableEnds *ends; /* by cable of a group */
    int first_cable_link;
    int first_bundle_link; /* routing that spreads packets uses a group's cables as one link */
    double *bundle_cables; /* by bundle link: what it is worth in healthy cables; NULL for all */
    bool *has_dead_cable;  /* by group, in any plane; NULL with `bundle_cables` */
} FcFatTreeLevel;

typedef struct {
    int radix;
    int rails;
    int planes;
    bool spine; /* false where each rail is a tree of its own */
    double oversubscription;
    double pod_oversubscription;
    int pod_nodes;    /* all nodes where there are no pods */
    int pod_rows;     /* leaves that a rail has in one pod */
    int rows;         /* and in all pods */
    int leaf_nics;    /* of each of its nodes */
    int leaves;       /* of one plane */
    int *leaf_of_nic; /* in plane 0 */
    int first_port_link;
    double *port_worth; /* by NIC: the share of its rate that its ports leave it; NULL for all */
    int pod_level;      /* of the cables that leave a pod */
    int level_count;    /* one less than the tiers */
    FcFatTreeLevel levels[FC_MOST_TIERS];
} FcFatTree;

static inline const FcFatTree *fc_fat_tree(const FcPlatform *platform) {
    return platform->fabric;
}

static inline int fc_fat_tree_leaf(const FcPlatform *platform, int nic) {
    return fc_fat_tree(platform)->leaf_of_nic[nic];
}

static inline int fc_fat_tree_group(const FcFatTree *tree, int leaf, int level) {
    int group = leaf;
    for (int l = 0; l < level; l++) {
        group = tree->levels[l].parent[group];
    }
    return group;
}

static inline int fc_fat_tree_cable(const FcFatTreeLevel *level, int plane, int group, int cable,
                                    FcDirection direction) {
    return level->first_cable_link + 2 * ((plane * level->groups + group) * level->width + cable) +
           (int)direction;
}

/* It has the group's cables in all planes. */
static inline int fc_fat_tree_bundle(const FcFatTreeLevel *level, int group,
                                     FcDirection direction) {
    return level->first_bundle_link + 2 * group + (int)direction;
}

/* Only where there are several planes. */
static inline int fc_fat_tree_port(const FcFatTree *tree, int nic, int plane,
                                   FcDirection direction) {
    return tree->first_port_link + 2 * (nic * tree->planes + plane) + (int)direction;
}

/* In these, cables count within a group, and switches within the group or its parent. */

static inline FcCableRun fc_fat_tree_cables_from(const FcFatTreeLevel *level, int below) {
    const int each = level->width / level->switches;
    const int extra = level->width % level->switches;
    return (FcCableRun){below * each + MIN(below, extra), each + (below < extra), 1};
}

static inline int fc_fat_tree_below(const FcFatTreeLevel *level, int cable) {
    const int each = level->width / level->switches;
    const int extra = level->width % level->switches;
    return cable < extra * (each + 1) ? cable / (each + 1) : (cable - extra) / each;
}

static inline FcCableRun fc_fat_tree_cables_to(const FcFatTreeLevel *level, int above) {
    const int place = above % level->spread;
    return (FcCableRun){above / level->spread * level->block + place,
                        (level->block - 1 - place) / level->spread + 1, level->spread};
}

static inline int fc_fat_tree_above(const FcFatTreeLevel *level, int cable) {
    return cable / level->block * level->spread + cable % level->block % level->spread;
}

static inline int fc_fat_tree_switches_above(const FcFatTreeLevel *level) {
    return level->width / level->block * level->spread;
}

/* Lays out the leaves and levels of a tree whose attributes are read, and numbers its links. */
bool fc_fat_tree_size(const FcXml *xml, const xmlNode *element, FcPlatform *platform,
                      GError **error);

/* Sets `bundle_cables`, `has_dead_cable` and the health of NICs in several planes, from that of the
 * cables. */
void fc_fat_tree_rate_bundles(FcPlatform *platform);

/* Switches of a tier in all planes; the leaves are tier 0. */
int fc_fat_tree_switches(const FcFatTree *tree, int tier);

/* "leaf", "spine", "core", "tier4switch" and so on. */
FcTierName fc_fat_tree_tier_name(int tier);

/* The rest are members of its FcTopology. */

bool fc_fat_tree_join_nics(const FcPlatform *platform, const FcConnection *connection, int from_nic,
                           int to_nic, FcPath *path);
bool fc_fat_tree_climb(const FcPlatform *platform, int nic, int level, int sharp_tree,
                       FcDirection direction, FcPath *path);
void fc_fat_tree_add_all_pairs(const FcPlatform *platform, const int *nics, int count,
                               int64_t weight, int64_t *link_weights);
void fc_fat_tree_list_cabling(const FcPlatform *platform, FcCabling *cabling);
FcLinkPlace fc_fat_tree_place_link(const FcPlatform *platform, int link);
double fc_fat_tree_link_bandwidth(const FcPlatform *platform, int link);
char *fc_fat_tree_link_name(const FcPlatform *platform, int link);
FcPartOutcome fc_fat_tree_degrade(FcPlatform *platform, const char *part, double factor,
                                  GError **error);
