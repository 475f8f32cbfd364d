#pragma once

#include "models/collectives/calls/tokens.h"
#include "platforms/placement.h"

/* What a tuner plugin, or a variable that names its collective, has the library run. */
typedef struct {
    FcOp op;
    int ranks; /* 0 for any */
    int nodes; /* as the library counts them, which is in islands; 0 for any */
    int64_t least_bytes;
    int64_t most_bytes;
    FcAlgo algo;
    FcProto proto;
    int channels; /* 0 leaves them to the library */
} FcTuningRule;

/* What a user sets through the library's environment. Zero means the library's default. */
typedef struct {
    int channels;          /* NCCL_MIN_CTAS and NCCL_MAX_CTAS together */
    int threads;           /* NCCL_NTHREADS */
    int64_t buffer_bytes;  /* NCCL_BUFFSIZE */
    int queue_pairs;       /* NCCL_IB_QPS_PER_CONNECTION, HCCL_RDMA_QPS_PER_CONNECTION */
    int peers_at_once;     /* nodes in a round of all-to-all, nearest first; no variable sets it */
    bool no_pxn;           /* NCCL_PXN_DISABLE */
    bool no_nvls;          /* NCCL_NVLS_ENABLE=0 */
    bool no_sharp;         /* NCCL_COLLNET_ENABLE=0 */
    const GArray *rules;   /* FcTuningRule; the first that fits and can run holds. May be NULL. */
    FcTokenRouting tokens; /* of a communicator that dispatches or combines */
} FcLibrarySettings;

enum { FC_MOST_CHANNELS = 64, FC_MOST_QUEUE_PAIRS = 128, FC_ALL_PEERS = FC_MOST_GPUS };

/* How much of a call is routed. Of a larger one, an even sample stands for the whole. */
typedef struct {
    int messages;          /* that are listed */
    double links_per_rank; /* on the paths of all pairs */
} FcRoutingLimits;

/* A NIC that the job can use, and the job's GPU beside it. Both count within a node. */
typedef struct {
    int nic;
    int rank;
} FcRail;

/* A job's ranks on a platform, which must outlive it. */
typedef struct {
    const FcPlatform *platform;
    FcPlacement placement;
    FcLibrarySettings settings;
    uint64_t seed; /* of its connections' ECMP hashes */
    FcRoutingLimits limits;
    int ranks;
    int *gpus; /* by rank */
    int islands;
    int *island_start; /* first rank of each, and `ranks` at the end */
    int sites;
    int site_ranks[FC_MOST_SITES]; /* by site of the platform */
    int smallest_island;
    int largest_island;
    FcRail *rails; /* every GPU's first NIC, then any second ones, and so on */
    int rail_count;
    int head_count; /* the leading rails that are on different GPUs */
    int alone;      /* ranks with no other on their node */
    int unpaired;   /* ranks with others on their node, but none under their PCIe switch */
    bool irregular; /* its nodes hold different local GPUs; one with more is then listed again */
} FcCommunicator;

FcCommunicator *fc_communicator_new(const FcPlatform *platform, const FcPlacementRequest *request,
                                    const FcLibrarySettings *settings, uint64_t seed,
                                    GError **error);

/* A group within a job: two or more GPUs, those of a node and of an island standing together. */
FcCommunicator *fc_communicator_of_gpus(const FcPlatform *platform, const int *gpus, int count,
                                        const FcLibrarySettings *settings, uint64_t seed,
                                        GError **error);
void fc_communicator_free(FcCommunicator *comm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcCommunicator, fc_communicator_free)

/* Why NCCL has no PXN on this platform whatever the settings, or NULL. */
const char *fc_pxn_lacking(const FcPlatform *platform);

static inline int fc_island_size(const FcCommunicator *comm, int island) {
    return comm->island_start[island + 1] - comm->island_start[island];
}

static inline bool fc_ranks_share_island(const FcCommunicator *comm, int rank, int other) {
    return fc_island_of_gpu(comm->platform, comm->gpus[rank]) ==
           fc_island_of_gpu(comm->platform, comm->gpus[other]);
}

/* The most of the job's nodes that divide what it has of every island. */
int fc_servers_together(const FcCommunicator *comm);

/* The rail in `slot` of an island, node by node. A slot is the same rail in every island, whatever
 * their sizes. Its `rank` is the job's. */
FcRail fc_island_rail(const FcCommunicator *comm, int island, int slot);

/* The next rank, going round, on the same node and in the same `group` of local GPUs; `rank` itself
 * where there is no other. */
int fc_next_rank_within(const FcCommunicator *comm, int rank, int group);

static inline int fc_rank_home_nic(const FcCommunicator *comm, int rank) {
    return fc_home_nic(comm->platform, comm->gpus[rank] % comm->platform->gpus_per_node);
}
