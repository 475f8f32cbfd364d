#include "models/collectives/all_pairs.h"

#include "models/collectives/connection.h"
#include "models/collectives/pair_walk.h"
#include "platforms/topology.h"

/* On all the paths that are walked. So many take about two minutes on two cores. */
#define MOST_LINKS 7e9
/* Beyond this many, rounds of packets that are spread differ too little to be worth a walk. */
#define MOST_WALKS_FOR_ROUNDS 4e6
/* Collisions average out over a round of this many, and it would take a gigabyte to list. */
#define MOST_WALKS_IN_A_ROUND 16e6
enum { FEW_ISLANDS = 8 };
/* A smaller job may take as long as one of this size, about four seconds, to walk more of its
 * pairs. */
enum { RANKS_ALWAYS_AFFORDED = 16384 };

/* Dead cables change no route where routing spreads, unless they cut two leaves apart. */
static bool leaves_all_meet(const FcCommunicator *comm) {
    const FcPlatform *platform = comm->platform;
    const int nics = platform->nics_per_node;
    bool dead = false;
    for (int link = fc_first_fabric_link(platform); link < platform->link_count; link++) {
        dead |= !fc_link_alive(platform, link);
    }
    if (!dead || platform->topology->rails_are_alike == NULL ||
        !platform->topology->rails_are_alike(platform)) {
        return !dead;
    }
    g_autoptr(GHashTable) leaves = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(int));
    for (int index = 0; index < comm->placement.node_count; index++) {
        const int node = comm->placement.nodes[index];
        const int leaf = platform->topology->summing_switch(platform, node * nics, 0);
        g_array_append_vals(nodes, &node, (guint)g_hash_table_add(leaves, GINT_TO_POINTER(leaf)));
    }
    g_auto(FcPath) path = {0};
    const int64_t ends = (int64_t)nodes->len * nics;
    for (int64_t pair = 0; pair < ends * ends; pair++) {
        const int from =
            g_array_index(nodes, int, pair / ends / nics) * nics + (int)(pair / ends % nics);
        const int to = g_array_index(nodes, int, pair % ends / nics) * nics + (int)(pair % nics);
        fc_path_reset(&path);
        if (!platform->topology->join_nics(platform, &(FcConnection){0}, from, to, &path)) {
            return false;
        }
    }
    return true;
}

/* By island: whether one of its own links is dead, so that its pairs must be walked. */
static bool *find_odd_islands(const FcCommunicator *comm) {
    const FcPlatform *platform = comm->platform;
    bool *odd = g_new0(bool, comm->islands);
    for (int island = 0; island < comm->islands && platform->dead_parts->len > 0; island++) {
        for (int rank = comm->island_start[island]; rank < comm->island_start[island + 1];
             rank += comm->placement.per_node) {
            const int node = comm->gpus[rank] / platform->gpus_per_node;
            const int links = platform->gpus_per_node * fc_links_per_gpu(platform);
            for (int i = 0; i < links; i++) {
                odd[island] |= !fc_link_alive(platform, node * links + i);
            }
            for (int i = 0; i < 2 * platform->nics_per_node; i++) {
                odd[island] |= !fc_link_alive(
                    platform, fc_nic_link(platform, node * platform->nics_per_node, FC_OUT) + i);
            }
        }
    }
    return odd;
}

static bool adds_up_by_switch(const FcCommunicator *comm) {
    const FcPlatform *platform = comm->platform;
    return platform->topology != NULL && platform->topology->add_all_pairs != NULL &&
           fc_routing_spreads(platform) && platform->nics_per_node <= platform->gpus_per_node &&
           (platform->dead_parts->len == 0 || leaves_all_meet(comm));
}

/* Where the fabric never blocks, the NICs set the pace of every round, unless much of a round stays
 * inside an island and leaves them idle. */
static bool nics_set_pace(const FcCommunicator *comm) {
    const bool mixed = comm->settings.peers_at_once == 0 && comm->islands > FEW_ISLANDS;
    return (mixed || comm->islands == comm->placement.node_count) &&
           fc_fabric_never_blocks(comm->platform);
}

static FcWalkKind choose_walk(const FcSchedule *schedule, const FcPattern *pattern) {
    const FcCommunicator *comm = schedule->comm;
    const bool shortcut = adds_up_by_switch(comm);
    const double to_a_node = (double)comm->ranks * fc_subflows(schedule) *
                             (pattern->pair_hop == FC_HOP_RELAYED ? 1 : comm->placement.per_node);
    const bool timed =
        pattern->peers_at_once > 0 && comm->islands > 1 &&
        to_a_node * pattern->copies * pattern->peers_at_once <= MOST_WALKS_IN_A_ROUND &&
        (!shortcut || to_a_node * comm->placement.node_count <= MOST_WALKS_FOR_ROUNDS) &&
        !nics_set_pace(comm);
    return timed ? FC_WALK_ROUND_BY_ROUND : shortcut ? FC_WALK_WITHIN_ISLANDS : FC_WALK_ALL_AT_ONCE;
}

static int nic_of(const FcCommunicator *comm, int rank) {
    const FcPlatform *platform = comm->platform;
    return comm->gpus[rank] / platform->gpus_per_node * platform->nics_per_node +
           fc_home_nic(platform, comm->gpus[rank] % platform->gpus_per_node);
}

