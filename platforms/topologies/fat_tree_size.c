/* Sizes a fat tree from its radix, rails, pods and oversubscription. */
#include "base/integers.h"
#include "platforms/topologies/fat_tree.h"

#include <math.h>

enum { MOST_LINKS = 1 << 28 };

static int cables_for(double cables) {
    return MAX(1, (int)ceil(cables - 1e-9));
}

static bool has_pods(const FcPlatform *platform) {
    return fc_fat_tree(platform)->pod_nodes < platform->nodes;
}

static int joined_rails(const FcFatTree *tree) {
    return tree->spine ? tree->rails : 1;
}

/* Above a pod, for the uplinks that its leaves have at `leaf_ratio` to 1. */
static int pod_uplinks(const FcFatTree *tree, double leaf_ratio) {
    return cables_for((double)tree->pod_nodes * tree->leaf_nics * joined_rails(tree) / leaf_ratio /
                      tree->pod_oversubscription);
}

static void set_leaves(FcPlatform *platform, int leaf_nodes) {
    FcFatTree *tree = platform->fabric;
    platform->leaf_nodes = leaf_nodes;
    tree->pod_rows = fc_ceil_div(tree->pod_nodes, leaf_nodes);
    tree->rows = platform->nodes / tree->pod_nodes * tree->pod_rows +
                 fc_ceil_div(platform->nodes % tree->pod_nodes, leaf_nodes);
    tree->leaves = tree->rows * tree->rails;
}

static void set_uplinks(FcPlatform *platform, int uplinks) {
    FcFatTree *tree = platform->fabric;
    tree->levels[0] = (FcFatTreeLevel){.groups = tree->leaves,
                                       .nics = platform->leaf_nodes * tree->leaf_nics,
                                       .switches = 1,
                                       .width = uplinks};
    tree->level_count = 1;
}

/* Where one switch can be all that a pod has, or the whole tree. */
static bool size_lone_leaves(FcPlatform *platform) {
    const FcFatTree *tree = fc_fat_tree(platform);
    const int uplinks = has_pods(platform) ? pod_uplinks(tree, tree->oversubscription) : 0;
    if (platform->nodes > 1 &&
        (joined_rails(tree) > 1 || tree->pod_nodes * tree->leaf_nics + uplinks > tree->radix)) {
        return false;
    }
    set_leaves(platform, tree->pod_nodes);
    if (uplinks > 0) {
        set_uplinks(platform, uplinks);
    }
    return true;
}

static bool size_leaves(const FcXml *xml, const xmlNode *element, FcPlatform *platform,
                        GError **error) {
    const FcFatTree *tree = fc_fat_tree(platform);
    const double ratio = tree->oversubscription;
    const double uplinks = floor(tree->radix / (ratio + 1) + 1e-9);
    const int downlinks = (int)floor(uplinks * ratio + 1e-9);
    if (downlinks < tree->leaf_nics) {
        const double least = ceil(ceil(tree->leaf_nics / ratio) * (ratio + 1));
        return fc_xml_fail(xml, element, "radix", error,
                           "a leaf of %d ports cannot hold %d NICs of a node and uplinks at %g:1; "
                           "use a radix of %.0f or more",
                           tree->radix, tree->leaf_nics, ratio, 2 * ceil(least / 2));
    }
    const int most = MIN(tree->pod_nodes, downlinks / tree->leaf_nics);
    set_leaves(platform, has_pods(platform)
                             ? fc_ceil_div(tree->pod_nodes, fc_ceil_div(tree->pod_nodes, most))
                             : most);
    set_uplinks(platform, cables_for(platform->leaf_nodes * tree->leaf_nics / ratio));
    return true;
}

/* Gives each `siblings` groups of the highest level a parent. None has children in two runs of
 * `run` groups, or in two separate rails. With uplinks, the parents are a further level. */
static bool add_parents(FcFatTree *tree, int run, int siblings, int64_t uplinks) {
    FcFatTreeLevel *level = &tree->levels[tree->level_count - 1];
    const int joined = level->groups / (tree->rails / joined_rails(tree));
    level->parent = g_new(int, level->groups);
    level->first_child = g_new(int, level->groups + 1);
    for (int group = 0; group < level->groups; group++) {
        if (group % joined % run % siblings == 0) {
            level->first_child[level->parents++] = group;
        }
        level->parent[group] = level->parents - 1;
    }
    level->first_child[level->parents] = level->groups;
    if (uplinks == 0) {
        return true;
    }
    if (tree->level_count == FC_FAT_TREE_PORT_TIER || uplinks > MOST_LINKS) {
        return false;
    }
    tree->levels[tree->level_count++] =
        (FcFatTreeLevel){.groups = level->parents,
                         .nics = level->nics * siblings,
                         .switches = fc_fat_tree_switches_above(level),
                         .width = (int)uplinks};
    return true;
}

/* Without pods, every switch between the leaves and the top has half its ports each way. */
static bool stack_evenly(FcFatTree *tree) {
    const int half = tree->radix / 2;
    for (int count = tree->rows * joined_rails(tree);; count = fc_ceil_div(count, half)) {
        FcFatTreeLevel *level = &tree->levels[tree->level_count - 1];
        level->spread = level->block = level->width / level->switches;
        if (count <= tree->radix) {
            level->spread = fc_ceil_div(level->block, tree->radix / count);
            return add_parents(tree, count, count, 0);
        }
        if (!add_parents(tree, count, half, (int64_t)level->width * half)) {
            return false;
        }
    }
}

