/* HCCL's two levels in turn: a mesh in each server, and the chosen algorithm between the NPUs of
 * the same index. Their order for each operation is that of the HCCL 9.2 guide. */
#include "models/collectives/algorithms/algorithms.h"
#include "models/collectives/algorithms/patterns.h"

enum { BEFORE, INTO_SUPERNODE, BETWEEN, OUT_OF_SUPERNODE, AFTER };

const char *fc_mesh_obstacle(const FcCommunicator *comm, G_GNUC_UNUSED FcOp op) {
    return comm->placement.node_count > 1 ? "it works inside one server only" : NULL;
}

const char *fc_levels_obstacle(const FcCommunicator *comm, G_GNUC_UNUSED FcOp op) {
    return comm->placement.node_count == 1 ? "it runs between servers, and this job has one" : NULL;
}

static void add_between_group(FcSchedule *schedule, FcPattern pattern, FcGroup group,
                              FcScheme scheme) {
    switch (scheme.algo) {
    case FC_ALGO_RING:
        if (scheme.op == FC_OP_REDUCE || scheme.op == FC_OP_SCATTER) {
            fc_add_chain(schedule, pattern, group, scheme.op);
        } else {
            fc_add_ring(schedule, pattern, group, scheme.op, FC_HOME_NIC);
        }
        break;
    case FC_ALGO_HALVING_DOUBLING:
        fc_add_halving_doubling(schedule, pattern, group, scheme.op);
        break;
    case FC_ALGO_NHR:
    case FC_ALGO_NB:
        fc_add_bruck(schedule, pattern, group, scheme.op, scheme.algo == FC_ALGO_NB ? 1 : -1);
        break;
    case FC_ALGO_STAGED:
        fc_add_pairwise(schedule, pattern, group);
        break;
    default:
        break;
    }
}

static void add_between(FcSchedule *schedule, FcScheme scheme, unsigned axes, int divisor) {
    const FcCommunicator *comm = schedule->comm;
    const FcPattern pattern = {.phase = BETWEEN,
                               .copies = scheme.channels,
                               .part = {0, 1},
                               .axes = axes,
                               .divisor = divisor};
    for (int local = 0; local < (scheme.op == FC_OP_SCATTER ? 1 : comm->placement.per_node);
         local++) {
        g_autofree int *ranks = fc_ranks_at(comm, local);
        add_between_group(schedule, pattern, (FcGroup){ranks, comm->placement.node_count}, scheme);
    }
}

static FcPattern in_server(int phase, unsigned axes, int divisor) {
    return (FcPattern){
        .phase = phase, .copies = 1, .part = {0, 1}, .axes = axes, .divisor = divisor};
}

/* The NPUs of one index on `count` servers that are `stride` apart, for every such set. */
static void add_server_sets(FcSchedule *schedule, FcPattern pattern, FcScheme scheme, int count,
                            int stride) {
    const FcCommunicator *comm = schedule->comm;
    const int per_node = comm->placement.per_node;
    g_autofree int *ranks = g_new0(int, count);
    for (int first = 0; first < comm->ranks; first++) {
        if (first / per_node / stride % count == 0) {
            for (int i = 0; i < count; i++) {
                ranks[i] = first + i * stride * per_node;
            }
            add_between_group(schedule, pattern, (FcGroup){ranks, count}, scheme);
        }
    }
}

/* Between supernodes there is a third level, so that the NICs carry only what is left after the
 * scale-up links have done their part. */
