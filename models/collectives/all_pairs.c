#include "models/collectives/all_pairs.h"

#include "base/integers.h"
#include "models/collectives/connection.h"
#include "models/collectives/rounds.h"
#include "platforms/topology.h"

/* About a minute on two cores. */
#define MOST_WALKS 1.2e9
#define PAIRS_WORTH_THREADS 1e5
/* Beyond this many, rounds of packets that are spread differ too little to be worth a walk. */
#define MOST_WALKS_FOR_ROUNDS 4e6
/* Collisions average out over a round of this many, and it would take a gigabyte to list. */
#define MOST_WALKS_IN_A_ROUND 16e6
enum { FEW_ISLANDS = 8 };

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
           (platform->dead_parts->len == 0 ||
            (platform->levels.planes == 0 && leaves_all_meet(comm)));
}

/* All that a GPU relays to one rank takes one way over the fabric, which is then walked once. */
static bool relays_add_up(const FcPattern *pattern) {
    return pattern->pair_hop == FC_HOP_RELAYED;
}

/* One thread's walk. */
typedef struct {
    const FcSchedule *schedule;
    const FcPattern *pattern;
    const bool *odd;
    const int *senders; /* as count_senders() gives them */
    FcRound *round;     /* or NULL */
    int slot;
    FcPath path;
    int64_t *weights;
    int64_t first_cut; /* from x ranks + to */
} Walker;

/* For each two local ranks: the ranks of a node whose data the first sends to the second of a far
 * node. */
static int *count_senders(const FcCommunicator *comm, const FcPattern *pattern) {
    const int per_node = comm->placement.per_node;
    int *senders = g_new0(int, (size_t)per_node *per_node);
    for (int from = 0; from < per_node; from++) {
        for (int to = 0; to < per_node; to++) {
            const bool relayed =
                relays_add_up(pattern) &&
                fc_relay_gpu(comm->platform, comm->gpus[from], comm->gpus[to]) != comm->gpus[from];
            senders[(relayed ? to : from) * per_node + to]++;
        }
    }
    return senders;
}

static void walk_pair(Walker *walker, int from, int to, int alike) {
    const FcPattern *pattern = walker->pattern;
    const FcEdge edge = fc_pair_edge(pattern, from, to);
    const int variants = fc_copies_differ(walker->schedule, pattern, &edge) ? pattern->copies : 1;
    for (int copy = 0; copy < variants; copy++) {
        int subflows = 0;
        if (!fc_connection_path(walker->schedule, pattern, &edge, copy, &walker->path, &subflows)) {
            walker->first_cut =
                MIN(walker->first_cut, (int64_t)from * walker->schedule->comm->ranks + to);
            return;
        }
        const int load = alike * subflows * (variants == 1 ? pattern->copies : 1);
        if (walker->round != NULL && walker->path.crosses_fabric) {
            const int slot = walker->slot * pattern->copies + copy;
            fc_round_add(walker->round, (FcRoundMessage){from, to, slot, alike > 1}, load,
                         &walker->path);
            continue;
        }
        for (int i = 0; i < walker->path.count; i++) {
            walker->weights[walker->path.links[i]] += load;
        }
    }
}

/* From each rank of one of the job's nodes to each of another. */
static void walk_nodes(Walker *walker, int node, int other) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int per_node = comm->placement.per_node;
    const int first = node * per_node;
    const int first_far = other * per_node;
    const bool near = fc_island_of_gpu(comm->platform, comm->gpus[first]) ==
                      fc_island_of_gpu(comm->platform, comm->gpus[first_far]);
    for (int from = 0; from < per_node && walker->first_cut > (int64_t)first * comm->ranks;
         from++) {
        for (int to = 0; to < per_node; to++) {
            const int alike =
                near ? node != other || from != to : walker->senders[from * per_node + to];
            if (alike > 0) {
                walk_pair(walker, first + from, first_far + to, alike);
            }
        }
    }
}