/* The fewest switches that each reach all `children` and together have the uplinks, or 0. */
static int fewest_switches(int radix, int children, int width, int64_t uplinks) {
    for (int count = 1; count <= width; count++) {
        if ((int64_t)children * fc_ceil_div(width, count) + (uplinks + count - 1) / count <=
            radix) {
            return count;
        }
    }
    return 0;
}

/* Joins each `count` groups into one with `uplinks`, through as many full tiers as that takes. */
static bool join_groups(FcFatTree *tree, int count, int uplinks) {
    while (true) {
        FcFatTreeLevel *level = &tree->levels[tree->level_count - 1];
        level->block = level->width;
        level->spread = fewest_switches(tree->radix, count, level->width, uplinks);
        if (level->spread > 0) {
            return add_parents(tree, count, count, uplinks);
        }
        const int parents = fc_ceil_div(count, tree->radix / 2);
        const int siblings = fc_ceil_div(count, parents);
        const int64_t cables = (int64_t)siblings * level->width;
        level->spread = fewest_switches(tree->radix, siblings, level->width, cables);
        if (!add_parents(tree, count, siblings, cables)) {
            return false;
        }
        count = parents;
    }
}

static bool stack_pods(FcPlatform *platform) {
    FcFatTree *tree = platform->fabric;
    const int leaves = tree->pod_rows * joined_rails(tree);
    const double leaf_ratio = (double)tree->levels[0].nics / tree->levels[0].width;
    if (leaves > 1 && !join_groups(tree, leaves, pod_uplinks(tree, leaf_ratio))) {
        return false;
    }
    tree->pod_level = tree->level_count - 1;
    tree->levels[tree->pod_level].nics = tree->pod_nodes * tree->leaf_nics * joined_rails(tree);
    return join_groups(tree, fc_ceil_div(platform->nodes, tree->pod_nodes), 0);
}

/* False when there are too many. */
static bool number_links(FcPlatform *platform) {
    FcFatTree *tree = platform->fabric;
    const double ports =
        tree->planes > 1 ? (double)tree->planes * platform->nodes * platform->nics_per_node : 0;
    if (platform->link_count + 2 * ports > MOST_LINKS) {
        return false;
    }
    tree->first_port_link = platform->link_count;
    platform->link_count += 2 * (int)ports;
    for (int l = 0; l < tree->level_count; l++) {
        FcFatTreeLevel *level = &tree->levels[l];
        if (platform->link_count + 2.0 * level->groups * (1.0 * level->width * tree->planes + 1) >
            MOST_LINKS) {
            return false;
        }
        level->first_cable_link = platform->link_count;
        level->first_bundle_link = fc_fat_tree_cable(level, tree->planes, 0, 0, FC_OUT);
        platform->link_count = level->first_bundle_link + 2 * level->groups;
    }
    return true;
}

/* An all-to-all asks for these hundreds of millions of times. */
static void tabulate(FcPlatform *platform) {
    FcFatTree *tree = platform->fabric;
    const int nics = platform->nics_per_node;
    tree->leaf_of_nic = g_new(int, (size_t)platform->nodes *nics);
    for (int node = 0; node < platform->nodes; node++) {
        const int row =
            node / tree->pod_nodes * tree->pod_rows + node % tree->pod_nodes / platform->leaf_nodes;
        for (int nic = 0; nic < nics; nic++) {
            const int rail = fc_quotient(nic, tree->leaf_nics);
            tree->leaf_of_nic[node * nics + nic] =
                tree->spine ? row * tree->rails + rail : rail * tree->rows + row;
        }
    }
    for (int l = 0; l < tree->level_count; l++) {
        FcFatTreeLevel *level = &tree->levels[l];
        level->ends = g_new0(FcCableEnds, level->width);
        for (int cable = 0; cable < level->width; cable++) {
            const int above = fc_fat_tree_above(level, cable);
            level->ends[cable].beside = fc_fat_tree_cables_to(level, above);
            if (l > 0) {
                level->ends[cable].beneath =
                    fc_fat_tree_cables_to(level - 1, fc_fat_tree_below(level, cable));
            }
            if (l + 1 < tree->level_count) {
                level->ends[cable].onward = fc_fat_tree_cables_from(level + 1, above);
            }
        }
    }
}

bool fc_fat_tree_size(const FcXml *xml, const xmlNode *element, FcPlatform *platform,
                      GError **error) {
    FcFatTree *tree = platform->fabric;
    if (!size_lone_leaves(platform) && !size_leaves(xml, element, platform, error)) {
        return false;
    }
    const bool stacked =
        tree->level_count == 0 || (has_pods(platform) ? stack_pods(platform) : stack_evenly(tree));
    if (!stacked || !number_links(platform)) {
        return fc_xml_fail(xml, element, "radix", error,
                           "%d nodes need too many tiers of %d-port switches; use a larger radix",
                           platform->nodes, tree->radix);
    }
    tabulate(platform);
    return true;
}
