/* What a group's cables carry together when packets are spread over them. A switch sees only its
 * own cables, so it goes on sending toward a slow one further on, and that cable's share of the
 * packets holds back every connection. Routing tables do leave out dead cables. */
#include "base/units.h"
#include "platforms/topologies/fat_tree.h"

#include <gsl/gsl_sort.h>
#include <math.h>

enum { MOST_SENDERS = 33 };

/* One level of one plane. */
typedef struct {
    const FcPlatform *platform;
    const FcFatTreeLevel *level;
    int plane;
} Cables;

static double health_of(Cables cables, int group, int cable) {
    return fc_link_health(cables.platform,
                          fc_fat_tree_cable(cables.level, cables.plane, group, cable, FC_OUT));
}

/* How much of its switch's packets a cable draws. */
static double draw_of(const FcPlatform *platform, double health) {
    return platform->routing == FC_ROUTING_SPRAY ? health > 0 : health;
}

/* What climbs to a switch of a group, for each cable that it has to one child. */
static double arriving_at(const FcFatTreeLevel *lower, int group, int above, const double *shares) {
    const FcCableRun run = fc_fat_tree_cables_to(lower, above);
    double arriving = 0;
    for (int child = lower->first_child[group]; child < lower->first_child[group + 1]; child++) {
        for (int i = 0; i < run.count; i++) {
            arriving += shares[(size_t)child * lower->width + run.first + (size_t)i * run.stride];
        }
    }
    return arriving / run.count;
}

/* Each cable's share of what climbs out of a group; healthy cables have equal shares. `below` has
 * those of the level below, or is NULL above the leaves. */
static void share_out(Cables cables, int group, const double *below, double *shares) {
    for (int s = 0; s < cables.level->switches; s++) {
        const FcCableRun run = fc_fat_tree_cables_from(cables.level, s);
        const double arriving = below != NULL ? arriving_at(cables.level - 1, group, s, below) : 1;
        double drawn = 0;
        for (int cable = run.first; cable < run.first + run.count; cable++) {
            shares[cable] = draw_of(cables.platform, health_of(cables, group, cable));
            drawn += shares[cable];
        }
        for (int cable = run.first; drawn > 0 && cable < run.first + run.count; cable++) {
            shares[cable] *= arriving * run.count / drawn;
        }
    }
}

/* In healthy cables. Packets come in `shares`. On the way in, the switch above shares them out
 * again among its cables to the group. */
static double capacity(Cables cables, int group, const double *shares, FcDirection direction) {
    const FcFatTreeLevel *level = cables.level;
    const int runs = direction == FC_IN ? fc_fat_tree_switches_above(level) : level->width;
    double delivered = 0;
    double slowest = 0;
    for (int r = 0; r < runs; r++) {
        const FcCableRun run =
            direction == FC_IN ? fc_fat_tree_cables_to(level, r) : (FcCableRun){r, 1, 1};
        double share = 0;
        double drawn = 0;
        double pace = 0;
        for (int i = 0, cable = run.first; i < run.count; i++, cable += run.stride) {
            const double health = health_of(cables, group, cable);
            share += shares[cable];
            drawn += draw_of(cables.platform, health);
            pace = health > 0 ? fmax(pace, draw_of(cables.platform, health) / health) : pace;
        }
        if (drawn > 0) {
            delivered += share;
            slowest = fmax(slowest, share / drawn * pace);
        }
    }
    /* Groups that are alike must stay alike to the bit, or they would not fold. */
    return slowest > 0 ? fc_round_digits(delivered / slowest, 11) : 0;
}

/* One link stands for the way in from all senders, so it is that of the median sibling. */
static double capacity_inwards(Cables cables, int group, const double *shares) {
    const FcFatTreeLevel *level = cables.level;
    const int first = level->first_child[level->parent[group]];
    const int count = level->first_child[level->parent[group] + 1] - first;
    double found[MOST_SENDERS];
    size_t senders = 0;
    for (int i = 0; i < MIN(count, MOST_SENDERS); i++) {
        const int sender = first + i * count / MIN(count, MOST_SENDERS);
        found[senders] = capacity(cables, group, shares + (size_t)sender * level->width, FC_IN);
        senders += sender != group && found[senders] > 0;
    }
    gsl_sort(found, 1, senders);
    return senders > 0 ? found[senders / 2]
                       : capacity(cables, group, shares + (size_t)group * level->width, FC_IN);
}

