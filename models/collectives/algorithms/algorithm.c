#include "models/collectives/algorithms/algorithm.h"

#include "models/collectives/algorithms/algorithms.h"

enum {
    ALL_REDUCE = FC_OP_BIT(FC_OP_ALL_REDUCE),
    SHARED = ALL_REDUCE | FC_OP_BIT(FC_OP_ALL_GATHER) | FC_OP_BIT(FC_OP_REDUCE_SCATTER),
    BROADCAST = FC_OP_BIT(FC_OP_BROADCAST),
    REDUCE = FC_OP_BIT(FC_OP_REDUCE),
    SCATTER = FC_OP_BIT(FC_OP_SCATTER),
    ALLTOALL = FC_OP_BIT(FC_OP_ALLTOALL),
    PLAIN_SENDS = FC_OP_BIT(FC_OP_GATHER) | FC_OP_BIT(FC_OP_SENDRECV),
};

/* The operations of each follow NCCL 2.30's tuning.cc and the HCCL 9.2 guide for Atlas A2. */
static const FcAlgorithm ALGORITHMS[] = {
    {FC_ALGO_TREE, FC_NCCL, ALL_REDUCE, NULL, fc_build_tree},
    {FC_ALGO_RING, FC_NCCL, SHARED | BROADCAST | REDUCE, NULL, fc_build_ring},
    {FC_ALGO_COLLNET_DIRECT, FC_NCCL, SHARED, fc_collnet_direct_obstacle, fc_build_collnet_direct},
    {FC_ALGO_COLLNET_CHAIN, FC_NCCL, ALL_REDUCE, fc_collnet_obstacle, fc_build_collnet_chain},
    {FC_ALGO_NVLS, FC_NCCL, SHARED, fc_nvls_obstacle, fc_build_nvls},
    {FC_ALGO_NVLS_TREE, FC_NCCL, ALL_REDUCE, fc_nvls_tree_obstacle, fc_build_nvls_tree},
    {FC_ALGO_PAT, FC_NCCL, SHARED & ~ALL_REDUCE, fc_pat_obstacle, fc_build_pat},
    {FC_ALGO_DIRECT, FC_NCCL, PLAIN_SENDS | SCATTER | ALLTOALL, NULL, fc_build_sends},
    {FC_ALGO_PXN, FC_NCCL, PLAIN_SENDS | SCATTER | ALLTOALL, fc_pxn_obstacle, fc_build_sends},
    {FC_ALGO_HIERARCHICAL, FC_NCCL, SHARED, fc_hierarchical_obstacle, fc_build_hierarchical},
    {FC_ALGO_TORUS_RING, FC_NCCL, SHARED, fc_torus_obstacle, fc_build_torus_ring},
    {FC_ALGO_TORUS_DIMS, FC_NCCL, SHARED, fc_torus_dims_obstacle, fc_build_torus_dims},

    {FC_ALGO_MESH, FC_HCCL, SHARED | BROADCAST | REDUCE | SCATTER | ALLTOALL, fc_mesh_obstacle,
     fc_build_levels},
    {FC_ALGO_RING, FC_HCCL, SHARED | REDUCE | SCATTER, fc_levels_obstacle, fc_build_levels},
    {FC_ALGO_HALVING_DOUBLING, FC_HCCL, SHARED | BROADCAST | REDUCE, fc_levels_obstacle,
     fc_build_levels},
    {FC_ALGO_NHR, FC_HCCL, SHARED | BROADCAST | SCATTER, fc_levels_obstacle, fc_build_levels},
    {FC_ALGO_NB, FC_HCCL, SHARED | BROADCAST | SCATTER, fc_levels_obstacle, fc_build_levels},
    {FC_ALGO_PIPELINE, FC_HCCL, SHARED, fc_pipeline_obstacle, fc_build_pipeline},
    {FC_ALGO_PAIRWISE, FC_HCCL, ALLTOALL, fc_levels_obstacle, fc_build_pairwise},
    {FC_ALGO_STAGED, FC_HCCL, ALLTOALL, fc_levels_obstacle, fc_build_levels},
    {FC_ALGO_DIRECT, FC_HCCL, PLAIN_SENDS | ALLTOALL, NULL, fc_build_sends},
    {FC_ALGO_HIERARCHICAL, FC_HCCL, SHARED, fc_hierarchical_obstacle, fc_build_hierarchical},
    {FC_ALGO_TORUS_RING, FC_HCCL, SHARED, fc_torus_obstacle, fc_build_torus_ring},
    {FC_ALGO_TORUS_DIMS, FC_HCCL, SHARED, fc_torus_dims_obstacle, fc_build_torus_dims},

    {FC_ALGO_DEEPEP, FC_NCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_forwarded_tokens},
    {FC_ALGO_HYBRIDEP, FC_NCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_forwarded_tokens},
    {FC_ALGO_LOW_LATENCY, FC_NCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_direct_tokens},
    {FC_ALGO_DEEPEP, FC_HCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_forwarded_tokens},
    {FC_ALGO_HYBRIDEP, FC_HCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_forwarded_tokens},
    {FC_ALGO_LOW_LATENCY, FC_HCCL, ALLTOALL, fc_dispatch_obstacle, fc_build_direct_tokens},
};

