#include "models/collectives/pacing.h"

#include "base/units.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#define FIBRE_SECONDS_PER_METRE 5e-9

/* LL sends a 4-byte flag with each 4 bytes, and LL128 an 8-byte flag with each 120. */
static const double WIRE_BYTES[FC_PROTO_COUNT] = {2, 128.0 / 120, 1};

typedef struct {
    const double *p;
    const FcCommunicator *comm;
    double hop_scale;
    double rate_scale;
    double network_scale;
} Hardware;

static double for_generation(const FcCommunicator *comm, double ampere, double blackwell) {
    const FcGeneration generation = comm->platform->accelerator.generation;
    return generation == FC_AMPERE ? ampere : generation == FC_BLACKWELL ? blackwell : 1;
}

/* Channels drift apart as a random walk does, with the root of what each has to send. */
static double straggling(const Hardware *hardware, const FcChoice *choice, double ramp,
                         int channels) {
    const FcCommunicator *comm = hardware->comm;
    if (comm->largest_island == 1) {
        return 0;
    }
    const double sent = choice->bytes * fc_op_bus_factor(choice->scheme.op, comm->largest_island);
    return sent / comm->platform->accelerator.scale_up_bandwidth *
           sqrt(ramp * channels / choice->bytes);
}

static void pace_sends(const Hardware *hardware, FcPacing *pacing) {
    const double *p = hardware->p;
    const FcChoice *choice = &pacing->choice;
    const bool ll = choice->proto == FC_PROTO_LL;
    const int peers = choice->scheme.op == FC_OP_SENDRECV ? 1 : hardware->comm->ranks - 1;
    const double latency = p[ll ? FC_P_SEND_HOP_LL : FC_P_SEND_HOP_SIMPLE];
    pacing->launch += peers * p[FC_P_SEND_PEER_COST];
    pacing->straggling = straggling(hardware, choice, p[FC_P_SEND_RAMP], 1);
    pacing->hop[FC_VIA_SCALE_UP] = (FcHopCost){
        .latency = latency,
        .rate = p[ll ? FC_P_SEND_RATE_LL : FC_P_SEND_RATE_SIMPLE] * hardware->rate_scale};
    pacing->hop[FC_VIA_FABRIC] = (FcHopCost){
        .latency = latency + p[FC_P_NETWORK_HOP_LL + choice->proto],
        .rate = p[ll ? FC_P_NETWORK_RATE_LL : FC_P_SEND_NETWORK_RATE] * hardware->network_scale};
    /* An LL connection keeps only one warp busy, so its rate does not depend on the others. */
    for (FcVia via = 0; via < FC_VIA_COUNT && !ll; via++) {
        pacing->hop[via].rate /= choice->connections_per_channel;
    }
}

static void pace_hops(const Hardware *hardware, FcPacing *pacing) {
    const double *p = hardware->p;
    const FcChoice *choice = &pacing->choice;
    const FcProto proto = choice->proto;
    const bool simple = proto == FC_PROTO_SIMPLE;
    const bool nvls_tree = choice->scheme.algo == FC_ALGO_NVLS_TREE;
    const bool shared = choice->connections_per_channel > 1;
    const double network_rate =
        p[FC_P_NETWORK_RATE_LL + proto] * hardware->network_scale * choice->thread_share;
    pacing->hop[FC_VIA_SCALE_UP] =
        (FcHopCost){.latency = p[FC_P_NVLINK_HOP_LL + proto] * hardware->hop_scale,
                    .rate = p[FC_P_NVLINK_RATE_LL + proto] * hardware->rate_scale *
                            choice->thread_share / choice->connections_per_channel,
                    .piece_cost = simple ? p[FC_P_NVLINK_PIECE_COST] * hardware->hop_scale : 0};
    pacing->hop[FC_VIA_ISLAND_SWITCH] = (FcHopCost){
        .latency = p[FC_P_NVLS_HOP] * hardware->hop_scale,
        .rate = p[FC_P_NVLS_RATE] * hardware->rate_scale / choice->connections_per_channel};
    pacing->hop[FC_VIA_FABRIC] =
        (FcHopCost){.latency = p[nvls_tree ? FC_P_NVLS_TREE_HOP : FC_P_NETWORK_HOP_LL + proto],
                    .rate = network_rate,
                    .piece_cost = simple && !shared ? p[FC_P_NETWORK_PIECE_COST] : 0,
                    .ramp = proto == FC_PROTO_LL ? p[FC_P_NETWORK_RAMP_LL] : 0};
    pacing->hop[FC_VIA_SHARP_LEAF] =
        (FcHopCost){.latency = p[FC_P_SHARP_HOP], .rate = network_rate};
    pacing->hop[FC_VIA_SHARP_ABOVE] = (FcHopCost){.rate = INFINITY};
}