/* A NIC that sprays gives each live plane as much. Otherwise each takes what it can carry. */
static double over_planes(const FcPlatform *platform, const double *worth) {
    double sum = 0;
    double least = INFINITY;
    int live = 0;
    for (int plane = 0; plane < fc_fat_tree(platform)->planes; plane++) {
        sum += worth[plane];
        least = worth[plane] > 0 ? fmin(least, worth[plane]) : least;
        live += worth[plane] > 0;
    }
    return platform->routing == FC_ROUTING_SPRAY && live > 0 ? live * least : sum;
}

/* A NIC's own link stands for its ports together. */
static void rate_nics(FcPlatform *platform) {
    FcFatTree *tree = platform->fabric;
    const int nics = platform->nodes * platform->nics_per_node;
    const bool first = tree->port_worth == NULL;
    tree->port_worth = first ? g_new(double, nics) : tree->port_worth;
    for (int nic = 0; nic < nics; nic++) {
        double ports[FC_MOST_PLANES];
        for (int plane = 0; plane < tree->planes; plane++) {
            ports[plane] = fc_link_health(platform, fc_fat_tree_port(tree, nic, plane, FC_OUT));
        }
        const double before = first ? 1 : tree->port_worth[nic];
        tree->port_worth[nic] = over_planes(platform, ports) / tree->planes;
        if (tree->port_worth[nic] != before) {
            fc_nic_degrade(platform, nic, tree->port_worth[nic] / before);
        }
    }
}

static void find_dead_cables(const FcPlatform *platform, FcFatTreeLevel *level) {
    g_free(level->has_dead_cable);
    level->has_dead_cable = g_new0(bool, level->groups);
    for (int link = level->first_cable_link; link < level->first_bundle_link; link++) {
        if (!fc_link_alive(platform, link)) {
            level->has_dead_cable[(link - level->first_cable_link) / 2 / level->width %
                                  level->groups] = true;
        }
    }
}

void fc_fat_tree_rate_bundles(FcPlatform *platform) {
    FcFatTree *tree = platform->fabric;
    if (tree->planes > 1) {
        rate_nics(platform);
    }
    g_autofree double *below = NULL;
    for (int l = 0; l < tree->level_count; l++) {
        FcFatTreeLevel *level = &tree->levels[l];
        const size_t each = (size_t)level->groups * level->width;
        const size_t each_below = l > 0 ? (size_t)level[-1].groups * level[-1].width : 0;
        double *shares = g_new0(double, each * tree->planes);
        for (int plane = 0; plane < tree->planes; plane++) {
            for (int group = 0; group < level->groups; group++) {
                share_out((Cables){platform, level, plane}, group,
                          l > 0 ? below + plane * each_below : NULL,
                          shares + plane * each + (size_t)group * level->width);
            }
        }
        find_dead_cables(platform, level);
        level->bundle_cables = g_renew(double, level->bundle_cables, 2 * (size_t)level->groups);
        for (int group = 0; group < level->groups; group++) {
            double worth[2][FC_MOST_PLANES];
            for (int plane = 0; plane < tree->planes; plane++) {
                const Cables cables = {platform, level, plane};
                const double *own = shares + plane * each;
                worth[FC_OUT][plane] =
                    capacity(cables, group, own + (size_t)group * level->width, FC_OUT);
                worth[FC_IN][plane] = capacity_inwards(cables, group, own);
            }
            level->bundle_cables[2 * group + FC_OUT] = over_planes(platform, worth[FC_OUT]);
            level->bundle_cables[2 * group + FC_IN] = over_planes(platform, worth[FC_IN]);
        }
        g_free(below);
        below = shares;
    }
}
