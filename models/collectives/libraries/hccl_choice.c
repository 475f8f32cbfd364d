#include "models/collectives/libraries/hccl_choice.h"

#include "base/units.h"

#include <math.h>

enum { TASK_BUDGET = 65535, MOST_SERVERS_ON_A_RING = 3, FEWEST_SERVERS_TO_HALVE = 8 };

/* The default of HCCL_MULTI_QP_THRESHOLD. */
#define QUEUE_PAIR_BYTES (512 * FC_KIB)

static bool pipeline_pays(const FcCommunicator *comm, FcOp op, double bytes) {
    const bool both_halves = op == FC_OP_ALL_REDUCE;
    const double tasks =
        comm->placement.node_count * (5.0 * (comm->placement.per_node - 1) + 8) + 5;
    const double least = !comm->platform->rdma_lite ? 2 * FC_MIB
                         : both_halves              ? FC_MIB
                                                    : 32 * FC_KIB;
    return bytes / comm->ranks >= least && tasks * (both_halves ? 2 : 1) <= TASK_BUDGET &&
           fc_algorithm_obstacle(comm, FC_ALGO_PIPELINE, op) == NULL;
}

/* Only the 910B, whose NPUs are on a mesh, weighs a call, and only one without a root. All else
 * takes the communicator's default, or what its operation puts in place of that. */
static FcAlgo between_servers(const FcCommunicator *comm, FcOp op, double bytes) {
    const int servers = comm->placement.node_count;
    const bool mesh = comm->platform->accelerator.scale_up_kind == FC_SCALE_UP_MESH;
    const bool halves = servers >= FEWEST_SERVERS_TO_HALVE || (servers & (servers - 1)) == 0;
    const FcAlgo usual = !halves ? FC_ALGO_RING : mesh ? FC_ALGO_HALVING_DOUBLING : FC_ALGO_NHR;
    switch (op) {
    case FC_OP_ALLTOALL:
        /* On supernodes HCCL takes its direct full mesh (coll_alg_utils.cc). On a torus too large
         * for fc_force_quickest() to search, that is what the search finds on smaller ones. */
        return comm->platform->island_nodes > 1 || comm->platform->grid.axes > 0 ? FC_ALGO_DIRECT
                                                                                 : FC_ALGO_STAGED;
    case FC_OP_BROADCAST:
        return usual == FC_ALGO_RING ? FC_ALGO_HALVING_DOUBLING : usual;
    case FC_OP_REDUCE:
        return comm->platform->grid.axes > 0 ? FC_ALGO_HALVING_DOUBLING
               : mesh                        ? usual
                                             : FC_ALGO_RING;
    case FC_OP_SCATTER:
        return usual == FC_ALGO_NHR ? FC_ALGO_NHR : FC_ALGO_RING;
    default:
        /* The 910B counts steps, and up to three servers a ring has no more than the others. */
        return !mesh                               ? usual
               : pipeline_pays(comm, op, bytes)    ? FC_ALGO_PIPELINE
               : servers <= MOST_SERVERS_ON_A_RING ? FC_ALGO_RING
                                                   : FC_ALGO_NHR;
    }
}

FcAlgo fc_hccl_choose(const FcCommunicator *comm, FcOp op, double bytes) {
    const FcAlgo algo =
        comm->placement.node_count == 1 ? FC_ALGO_MESH : between_servers(comm, op, bytes);
    return fc_algorithm_obstacle(comm, algo, op) == NULL ? algo : FC_ALGO_DIRECT;
}

int fc_hccl_queue_pairs(const FcCommunicator *comm, FcScheme scheme, double bytes) {
    g_autoptr(FcSchedule) schedule = fc_algorithm_build(comm, scheme);
    const int per_node = comm->placement.per_node;
    double largest = 0;
    for (int index = 0; index < (int)schedule->patterns->len; index++) {
        const FcPattern *pattern = fc_schedule_pattern(schedule, index);
        const FcEdge *edges = fc_pattern_edges(schedule, pattern);
        int shares = pattern->shape == FC_PATTERN_ALL_PAIRS;
        for (int e = 0; e < pattern->edge_count; e++) {
            if (edges[e].from / per_node != edges[e].to / per_node) {
                shares = MAX(shares, edges[e].shares.count);
            }
        }
        largest = fmax(largest, round(bytes * fc_pattern_share(pattern) * shares));
    }
    return (int)CLAMP(ceil(largest / QUEUE_PAIR_BYTES), 1, comm->settings.queue_pairs);
}
