#include "models/collectives/pair_walk.h"

#include "base/sample.h"
#include "models/collectives/connection.h"
#include "models/collectives/rounds.h"

#define PAIRS_WORTH_THREADS 1e5
enum { EVERY_SHIFT = -1 };

/* One thread's walk. */
typedef struct {
    const FcSchedule *schedule;
    const FcPattern *pattern;
    const int *senders; /* as count_senders() gives them */
    FcRound *round;     /* or NULL */
    int slot;           /* of the round, or -1 outside one */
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
                pattern->pair_hop == FC_HOP_RELAYED &&
                fc_relay_gpu(comm->platform, comm->gpus[from], comm->gpus[to]) != comm->gpus[from];
            senders[(relayed ? to : from) * per_node + to]++;
        }
    }
    return senders;
}

int fc_walks_between_nodes(const FcCommunicator *comm, const FcPattern *pattern) {
    g_autofree int *senders = count_senders(comm, pattern);
    int walks = 0;
    for (int pair = 0; pair < comm->placement.per_node * comm->placement.per_node; pair++) {
        walks += senders[pair] > 0;
    }
    return walks;
}

static void walk_pair(Walker *walker, int from, int to, int senders, int stands_for) {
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
        const int load = senders * subflows * (variants == 1 ? pattern->copies : 1);
        if (walker->slot >= 0) {
            const int slot = walker->slot * pattern->copies + copy;
            fc_round_add(walker->round, (FcRoundMessage){from, to, slot, senders > 1}, load,
                         &walker->path);
            continue;
        }
        for (int i = 0; i < walker->path.count; i++) {
            walker->weights[walker->path.links[i]] += (int64_t)load * stands_for;
        }
    }
}

/* From each rank of one of the job's nodes to the rank `shift` places further on in another, if
 * that is in another island. */
static void walk_nodes(Walker *walker, int node, int other, int shift, int stands_for) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int per_node = comm->placement.per_node;
    const int first = node * per_node;
    const int first_far = other * per_node;
    if (fc_ranks_share_island(comm, first, first_far)) {
        return;
    }
    for (int from = 0; from < per_node && walker->first_cut > (int64_t)first * comm->ranks;
         from++) {
        const int least = shift == EVERY_SHIFT ? 0 : fc_remainder(from + shift, per_node);
        for (int to = least; to < (shift == EVERY_SHIFT ? per_node : least + 1); to++) {
            const int senders = walker->senders[from * per_node + to];
            if (senders > 0) {
                walk_pair(walker, first + from, first_far + to, senders, stands_for);
            }
        }
    }
}

static void walk_from_odd_node(Walker *walker, int node, const bool *odd) {
    const FcCommunicator *comm = walker->schedule->comm;
    for (int far = 0; far < comm->islands; far++) {
        for (int other = comm->island_start[far] / comm->placement.per_node;
             other < comm->island_start[far + 1] / comm->placement.per_node; other++) {
            walk_nodes(walker, node, other, EVERY_SHIFT, 1);
            if (!odd[far]) {
                walk_nodes(walker, other, node, EVERY_SHIFT, 1);
            }
        }
    }
}

/* Under switches every node takes the same sample of distances, so that each rank also hears from
 * its full count. Where nodes pass traffic on, each takes its own, and a cable averages over many.
 */
static void walk_to_other_nodes(Walker *walker, int node, double share) {
    const FcPlacement *placement = &walker->schedule->comm->placement;
    const int series =
        fc_fabric_is_switched(walker->schedule->comm->platform) ? 0 : node * placement->per_node;
    const int others = placement->node_count - 1;
    const int taken = (int)ceil(others * share);
    for (int index = 0; index < taken; index++) {
        for (int shift = 0; shift < (taken < others ? placement->per_node : 1); shift++) {
            const FcSample distance = fc_sample(others, taken, series + shift, index);
            walk_nodes(walker, node, (node + 1 + distance.number) % placement->node_count,
                       taken < others ? shift : EVERY_SHIFT, distance.stands_for);
        }
    }
}