typedef enum { WITHIN_ISLANDS, ALL_AT_ONCE, ROUND_BY_ROUND } Walk;

static void walk_island(Walker *walker, int island, Walk walk) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int start = comm->island_start[island] / comm->placement.per_node;
    const int end = comm->island_start[island + 1] / comm->placement.per_node;
    for (int node = start; node < end; node++) {
        const int first = walk == ALL_AT_ONCE ? 0 : walk == WITHIN_ISLANDS ? start : node;
        const int last = walk == ALL_AT_ONCE      ? comm->placement.node_count - 1
                         : walk == WITHIN_ISLANDS ? end - 1
                                                  : node;
        for (int other = first; other <= last; other++) {
            walk_nodes(walker, node, other);
        }
        for (int far = 0; walk == WITHIN_ISLANDS && walker->odd[island] && far < comm->islands;
             far++) {
            for (int other = comm->island_start[far] / comm->placement.per_node;
                 far != island && other < comm->island_start[far + 1] / comm->placement.per_node;
                 other++) {
                walk_nodes(walker, node, other);
                if (!walker->odd[far]) {
                    walk_nodes(walker, other, node);
                }
            }
        }
    }
}

/* Returns each rank's time in the round. */
static double *walk_round(Walker *walker, const int *distances, int round) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int nodes = comm->placement.node_count;
    const int first = round * walker->pattern->peers_at_once;
    const int slots = MIN(walker->pattern->peers_at_once, nodes - 1 - first);
    for (walker->slot = 0; walker->slot < slots; walker->slot++) {
        for (int node = 0; node < nodes; node++) {
            walk_nodes(walker, node, (node + distances[first + walker->slot]) % nodes);
        }
    }
    double *seconds = g_new0(double, comm->ranks);
    fc_round_close(walker->round, seconds);
    return seconds;
}

static bool walk_pairs(const FcSchedule *schedule, const FcPattern *pattern, Walk walk,
                       const bool *odd, int64_t *weights, double *round_seconds, GError **error) {
    const FcCommunicator *comm = schedule->comm;
    const int links = comm->platform->link_count;
    const int64_t pairs = (int64_t)comm->ranks * comm->ranks;
    const int rounds = walk == ROUND_BY_ROUND
                           ? fc_ceil_div(comm->placement.node_count - 1, pattern->peers_at_once)
                           : 0;
    g_autofree int *senders = count_senders(comm, pattern);
    g_autofree int *distances = fc_peer_distances(schedule, pattern);
    g_autofree double *seconds = g_new0(double, rounds > 0 ? comm->ranks : 0);
    int64_t first_cut = pairs;
#pragma omp parallel if (walk != WITHIN_ISLANDS && (double)pairs > PAIRS_WORTH_THREADS)
    {
        g_autofree int64_t *own = g_new0(int64_t, links);
        g_autoptr(FcRound) round = rounds > 0 ? fc_round_new(schedule, pattern, own) : NULL;
        Walker walker = {schedule,       pattern,           odd, senders, round,
                         .weights = own, .first_cut = pairs};
#pragma omp for schedule(dynamic)
        for (int island = 0; island < comm->islands; island++) {
            walk_island(&walker, island, walk);
        }
        /* In order, so that the sums do not depend on the threads. */
#pragma omp for schedule(dynamic) ordered
        for (int index = 0; index < rounds; index++) {
            g_autofree double *in_round = walk_round(&walker, distances, index);
#pragma omp ordered
            for (int rank = 0; rank < comm->ranks; rank++) {
                seconds[rank] += in_round[rank];
            }
        }
#pragma omp critical
        {
            first_cut = MIN(first_cut, walker.first_cut);
            for (int link = 0; link < links; link++) {
                weights[link] += own[link];
            }
        }
        fc_path_clear(&walker.path);
    }
    for (int rank = 0; rounds > 0 && rank < comm->ranks; rank++) {
        *round_seconds = MAX(*round_seconds, seconds[rank] / fc_subflows(schedule));
    }
    const FcEdge cut =
        fc_pair_edge(pattern, (int)(first_cut / comm->ranks), (int)(first_cut % comm->ranks));
    return first_cut == pairs || fc_connection_fail(schedule, &cut, error);
}