static void add_three_levels(FcSchedule *schedule, FcScheme scheme, int together) {
    const FcCommunicator *comm = schedule->comm;
    const int per_node = comm->placement.per_node;
    FcPattern inside = {.copies = scheme.channels,
                        .part = {0, 1},
                        .axes = FC_AXIS_LOCAL | FC_AXIS_SERVER,
                        .divisor = per_node * together};
    FcScheme half = scheme;
    if (scheme.op != FC_OP_ALL_GATHER) {
        fc_add_node_meshes(schedule, in_server(BEFORE, FC_AXIS_LOCAL, per_node),
                           FC_OP_REDUCE_SCATTER);
        inside.phase = INTO_SUPERNODE;
        half.op = FC_OP_REDUCE_SCATTER;
        add_server_sets(schedule, inside, half, together, 1);
    }
    const FcPattern between = {.phase = BETWEEN,
                               .copies = scheme.channels,
                               .part = {0, 1},
                               .axes = FC_AXES_ALL,
                               .divisor = comm->ranks};
    add_server_sets(schedule, between, scheme, comm->placement.node_count / together, together);
    if (scheme.op != FC_OP_REDUCE_SCATTER) {
        inside.phase = OUT_OF_SUPERNODE;
        half.op = FC_OP_ALL_GATHER;
        add_server_sets(schedule, inside, half, together, 1);
        fc_add_node_meshes(schedule, in_server(AFTER, FC_AXIS_LOCAL, per_node), FC_OP_ALL_GATHER);
    }
}

void fc_build_levels(FcSchedule *schedule, FcScheme scheme) {
    const int together = schedule->comm->islands > 1 ? fc_servers_together(schedule->comm) : 1;
    if (together > 1 && (scheme.op == FC_OP_ALL_REDUCE || scheme.op == FC_OP_ALL_GATHER ||
                         scheme.op == FC_OP_REDUCE_SCATTER)) {
        add_three_levels(schedule, scheme, together);
        return;
    }
    const int ranks = schedule->comm->ranks;
    const int per_node = schedule->comm->placement.per_node;
    const int nodes = schedule->comm->placement.node_count;
    g_autofree int *all = fc_all_ranks(schedule->comm);
    const FcGroup root_server = {all, per_node};
    const FcPattern split = in_server(BEFORE, FC_AXIS_LOCAL, per_node);
    const FcPattern joined = in_server(AFTER, FC_AXIS_LOCAL, per_node);
    switch (scheme.op) {
    case FC_OP_ALL_GATHER:
        fc_add_node_meshes(schedule, in_server(BEFORE, FC_AXES_ALL, ranks), FC_OP_ALL_GATHER);
        add_between(schedule, scheme, FC_AXES_NODE, nodes);
        break;
    case FC_OP_REDUCE_SCATTER:
    case FC_OP_SCATTER:
        add_between(schedule, scheme, FC_AXES_NODE, nodes);
        fc_add_node_meshes(schedule, in_server(AFTER, FC_AXES_ALL, ranks), scheme.op);
        break;
    case FC_OP_BROADCAST:
        fc_add_mesh(schedule, split, root_server, FC_OP_SCATTER);
        add_between(schedule, scheme, FC_AXES_ALL, ranks);
        fc_add_node_meshes(schedule, joined, FC_OP_ALL_GATHER);
        break;
    case FC_OP_REDUCE:
        fc_add_node_meshes(schedule, split, FC_OP_REDUCE_SCATTER);
        add_between(schedule, scheme, FC_AXES_ALL, ranks);
        fc_add_mesh(schedule, joined, root_server, FC_OP_GATHER);
        break;
    case FC_OP_ALLTOALL:
        /* After the mesh an NPU holds its whole server's blocks for the NPUs of its own index. */
        fc_add_node_meshes(schedule, split, FC_OP_ALLTOALL);
        add_between(schedule, scheme, FC_AXES_ALL, nodes);
        break;
    default:
        fc_add_node_meshes(schedule, split, FC_OP_REDUCE_SCATTER);
        add_between(schedule, scheme, FC_AXES_ALL, ranks);
        fc_add_node_meshes(schedule, joined, FC_OP_ALL_GATHER);
    }
}

/* Naming pairwise does away with the levels: every rank meets every other in turn. */
void fc_build_pairwise(FcSchedule *schedule, FcScheme scheme) {
    const int ranks = schedule->comm->ranks;
    g_autofree int *all = fc_all_ranks(schedule->comm);
    const FcPattern pattern = {
        .copies = scheme.channels, .part = {0, 1}, .axes = FC_AXES_ALL, .divisor = ranks};
    fc_add_pairwise(schedule, pattern, (FcGroup){all, ranks});
}