/* Each rank hands each other GPU of its node what goes to that GPU's rail in the other islands. */
static void add_relay_hops(const FcCommunicator *comm, int copies, int64_t *weights) {
    const int per_node = comm->placement.per_node;
    g_auto(FcPath) path = {0};
    for (int island = 0; island < comm->islands; island++) {
        const int64_t far_nodes = (comm->ranks - fc_island_size(comm, island)) / per_node;
        for (int rank = comm->island_start[island]; rank < comm->island_start[island + 1]; rank++) {
            fc_path_reset(&path);
            for (int local = 0; local < per_node; local++) {
                fc_route_scale_up(comm->platform, comm->gpus[rank],
                                  fc_relay_gpu(comm->platform, comm->gpus[rank], comm->gpus[local]),
                                  &path);
            }
            for (int i = 0; i < path.count; i++) {
                weights[path.links[i]] += far_nodes * copies;
            }
        }
    }
}

static void add_up_by_switch(const FcCommunicator *comm, const FcPattern *pattern, const bool *odd,
                             int64_t *weights) {
    const int groups = pattern->pair_hop == FC_HOP_RELAYED ? comm->placement.per_node : 1;
    g_autofree int *nics = g_new0(int, comm->ranks / groups);
    for (int group = 0; group < groups; group++) {
        int count = 0;
        for (int island = 0; island < comm->islands; island++) {
            for (int rank = comm->island_start[island] + group;
                 !odd[island] && rank < comm->island_start[island + 1]; rank += groups) {
                nics[count++] = nic_of(comm, rank);
            }
        }
        comm->platform->topology->add_all_pairs(comm->platform, nics, count,
                                                (int64_t)pattern->copies * groups, weights);
    }
}

/* Returns the mean count of links that a pair's walk visits. */
static double list_ways(const FcSchedule *schedule, const FcPattern *pattern, GArray *kinds) {
    g_auto(FcPath) path = {0};
    double links = 0;
    for (int to = 1; to < schedule->comm->ranks; to++) {
        const FcEdge edge = fc_pair_edge(pattern, 0, to);
        int subflows = 0;
        fc_connection_path(schedule, pattern, &edge, 0, &path, &subflows);
        links += path.count * (fc_copies_differ(schedule, pattern, &edge) ? pattern->copies : 1);
        const FcHopPath hop_path = fc_connection_hop_path(schedule, &edge, &path);
        bool known = false;
        for (guint i = kinds->len; i > 0 && !known; i--) {
            const FcHopPath other = g_array_index(kinds, FcEdgeKind, i - 1).hop_path;
            known = other.via == hop_path.via && other.switches >= hop_path.switches &&
                    other.forwards >= hop_path.forwards && other.metres >= hop_path.metres;
        }
        if (!known) {
            const FcEdgeKind kind = {.hop_path = hop_path, .shares = 1};
            g_array_append_val(kinds, kind);
        }
    }
    return links / (schedule->comm->ranks - 1);
}

bool fc_all_pairs_load(FcNetwork *network, const FcSchedule *schedule, const FcPattern *pattern,
                       FcTally *loads, FcPatternTraffic *traffic, GError **error) {
    const FcCommunicator *comm = schedule->comm;
    g_autofree bool *odd = find_odd_islands(comm);
    int odd_ranks = 0;
    for (int island = 0; island < comm->islands; island++) {
        odd_ranks += odd[island] ? fc_island_size(comm, island) : 0;
    }
    const FcWalkKind kind = choose_walk(schedule, pattern);
    const bool shortcut = kind == FC_WALK_WITHIN_ISLANDS;
    const double links_per_peer = comm->ranks * list_ways(schedule, pattern, traffic->kinds);
    const double whole_peers =
        MIN(comm->ranks, comm->largest_island + (shortcut ? 2 * odd_ranks : 0));
    const double far_peers = shortcut ? 0
                                      : (double)(comm->ranks - comm->smallest_island) *
                                            fc_walks_between_nodes(comm, pattern) /
                                            comm->placement.per_node / comm->placement.per_node;
    const double affordable_peers =
        comm->limits.links_per_rank * MAX(comm->ranks, RANKS_ALWAYS_AFFORDED) / links_per_peer;
    const FcPairWalk walk = {kind, odd,
                             far_peers > affordable_peers ? affordable_peers / far_peers : 1};
    if ((whole_peers + far_peers * walk.share) * links_per_peer > MOST_LINKS) {
        return fc_fail(error,
                       "an all-to-all of %d ranks has too many paths to follow one by one; use "
                       "fewer nodes, or adaptive routing on a fat tree with few dead parts",
                       comm->ranks);
    }
    g_autofree int64_t *weights = g_new0(int64_t, comm->platform->link_count);
    traffic->sampled = walk.share < 1;
    if (!fc_walk_pairs(schedule, pattern, walk, weights, &traffic->round_seconds, error)) {
        return false;
    }
    if (shortcut && comm->islands > 1) {
        add_up_by_switch(comm, pattern, odd, weights);
    }
    if (pattern->pair_hop == FC_HOP_RELAYED) {
        add_relay_hops(comm, pattern->copies * fc_subflows(schedule), weights);
    }
    for (int link = 0; link < comm->platform->link_count; link++) {
        if (weights[link] > 0) {
            fc_tally_add(loads, fc_network_number(network, link), weights[link]);
        }
    }
    return true;
}
