#include "base/hash.h"
#include "platforms/topologies/fat_tree.h"
#include "sim/tally.h"

enum { REHASHES = 8 };

/* A path between two leaves. FC_OUT is the sender's side, and FC_IN the receiver's. */
typedef struct {
    const FcPlatform *platform;
    int plane;
    int levels;
    bool intact; /* none of its groups has a dead cable */
    int groups[FC_MOST_TIERS][2];
    int cables[FC_MOST_TIERS][2];
} Climb;

/* False where the NICs are on separate rails. */
static bool find_groups(Climb *climb, int from_nic, int to_nic) {
    const FcFatTree *tree = fc_fat_tree(climb->platform);
    int from = fc_fat_tree_leaf(climb->platform, from_nic);
    int to = fc_fat_tree_leaf(climb->platform, to_nic);
    climb->intact = true;
    for (climb->levels = 0; from != to && climb->levels < tree->level_count; climb->levels++) {
        const bool *dead = tree->levels[climb->levels].has_dead_cable;
        climb->intact &= dead == NULL || !(dead[from] || dead[to]);
        climb->groups[climb->levels][FC_OUT] = from;
        climb->groups[climb->levels][FC_IN] = to;
        from = tree->levels[climb->levels].parent[from];
        to = tree->levels[climb->levels].parent[to];
    }
    return from == to;
}

static const FcFatTreeLevel *level_at(const Climb *climb, int l) {
    return &fc_fat_tree(climb->platform)->levels[l];
}

static int link_at(const Climb *climb, int l, FcDirection side) {
    return fc_fat_tree_cable(level_at(climb, l), climb->plane, climb->groups[l][side],
                             climb->cables[l][side], side);
}

static int cable_in(FcCableRun run, uint32_t choice) {
    return run.first + fc_remainder(choice, run.count) * run.stride;
}

static inline int cable_beneath(FcCableRun run, int l, FcDirection side, uint64_t hash, int tried) {
    const uint32_t start =
        run.count > 1 ? (uint32_t)(fc_hash(hash, 2 * (uint64_t)l + side) >> 33) : 0;
    return cable_in(run, start + (uint32_t)tried);
}

static inline bool cable_alive(const Climb *climb, int l, FcDirection side) {
    return climb->intact || fc_link_alive(climb->platform, link_at(climb, l, side));
}

/* Takes `cable` at level `top`, and hashed cables from there down to one side's leaf, passing over
 * dead ones. False where they leave no way. */
static bool search_for_leaf(Climb *climb, int top, FcDirection side, int cable, uint64_t hash) {
    int tried[FC_MOST_TIERS + 1];
    climb->cables[top][side] = cable;
    if (!cable_alive(climb, top, side)) {
        return false;
    }
    int l = top;
    tried[l] = 0;
    while (l > 0 && l <= top) {
        const FcCableRun below = level_at(climb, l)->ends[climb->cables[l][side]].beneath;
        if (tried[l] == below.count) {
            l++;
            continue;
        }
        climb->cables[l - 1][side] = cable_beneath(below, l, side, hash, tried[l]++);
        if (cable_alive(climb, l - 1, side)) {
            tried[--l] = 0;
        }
    }
    return l == 0;
}

/* The same; where nothing is dead, the first cables tried are the way. */
static inline bool reach_leaf(Climb *climb, int top, FcDirection side, int cable, uint64_t hash) {
    if (!climb->intact) {
        return search_for_leaf(climb, top, side, cable, hash);
    }
    for (int l = top; l > 0; l--) {
        climb->cables[l][side] = cable;
        cable = cable_beneath(level_at(climb, l)->ends[cable].beneath, l, side, hash, 0);
    }
    climb->cables[0][side] = cable;
    return true;
}