/* Its own pairs are never sampled, as few of them use any one link. */
static void walk_island(Walker *walker, int island, FcPairWalk walk) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int start = comm->island_start[island];
    const int end = comm->island_start[island + 1];
    for (int from = start; from < end; from++) {
        for (int to = start; to < end; to++) {
            if (from != to) {
                walk_pair(walker, from, to, 1, 1);
            }
        }
    }
    for (int node = start / comm->placement.per_node; node < end / comm->placement.per_node;
         node++) {
        if (walk.kind == FC_WALK_ALL_AT_ONCE) {
            walk_to_other_nodes(walker, node, walk.share);
        } else if (walk.kind == FC_WALK_WITHIN_ISLANDS && walk.odd[island]) {
            walk_from_odd_node(walker, node, walk.odd);
        }
    }
}

/* Returns each rank's time in the round. */
static double *walk_round(Walker *walker, const int *distances, FcSample round) {
    const FcCommunicator *comm = walker->schedule->comm;
    const int nodes = comm->placement.node_count;
    const int first = round.number * walker->pattern->peers_at_once;
    const int slots = MIN(walker->pattern->peers_at_once, nodes - 1 - first);
    for (walker->slot = 0; walker->slot < slots; walker->slot++) {
        for (int node = 0; node < nodes; node++) {
            walk_nodes(walker, node, (node + distances[first + walker->slot]) % nodes, EVERY_SHIFT,
                       1);
        }
    }
    double *seconds = g_new0(double, comm->ranks);
    fc_round_close(walker->round, round.stands_for, walker->weights, seconds);
    return seconds;
}

bool fc_walk_pairs(const FcSchedule *schedule, const FcPattern *pattern, FcPairWalk walk,
                   int64_t *weights, double *round_seconds, GError **error) {
    const FcCommunicator *comm = schedule->comm;
    const int links = comm->platform->link_count;
    const int64_t pairs = (int64_t)comm->ranks * comm->ranks;
    const bool timed = walk.kind == FC_WALK_ROUND_BY_ROUND;
    /* The last may be short, so it stands only for itself. */
    const int last_round = timed ? (comm->placement.node_count - 2) / pattern->peers_at_once : 0;
    const int taken = (int)ceil(last_round * walk.share);
    g_autofree int *senders = count_senders(comm, pattern);
    g_autofree int *distances = fc_peer_distances(schedule, pattern);
    g_autofree double *seconds = g_new0(double, timed ? comm->ranks : 0);
    int64_t first_cut = pairs;
#pragma omp parallel if (walk.kind != FC_WALK_WITHIN_ISLANDS && (double)pairs > PAIRS_WORTH_THREADS)
    {
        g_autofree int64_t *own = g_new0(int64_t, links);
        g_autoptr(FcRound) round = timed ? fc_round_new(schedule, pattern) : NULL;
        Walker walker = {schedule,   pattern,        senders,           round,
                         .slot = -1, .weights = own, .first_cut = pairs};
#pragma omp for schedule(dynamic)
        for (int island = 0; island < comm->islands; island++) {
            walk_island(&walker, island, walk);
        }
        /* In order, so that the sums do not depend on the threads. */
#pragma omp for schedule(dynamic) ordered
        for (int index = 0; index < taken + timed; index++) {
            g_autofree double *in_round = walk_round(
                &walker, distances,
                index < taken ? fc_sample(last_round, taken, 0, index) : (FcSample){last_round, 1});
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
    for (int rank = 0; timed && rank < comm->ranks; rank++) {
        *round_seconds = MAX(*round_seconds, seconds[rank] / fc_subflows(schedule));
    }
    const FcEdge cut =
        fc_pair_edge(pattern, (int)(first_cut / comm->ranks), (int)(first_cut % comm->ranks));
    return first_cut == pairs || fc_connection_fail(schedule, &cut, error);
}