static void pace_collective(const Hardware *hardware, FcPacing *pacing) {
    const double *p = hardware->p;
    const FcCommunicator *comm = hardware->comm;
    const FcChoice *choice = &pacing->choice;
    const FcAlgo algo = choice->scheme.algo;
    pace_hops(hardware, pacing);
    if (algo == FC_ALGO_NVLS || algo == FC_ALGO_NVLS_TREE) {
        pacing->straggling = straggling(hardware, choice, p[FC_P_NVLS_RAMP] * comm->largest_island,
                                        choice->scheme.channels);
    } else {
        pacing->straggling =
            straggling(hardware, choice, p[FC_P_NVLINK_RAMP], choice->scheme.channels);
        pacing->launch +=
            choice->proto == FC_PROTO_SIMPLE  ? p[FC_P_SIMPLE_SETUP] * hardware->hop_scale
            : choice->proto == FC_PROTO_LL128 ? p[FC_P_LL128_SETUP] * hardware->hop_scale
                                              : 0;
    }
    if (choice->scheme.op == FC_OP_ALL_GATHER || choice->scheme.op == FC_OP_REDUCE_SCATTER) {
        pacing->launch += choice->bytes / comm->ranks /
                          comm->platform->accelerator.memory_bandwidth /
                          p[FC_P_LOCAL_COPY_EFFICIENCY];
    }
    if (algo == FC_ALGO_PAT) {
        pacing->launch += comm->ranks * p[FC_P_PAT_RANK_COST];
    }
    /* Beyond two islands, two children send into one NIC. */
    if (comm->islands > 2 && (algo == FC_ALGO_TREE || algo == FC_ALGO_NVLS_TREE)) {
        pacing->wire_bytes /=
            p[algo == FC_ALGO_TREE ? FC_P_TREE_EFFICIENCY : FC_P_NVLS_TREE_EFFICIENCY];
    }
}

static void pace_nccl(const FcCommunicator *comm, const double *p, FcPacing *pacing) {
    const FcGeneration generation = comm->platform->accelerator.generation;
    const Hardware hardware = {
        p, comm, for_generation(comm, p[FC_P_HOP_SCALE_AMPERE], p[FC_P_HOP_SCALE_BLACKWELL]),
        for_generation(comm, p[FC_P_RATE_SCALE_AMPERE], p[FC_P_RATE_SCALE_BLACKWELL]),
        for_generation(comm, p[FC_P_NETWORK_SCALE_AMPERE], p[FC_P_NETWORK_SCALE_BLACKWELL])};
    pacing->launch = p[FC_P_LAUNCH_AMPERE + generation];
    pacing->floor = p[FC_P_CALL_FLOOR];
    pacing->wire_bytes = WIRE_BYTES[pacing->choice.proto];
    pacing->efficiency[FC_WIRE_SCALE_UP] = p[FC_P_NVLINK_EFFICIENCY];
    pacing->efficiency[FC_WIRE_REDUCTION] =
        p[generation == FC_BLACKWELL ? FC_P_NVLS_EFFICIENCY_BLACKWELL
                                     : FC_P_NVLS_EFFICIENCY_HOPPER];
    pacing->efficiency[FC_WIRE_FABRIC] = p[FC_P_NIC_EFFICIENCY];
    if (fc_op_is_point_to_point(pacing->choice.scheme.op)) {
        pace_sends(&hardware, pacing);
    } else {
        pace_collective(&hardware, pacing);
    }
}

/* HCCL moves data with DMA engines, so only the links limit a connection. */
static void pace_hccl(const double *p, FcPacing *pacing) {
    pacing->launch = p[FC_P_HCCL_LAUNCH];
    pacing->wire_bytes = 1;
    pacing->efficiency[FC_WIRE_SCALE_UP] = pacing->efficiency[FC_WIRE_REDUCTION] =
        p[FC_P_HCCL_MESH_EFFICIENCY];
    pacing->efficiency[FC_WIRE_FABRIC] = p[FC_P_HCCL_NIC_EFFICIENCY];
    pacing->hop[FC_VIA_SCALE_UP] = (FcHopCost){.latency = p[FC_P_HCCL_MESH_STEP], .rate = INFINITY};
    pacing->hop[FC_VIA_FABRIC] =
        (FcHopCost){.latency = p[FC_P_HCCL_NETWORK_STEP], .rate = INFINITY};
}