/* Where the fabric never blocks, the NICs set the pace of every round, unless much of a round stays
 * inside an island and leaves them idle. */
static bool nics_set_pace(const FcCommunicator *comm) {
    const bool mixed = comm->settings.peers_at_once == 0 && comm->islands > FEW_ISLANDS;
    return (mixed || comm->islands == comm->placement.node_count) &&
           fc_fabric_never_blocks(comm->platform);
}

static Walk choose_walk(const FcSchedule *schedule, const FcPattern *pattern) {
    const FcCommunicator *comm = schedule->comm;
    const bool shortcut = adds_up_by_switch(comm);
    const double to_a_node = (double)comm->ranks * fc_subflows(schedule) *
                             (relays_add_up(pattern) ? 1 : comm->placement.per_node);
    const bool timed =
        pattern->peers_at_once > 0 && comm->islands > 1 &&
        to_a_node * pattern->copies * pattern->peers_at_once <= MOST_WALKS_IN_A_ROUND &&
        (!shortcut || to_a_node * comm->placement.node_count <= MOST_WALKS_FOR_ROUNDS) &&
        !nics_set_pace(comm);
    return timed ? ROUND_BY_ROUND : shortcut ? WITHIN_ISLANDS : ALL_AT_ONCE;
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

static void list_ways(const FcSchedule *schedule, const FcPattern *pattern, GArray *kinds) {
    g_auto(FcPath) path = {0};
    for (int to = 1; to < schedule->comm->ranks; to++) {
        const FcEdge edge = fc_pair_edge(pattern, 0, to);
        int subflows = 0;
        fc_connection_path(schedule, pattern, &edge, 0, &path, &subflows);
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
}

bool fc_all_pairs_load(FcNetwork *network, const FcSchedule *schedule, const FcPattern *pattern,
                       FcTally *loads, FcPatternTraffic *traffic, GError **error) {
    const FcCommunicator *comm = schedule->comm;
    g_autofree bool *odd = find_odd_islands(comm);
    int odd_ranks = 0;
    for (int island = 0; island < comm->islands; island++) {
        odd_ranks += odd[island] ? fc_island_size(comm, island) : 0;
    }
    const Walk walk = choose_walk(schedule, pattern);
    const bool shortcut = walk == WITHIN_ISLANDS;
    if ((double)comm->ranks *
            (shortcut ? MIN(comm->ranks, comm->largest_island + 2 * odd_ranks) : comm->ranks) *
            fc_subflows(schedule) >
        MOST_WALKS) {
        return fc_fail(error,
                       "an all-to-all of %d ranks has too many paths to follow one by one; use "
                       "fewer nodes, or adaptive routing on a fat tree with few dead parts",
                       comm->ranks);
    }
    g_autofree int64_t *weights = g_new0(int64_t, comm->platform->link_count);
    if (!walk_pairs(schedule, pattern, walk, odd, weights, &traffic->round_seconds, error)) {
        return false;
    }
    if (shortcut && comm->islands > 1) {
        add_up_by_switch(comm, pattern, odd, weights);
    }
    if (relays_add_up(pattern)) {
        add_relay_hops(comm, pattern->copies * fc_subflows(schedule), weights);
    }
    for (int link = 0; link < comm->platform->link_count; link++) {
        if (weights[link] > 0) {
            fc_tally_add(loads, fc_network_number(network, link), weights[link]);
        }
    }
    list_ways(schedule, pattern, traffic->kinds);
    return true;
}