/* The highest cable is drawn first, so switches are weighted by the cables that they have. */
static bool choose_by_hash(Climb *climb, uint64_t hash) {
    const int top = climb->levels - 1;
    const FcFatTreeLevel *level = level_at(climb, top);
    int up = 0;
    for (int attempt = 0; attempt < REHASHES; attempt++) {
        hash = fc_hash(hash, (uint64_t)attempt);
        up = fc_remainder((uint32_t)hash, level->width);
        const FcCableRun down = level->ends[up].beside;
        if (reach_leaf(climb, top, FC_OUT, up, hash) &&
            reach_leaf(climb, top, FC_IN, cable_in(down, (uint32_t)(hash >> 32)), hash)) {
            return true;
        }
    }
    for (int tried = 0; tried < level->width; tried++) {
        up = (up + 1) % level->width;
        const FcCableRun down = level->ends[up].beside;
        const int ways = reach_leaf(climb, top, FC_OUT, up, hash) ? down.count : 0;
        for (int choice = 0; choice < ways; choice++) {
            if (reach_leaf(climb, top, FC_IN, cable_in(down, (uint32_t)choice), hash)) {
                return true;
            }
        }
    }
    return false;
}

/* Destination-mod-k, as a subnet manager's fat-tree engine routes: each switch deals the
 * destinations that come to it round its uplinks. */
static bool choose_by_destination(Climb *climb, int to_nic) {
    const FcPlatform *platform = climb->platform;
    const FcFatTree *tree = fc_fat_tree(platform);
    const int node = fc_quotient(to_nic, platform->nics_per_node);
    const int node_on_leaf =
        fc_remainder(fc_remainder(node, tree->pod_nodes), platform->leaf_nodes);
    int turn = (climb->groups[0][FC_IN] * platform->leaf_nodes + node_on_leaf) * tree->leaf_nics +
               fc_remainder(to_nic, tree->leaf_nics);
    FcCableRun uplinks = {0, tree->levels->width, 1};
    for (int l = 0; l < climb->levels; l++) {
        if (uplinks.count == 0) {
            return false;
        }
        const int cable = cable_in(uplinks, (uint32_t)turn);
        climb->cables[l][FC_OUT] = climb->cables[l][FC_IN] = cable;
        if (!cable_alive(climb, l, FC_OUT) || !cable_alive(climb, l, FC_IN)) {
            return false;
        }
        const FcCableEnds *ends = &level_at(climb, l)->ends[cable];
        turn = fc_quotient(turn, uplinks.count) * ends->beside.count +
               fc_quotient(cable - ends->beside.first, ends->beside.stride);
        uplinks = ends->onward;
    }
    return true;
}

/* Lists the planes that join two NICs, and returns their count. */
static int live_planes(Climb *climb, int from_nic, int to_nic, int *planes) {
    const FcPlatform *platform = climb->platform;
    const FcFatTree *tree = fc_fat_tree(platform);
    int count = 0;
    for (climb->plane = 0; climb->plane < tree->planes; climb->plane++) {
        const bool plugged =
            tree->port_worth == NULL ||
            (fc_link_alive(platform, fc_fat_tree_port(tree, from_nic, climb->plane, FC_OUT)) &&
             fc_link_alive(platform, fc_fat_tree_port(tree, to_nic, climb->plane, FC_IN)));
        if (plugged && (climb->intact || choose_by_hash(climb, 0))) {
            planes[count++] = climb->plane;
        }
    }
    return count;
}

static void add_bundles(const Climb *climb, FcPath *path) {
    for (int l = 0; l < climb->levels; l++) {
        fc_path_add(path, fc_fat_tree_bundle(level_at(climb, l), climb->groups[l][FC_OUT], FC_OUT));
        fc_path_add(path, fc_fat_tree_bundle(level_at(climb, l), climb->groups[l][FC_IN], FC_IN));
    }
}

/* A NIC deals its queue pairs round the planes, and starts at another for each peer. */
static int plane_turn(const FcPlatform *platform, const FcConnection *connection, int from_nic,
                      int to_nic) {
    const int nics = platform->nics_per_node;
    return connection->queue_pair + fc_quotient(from_nic, nics) + fc_remainder(from_nic, nics) +
           fc_quotient(to_nic, nics) + fc_remainder(to_nic, nics);
}