FcPacing fc_pacing(const FcCommunicator *comm, const FcChoice *choice,
                   const FcParameters *parameters) {
    FcPacing pacing = {.choice = *choice,
                       .switch_latency = parameters->value[FC_P_SWITCH_LATENCY],
                       .forward_latency = parameters->value[FC_P_FORWARD_LATENCY]};
    if (comm->platform->library == FC_NCCL) {
        pace_nccl(comm, parameters->value, &pacing);
    } else {
        pace_hccl(parameters->value, &pacing);
    }
    return pacing;
}

static void drop_unused(const FcCommunicator *comm, FcPacing *pacing) {
    const FcAlgo algo = pacing->choice.scheme.algo;
    const bool spread = comm->islands > 1;
    const bool island_sums = algo == FC_ALGO_NVLS || algo == FC_ALGO_NVLS_TREE;
    const bool fabric_sums = spread && (algo == FC_ALGO_NVLS || algo == FC_ALGO_COLLNET_DIRECT ||
                                        algo == FC_ALGO_COLLNET_CHAIN);
    const bool used[FC_VIA_COUNT] = {[FC_VIA_SCALE_UP] = !island_sums && comm->largest_island > 1,
                                     [FC_VIA_ISLAND_SWITCH] = island_sums,
                                     [FC_VIA_FABRIC] = spread && !fabric_sums,
                                     [FC_VIA_SHARP_LEAF] = fabric_sums,
                                     [FC_VIA_SHARP_ABOVE] = fabric_sums};
    for (FcVia via = 0; via < FC_VIA_COUNT; via++) {
        pacing->hop[via] = used[via] ? pacing->hop[via] : (FcHopCost){0};
    }
    pacing->switch_latency *= spread && comm->platform->torus == NULL;
    pacing->forward_latency *= spread && comm->platform->torus != NULL;
    pacing->efficiency[FC_WIRE_REDUCTION] = island_sums ? pacing->efficiency[FC_WIRE_REDUCTION] : 1;
    pacing->efficiency[FC_WIRE_FABRIC] = spread ? pacing->efficiency[FC_WIRE_FABRIC] : 1;
}

bool fc_pacing_equal(const FcCommunicator *comm, FcPacing a, FcPacing b) {
    const size_t start = offsetof(FcPacing, launch);
    drop_unused(comm, &a);
    drop_unused(comm, &b);
    return memcmp((const char *)&a + start, (const char *)&b + start, sizeof a - start) == 0;
}

FcWire fc_wire_of(FcLinkKind kind) {
    return kind == FC_LINK_SCALE_UP           ? FC_WIRE_SCALE_UP
           : kind == FC_LINK_SWITCH_REDUCTION ? FC_WIRE_REDUCTION
                                              : FC_WIRE_FABRIC;
}

double fc_way_latency(const FcPacing *pacing, FcWay way) {
    return pacing->hop[way.via].latency + way.switches * pacing->switch_latency +
           way.forwards * pacing->forward_latency + way.metres * FIBRE_SECONDS_PER_METRE;
}

double fc_channel_seconds(const FcPacing *pacing, FcVia via, double bytes) {
    const FcHopCost *cost = &pacing->hop[via];
    const double piece = fmin(bytes, pacing->choice.piece_bytes);
    return bytes / piece * (cost->piece_cost + (piece + sqrt(cost->ramp * piece)) / cost->rate);
}

double fc_ring_piece(const FcPacing *pacing, double step_bytes) {
    /* NCCL makes no piece smaller than a 32nd of a full one. */
    return fmax(step_bytes / pacing->choice.pieces_per_step,
                fmin(step_bytes, pacing->choice.piece_bytes / 32));
}

FcLoops fc_split_into_loops(double bytes, double loop_bytes) {
    /* Shares are rounded fractions, and their error must not become a loop of its own. */
    const double tolerance = 1e-9;
    const double full = floor(bytes / loop_bytes * (1 + tolerance));
    const double rest = full > 0 ? bytes - full * loop_bytes : bytes;
    return (FcLoops){full, rest > bytes * tolerance ? rest : 0};
}
