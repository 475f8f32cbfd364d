#include "models/collectives/connection.h"

#include "base/hash.h"
#include "platforms/topology.h"

int fc_subflows(const FcSchedule *schedule) {
    const FcPlatform *platform = schedule->comm->platform;
    return platform->routing == FC_ROUTING_ECMP ? schedule->queue_pairs : platform->sprays;
}

static inline bool crosses_fabric(const FcCommunicator *comm, const FcEdge *edge) {
    return (edge->hop == FC_HOP_PLAIN || edge->hop == FC_HOP_RELAYED) &&
           !fc_ranks_share_island(comm, edge->from, edge->to);
}

bool fc_copies_differ(const FcSchedule *schedule, const FcPattern *pattern, const FcEdge *edge) {
    const FcPlatform *platform = schedule->comm->platform;
    const bool picks_a_nic = platform->nics_per_node > platform->gpus_per_node &&
                             (edge->from_nic == FC_HOME_NIC || edge->to_nic == FC_HOME_NIC);
    return pattern->copies > 1 && (platform->routing == FC_ROUTING_ECMP || picks_a_nic) &&
           crosses_fabric(schedule->comm, edge);
}

/* A GPU with several NICs takes them in turn. */
static inline int nic_for(const FcPlatform *platform, int gpu, int wanted, int turn) {
    if (wanted != FC_HOME_NIC) {
        return wanted;
    }
    const int local = fc_local_gpu(platform, gpu);
    const int home = fc_home_nic(platform, local);
    return platform->nics_per_node <= platform->gpus_per_node
               ? home
               : home + fc_remainder(turn, fc_home_nic(platform, local + 1) - home);
}

int fc_relay_gpu(const FcPlatform *platform, int from, int to) {
    const int from_local = fc_local_gpu(platform, from);
    const int to_local = fc_local_gpu(platform, to);
    return fc_home_nic(platform, from_local) == fc_home_nic(platform, to_local)
               ? from
               : from - from_local + to_local;
}

/* Why traffic cannot pass through another GPU of its node to reach a separate rail, or NULL. */
static const char *relay_lacking(const FcCommunicator *comm) {
    if (comm->platform->library != FC_NCCL) {
        return "HCCL has no PXN";
    }
    return comm->settings.no_pxn ? "PXN is turned off" : NULL;
}

static bool route_over_fabric(const FcSchedule *schedule, const FcPattern *pattern,
                              const FcEdge *edge, int copy, FcPath *path) {
    const FcCommunicator *comm = schedule->comm;
    const FcPlatform *platform = comm->platform;
    const int from = comm->gpus[edge->from];
    const int to = comm->gpus[edge->to];
    const int sender = edge->hop == FC_HOP_RELAYED ? fc_relay_gpu(platform, from, to) : from;
    const int turn = copy + fc_node_of_gpu(platform, from) + fc_node_of_gpu(platform, to);
    /* All that a GPU relays to one rank goes through one queue pair. */
    const uint64_t pair = fc_hash(fc_hash(comm->seed, (uint64_t)sender), (uint64_t)to);
    FcConnection connection = {sender, to, nic_for(platform, sender, edge->from_nic, turn),
                               nic_for(platform, to, edge->to_nic, turn),
                               .no_relay = relay_lacking(comm) != NULL};
    /* Channels take the NICs in turn. */
    const int on_nic =
        fc_quotient(pattern->channel, MAX(1, comm->rail_count)) * pattern->copies + copy;
    for (int subflow = 0; subflow < fc_subflows(schedule); subflow++) {
        connection.hash = fc_hash(
            pair,
            ((uint64_t)pattern->channel * FC_MOST_CHANNELS + copy) * FC_MOST_QUEUE_PAIRS + subflow);
        connection.spray = fc_remainder(subflow, platform->sprays);
        connection.queue_pair = on_nic * fc_subflows(schedule) + subflow;
        /* The way is the last subflow's. */
        *path = (FcPath){.links = path->links, .count = path->count, .room = path->room};
        if (!fc_route_scale_up(platform, from, sender, path) ||
            !fc_route(platform, &connection, path)) {
            return false;
        }
    }
    return true;
}

static bool route_sharp(const FcSchedule *schedule, const FcPattern *pattern, const FcEdge *edge,
                        FcPath *path) {
    const FcCommunicator *comm = schedule->comm;
    const FcPlatform *platform = comm->platform;
    const FcDirection direction = edge->hop == FC_HOP_SHARP_UP ? FC_OUT : FC_IN;
    const int lower = direction == FC_OUT ? edge->from : edge->to;
    if (lower >= comm->ranks) {
        const FcSharpSwitch below = g_array_index(schedule->sharp_switches, FcSharpSwitch,
                                                  lower - comm->ranks - comm->islands);
        return platform->topology->climb(platform, below.nic, below.tier, pattern->channel,
                                         direction, path);
    }
    const int nic = comm->gpus[lower] / platform->gpus_per_node * platform->nics_per_node +
                    (direction == FC_OUT ? edge->from_nic : edge->to_nic);
    fc_path_add(path, fc_nic_link(platform, nic, direction));
    return fc_nic_alive(platform, nic);
}