bool fc_fat_tree_join_nics(const FcPlatform *platform, const FcConnection *connection, int from_nic,
                           int to_nic, FcPath *path) {
    const FcFatTree *tree = fc_fat_tree(platform);
    Climb climb;
    climb.platform = platform;
    int planes[FC_MOST_PLANES];
    const int live =
        find_groups(&climb, from_nic, to_nic) ? live_planes(&climb, from_nic, to_nic, planes) : 0;
    if (live == 0) {
        return false;
    }
    path->switches += 2 * climb.levels + 1;
    if (fc_routing_spreads(platform)) {
        add_bundles(&climb, path);
        return true;
    }
    climb.plane = 0;
    if (tree->planes > 1) {
        climb.plane =
            planes[fc_remainder(plane_turn(platform, connection, from_nic, to_nic), live)];
        fc_path_add(path, fc_fat_tree_port(tree, from_nic, climb.plane, FC_OUT));
        fc_path_add(path, fc_fat_tree_port(tree, to_nic, climb.plane, FC_IN));
    }
    const bool fixed = platform->routing == FC_ROUTING_STATIC;
    if (climb.levels > 0 && !(fixed && choose_by_destination(&climb, to_nic))) {
        choose_by_hash(&climb, fixed ? (uint64_t)to_nic : connection->hash);
    }
    for (int l = climb.levels - 1; l >= 0; l--) {
        fc_path_add(path, link_at(&climb, l, FC_OUT));
        fc_path_add(path, link_at(&climb, l, FC_IN));
    }
    return true;
}

/* The aggregation manager lays each tree on cables of its own, whatever the routing. */
bool fc_fat_tree_climb(const FcPlatform *platform, int nic, int level_index, int sharp_tree,
                       FcDirection direction, FcPath *path) {
    const FcFatTreeLevel *level = &fc_fat_tree(platform)->levels[level_index];
    const int group =
        fc_fat_tree_group(fc_fat_tree(platform), fc_fat_tree_leaf(platform, nic), level_index);
    path->switches++;
    for (int tried = 0; tried < level->width; tried++) {
        const int cable =
            fc_fat_tree_cable(level, 0, group, (sharp_tree + tried) % level->width, direction);
        if (fc_link_alive(platform, cable)) {
            fc_path_add(path, fc_routing_spreads(platform)
                                  ? fc_fat_tree_bundle(level, group, direction)
                                  : cable);
            return true;
        }
    }
    return false;
}

/* Of `count` NICs, the c in one group send to and hear from the count - c outside it. */
static void add_pairs_within(const FcPlatform *platform, const int *nics, int count, int64_t weight,
                             FcTally *groups, int64_t *link_weights) {
    for (int i = 0; i < count; i++) {
        link_weights[fc_nic_link(platform, nics[i], FC_OUT)] += weight * count;
        link_weights[fc_nic_link(platform, nics[i], FC_IN)] += weight * count;
    }
    for (int l = 0; l < fc_fat_tree(platform)->level_count; l++) {
        const FcFatTreeLevel *level = &fc_fat_tree(platform)->levels[l];
        fc_tally_reset(groups);
        for (int i = 0; i < count; i++) {
            fc_tally_add(
                groups,
                fc_fat_tree_group(fc_fat_tree(platform), fc_fat_tree_leaf(platform, nics[i]), l),
                1);
        }
        for (size_t i = 0; i < groups->count; i++) {
            const FcLoad group = groups->loads[i];
            const int64_t crossing = weight * group.weight * (count - group.weight);
            link_weights[fc_fat_tree_bundle(level, group.link, FC_OUT)] += crossing;
            link_weights[fc_fat_tree_bundle(level, group.link, FC_IN)] += crossing;
        }
    }
}

void fc_fat_tree_add_all_pairs(const FcPlatform *platform, const int *nics, int count,
                               int64_t weight, int64_t *link_weights) {
    g_auto(FcTally) groups = {0};
    add_pairs_within(platform, nics, count, weight, &groups, link_weights);
    for (int first = 0, end = 0; first < count; first = end) {
        const int island = fc_island_of_node(platform, nics[first] / platform->nics_per_node);
        while (end < count &&
               fc_island_of_node(platform, nics[end] / platform->nics_per_node) == island) {
            end++;
        }
        add_pairs_within(platform, nics + first, end - first, -weight, &groups, link_weights);
    }
}