const FcAlgorithm *fc_algorithm_find(FcLibraryKind library, FcAlgo algo, FcOp op) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALGORITHMS); i++) {
        const FcAlgorithm *row = &ALGORITHMS[i];
        if (row->library == library && row->algo == algo && (row->ops & FC_OP_BIT(op)) != 0) {
            return row;
        }
    }
    return NULL;
}

const char *fc_algorithm_obstacle(const FcCommunicator *comm, FcAlgo algo, FcOp op) {
    const FcLibraryKind library = comm->platform->library;
    const FcAlgo kernel = fc_token_algo(&comm->settings.tokens);
    if (algo != kernel && MAX(algo, kernel) >= FC_ALGO_DEEPEP) {
        return kernel != FC_ALGO_AUTO ? "the dispatcher has a kernel of its own"
                                      : "it is a dispatcher's kernel, for dispatch and combine";
    }
    const FcAlgorithm *row = fc_algorithm_find(library, algo, op);
    if (row != NULL) {
        return row->obstacle != NULL ? row->obstacle(comm, op) : NULL;
    }
    if (library == FC_HCCL && algo == FC_ALGO_PIPELINE && op == FC_OP_ALLTOALL) {
        return "HCCL's pipelined all-to-all is not modelled";
    }
    for (FcOp other = 0; other < FC_OP_COUNT; other++) {
        if (fc_algorithm_find(library, algo, other) != NULL) {
            return "the library does not have it for this operation";
        }
    }
    return library == FC_NCCL ? "it belongs to HCCL, and this platform runs NCCL"
                              : "it belongs to NCCL, and this platform runs HCCL";
}

FcSchedule *fc_algorithm_build(const FcCommunicator *comm, FcScheme scheme) {
    return fc_algorithm_build_folded(comm, scheme, FC_NOTHING_ALIKE);
}

FcSchedule *fc_algorithm_build_folded(const FcCommunicator *comm, FcScheme scheme, FcAlike alike) {
    FcSchedule *schedule = fc_schedule_new(comm);
    schedule->may_fold = alike;
    if (scheme.queue_pairs > 0) {
        schedule->queue_pairs = scheme.queue_pairs;
    }
    fc_algorithm_find(comm->platform->library, scheme.algo, scheme.op)->build(schedule, scheme);
    const FcTokenRouting *tokens = &comm->settings.tokens;
    if (tokens->way != FC_NO_TOKENS && tokens->dispatcher == FC_DISPATCHER_ALLTOALL &&
        tokens->imbalance > 1) {
        fc_skew_all_to_all(schedule, scheme);
    }
    fc_schedule_finish(schedule);
    return schedule;
}