bool fc_connection_path(const FcSchedule *schedule, const FcPattern *pattern, const FcEdge *edge,
                        int copy, FcPath *path, int *subflows_each) {
    const FcCommunicator *comm = schedule->comm;
    fc_path_reset(path);
    if (crosses_fabric(comm, edge)) {
        *subflows_each = 1;
        return route_over_fabric(schedule, pattern, edge, copy, path);
    }
    *subflows_each = fc_subflows(schedule);
    switch (edge->hop) {
    case FC_HOP_TO_ISLAND_SWITCH:
        return fc_route_switch_reduction(comm->platform, comm->gpus[edge->from], FC_OUT, path);
    case FC_HOP_FROM_ISLAND_SWITCH:
        return fc_route_switch_reduction(comm->platform, comm->gpus[edge->to], FC_IN, path);
    case FC_HOP_SHARP_UP:
    case FC_HOP_SHARP_DOWN:
        return route_sharp(schedule, pattern, edge, path);
    default:
        return fc_route_scale_up(comm->platform, comm->gpus[edge->from], comm->gpus[edge->to],
                                 path);
    }
}

FcHopPath fc_connection_hop_path(const FcSchedule *schedule, const FcEdge *edge,
                                 const FcPath *path) {
    FcVia via = path->crosses_fabric ? FC_VIA_FABRIC : FC_VIA_SCALE_UP;
    if (edge->hop == FC_HOP_TO_ISLAND_SWITCH || edge->hop == FC_HOP_FROM_ISLAND_SWITCH) {
        via = FC_VIA_ISLAND_SWITCH;
    } else if (edge->hop == FC_HOP_SHARP_UP || edge->hop == FC_HOP_SHARP_DOWN) {
        via = MIN(edge->from, edge->to) < schedule->comm->ranks ? FC_VIA_SHARP_LEAF
                                                                : FC_VIA_SHARP_ABOVE;
    }
    const FcCommunicator *comm = schedule->comm;
    const bool far = comm->sites > 1 && via == FC_VIA_FABRIC &&
                     fc_site_of_gpu(comm->platform, comm->gpus[edge->from]) !=
                         fc_site_of_gpu(comm->platform, comm->gpus[edge->to]);
    return (FcHopPath){via, path->switches, path->forwards, (float)path->metres,
                       far ? (float)path->metres : 0};
}

static bool needs_relay(const FcCommunicator *comm, const FcEdge *edge) {
    const FcPlatform *platform = comm->platform;
    if (platform->separate_rails == 0 || relay_lacking(comm) == NULL ||
        !crosses_fabric(comm, edge)) {
        return false;
    }
    const int from = comm->gpus[edge->from];
    const int to = comm->gpus[edge->to];
    const FcConnection relayed = {from, to, .from_nic = nic_for(platform, from, edge->from_nic, 0),
                                  .to_nic = nic_for(platform, to, edge->to_nic, 0)};
    g_auto(FcPath) path = {0};
    return fc_route(platform, &relayed, &path);
}

static bool fail_between_rails(const FcCommunicator *comm, int from, int to, GError **error) {
    const FcPlatform *platform = comm->platform;
    const int gpus = platform->gpus_per_node;
    const char *lacking =
        platform->library == FC_NCCL ? fc_pxn_lacking(platform) : relay_lacking(comm);
    g_autofree char *cause = lacking != NULL ? g_strdup_printf("this platform lacks (%s);", lacking)
                                             : g_strdup("is turned off; turn it on,");
    return fc_fail(error,
                   "node%d/gpu%d must send to node%d/gpu%d on another rail. Without spines that "
                   "takes PXN, which %s set fat-tree.spine=true, or keep the job to one rail",
                   from / gpus, from % gpus, to / gpus, to % gpus, cause);
}

bool fc_connection_fail(const FcSchedule *schedule, const FcEdge *edge, GError **error) {
    const FcCommunicator *comm = schedule->comm;
    const int rank = MIN(MIN(edge->from, edge->to), comm->ranks - 1);
    if (MAX(edge->from, edge->to) >= comm->ranks) {
        return fc_route_fail(comm->platform, comm->gpus[rank], comm->gpus[rank == 0 ? 1 : rank - 1],
                             error);
    }
    if (needs_relay(comm, edge)) {
        return fail_between_rails(comm, comm->gpus[edge->from], comm->gpus[edge->to], error);
    }
    return fc_route_fail(comm->platform, comm->gpus[edge->from], comm->gpus[edge->to], error);
}
