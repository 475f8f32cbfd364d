#include "models/collectives/calls/communicator.h"

#include "base/integers.h"
#include "base/units.h"

static bool check_settings(const FcPlatform *platform, const FcLibrarySettings *settings,
                           GError **error) {
    if (platform->library == FC_HCCL &&
        (settings->channels != 0 || settings->threads != 0 || settings->buffer_bytes != 0 ||
         settings->no_pxn || settings->no_nvls || settings->no_sharp)) {
        return fc_fail(error,
                       "channels, threads, buffer size, PXN, NVLS and SHARP are settings of NCCL, "
                       "and %s runs HCCL; leave them out",
                       platform->name);
    }
    const int threads = settings->threads;
    if (threads != 0 && (threads < 64 || threads > 512 || (threads & (threads - 1)) != 0)) {
        return fc_fail(error, "NCCL cannot run %d threads a channel; use 64, 128, 256 or 512",
                       threads);
    }
    const double buffer = (double)settings->buffer_bytes;
    if (buffer != 0 && (buffer < 32 * FC_KIB || buffer > FC_GIB)) {
        return fc_fail(error, "a buffer of %.0f bytes is outside what is modelled; use 32K to 1G",
                       buffer);
    }
    const int most_channels = platform->library_version >= 225 ? FC_MOST_CHANNELS : 32;
    if (settings->channels > most_channels) {
        return fc_fail(error, "this version of NCCL runs at most %d channels; ask for fewer",
                       most_channels);
    }
    return true;
}

const char *fc_pxn_lacking(const FcPlatform *platform) {
    if (platform->accelerator.pcie) {
        return "it relays only over NVLink";
    }
    return fc_nics_on_grace(platform) && platform->library_version < 228
               ? "on Grace it needs NCCL 2.28 or later"
               : NULL;
}

static void find_islands(FcCommunicator *comm) {
    comm->island_start = g_new0(int, comm->placement.node_count + 1);
    for (int rank = 0; rank < comm->ranks; rank += comm->placement.per_node) {
        if (rank == 0 || !fc_ranks_share_island(comm, rank, rank - 1)) {
            comm->island_start[comm->islands++] = rank;
        }
    }
    comm->island_start[comm->islands] = comm->ranks;
    comm->smallest_island = comm->ranks;
    for (int island = 0; island < comm->islands; island++) {
        comm->smallest_island = MIN(comm->smallest_island, fc_island_size(comm, island));
        comm->largest_island = MAX(comm->largest_island, fc_island_size(comm, island));
    }
}

/* A job uses only the NICs beside its own GPUs. */
static void find_rails(FcCommunicator *comm) {
    const FcPlatform *platform = comm->platform;
    comm->rails = g_new0(FcRail, platform->nics_per_node + 1);
    for (int nth = 0; nth <= fc_nics_per_gpu(platform); nth++) {
        for (int rank = 0; rank < comm->placement.per_node; rank++) {
            const int gpu = comm->gpus[rank] % platform->gpus_per_node;
            const int nic = fc_rank_home_nic(comm, rank) + nth;
            const bool is_new = nth == 0 ? rank == 0 || nic != fc_rank_home_nic(comm, rank - 1)
                                         : nic < fc_home_nic(platform, gpu + 1);
            if (is_new) {
                comm->rails[comm->rail_count++] = (FcRail){nic, rank};
                comm->head_count += nth == 0;
            }
        }
    }
}

int fc_next_rank_within(const FcCommunicator *comm, int rank, int group) {
    const int per_node = comm->platform->gpus_per_node;
    const int node_start = comm->gpus[rank] - comm->gpus[rank] % per_node;
    const int low = node_start + (comm->gpus[rank] - node_start) / group * group;
    const int high = MIN(low + group, node_start + per_node);
    if (rank + 1 < comm->ranks && low <= comm->gpus[rank + 1] && comm->gpus[rank + 1] < high) {
        return rank + 1;
    }
    while (rank > 0 && low <= comm->gpus[rank - 1] && comm->gpus[rank - 1] < high) {
        rank--;
    }
    return rank;
}

static void count_neighbours(FcCommunicator *comm) {
    const int group = fc_pcie_group(comm->platform);
    for (int rank = 0; rank < comm->ranks; rank++) {
        const bool alone = fc_next_rank_within(comm, rank, comm->platform->gpus_per_node) == rank;
        comm->alone += alone;
        comm->unpaired += !alone && fc_next_rank_within(comm, rank, group) == rank;
    }
}

/* The messages take about two seconds, and on a torus longer with every hop. With fewer links, the
 * busiest would owe too much to chance. */
static FcRoutingLimits routing_limits(const FcPlatform *platform) {
    const FcGrid *torus = &platform->grid;
    const double mean_hops = (torus->size[0] + torus->size[1] + torus->size[2]) / 4.0;
    return (FcRoutingLimits){.messages = (int)(5e6 / MAX(1, mean_hops / 3)),
                             .links_per_rank = 30000};
}

static void find_connections(FcCommunicator *comm, const FcPlatform *platform,
                             const FcLibrarySettings *settings, uint64_t seed) {
    comm->platform = platform;
    comm->settings = *settings;
    comm->settings.queue_pairs = MAX(1, settings->queue_pairs);
    comm->settings.no_pxn |= fc_pxn_lacking(platform) != NULL;
    comm->seed = seed;
    comm->limits = routing_limits(platform);
    for (int rank = 0; rank < comm->ranks; rank++) {
        comm->sites += comm->site_ranks[fc_site_of_gpu(platform, comm->gpus[rank])]++ == 0;
    }
    find_islands(comm);
    find_rails(comm);
    count_neighbours(comm);
}

FcCommunicator *fc_communicator_new(const FcPlatform *platform, const FcPlacementRequest *request,
                                    const FcLibrarySettings *settings, uint64_t seed,
                                    GError **error) {
    g_autoptr(FcCommunicator) comm = g_new0(FcCommunicator, 1);
    if (!check_settings(platform, settings, error) ||
        !fc_place(platform, request, seed, &comm->placement, error)) {
        return NULL;
    }
    const FcPlacement *placement = &comm->placement;
    comm->ranks = placement->node_count * placement->per_node;
    if (comm->ranks < 2) {
        (void)fc_fail(error, "a job of one rank has nothing to send; use more nodes or more GPUs");
        return NULL;
    }
    comm->gpus = g_new0(int, comm->ranks);
    for (int rank = 0; rank < comm->ranks; rank++) {
        comm->gpus[rank] = placement->nodes[rank / placement->per_node] * platform->gpus_per_node +
                           placement->first_gpu + rank % placement->per_node;
    }
    find_connections(comm, placement->slice != NULL ? placement->slice : platform, settings, seed);
    return g_steal_pointer(&comm);
}

/* The most ranks that divide what every node holds. */
static int common_ranks_per_node(const FcPlatform *platform, const int *gpus, int count) {
    int common = count;
    for (int rank = 1; rank < count; rank++) {
        if (gpus[rank] / platform->gpus_per_node != gpus[rank - 1] / platform->gpus_per_node) {
            common = (int)fc_gcd(common, rank);
        }
    }
    return common;
}

FcCommunicator *fc_communicator_of_gpus(const FcPlatform *platform, const int *gpus, int count,
                                        const FcLibrarySettings *settings, uint64_t seed,
                                        GError **error) {
    if (!check_settings(platform, settings, error)) {
        return NULL;
    }
    const int per_node = common_ranks_per_node(platform, gpus, count);
    FcCommunicator *comm = g_new0(FcCommunicator, 1);
    comm->ranks = count;
    comm->gpus = g_memdup2(gpus, count * sizeof *gpus);
    comm->placement = (FcPlacement){g_new0(int, count), count / per_node, per_node,
                                    .first_gpu = gpus[0] % platform->gpus_per_node};
    for (int rank = 0; rank < count; rank++) {
        comm->placement.nodes[rank / per_node] = gpus[rank] / platform->gpus_per_node;
        comm->irregular |= (gpus[rank] - gpus[rank % per_node]) % platform->gpus_per_node != 0;
    }
    find_connections(comm, platform, settings, seed);
    return comm;
}

void fc_communicator_free(FcCommunicator *comm) {
    fc_placement_clear(&comm->placement);
    g_free(comm->gpus);
    g_free(comm->island_start);
    g_free(comm->rails);
    g_free(comm);
}

int fc_servers_together(const FcCommunicator *comm) {
    int common = comm->ranks;
    for (int island = 0; island < comm->islands; island++) {
        common = (int)fc_gcd(common, fc_island_size(comm, island));
    }
    return common / comm->placement.per_node;
}

FcRail fc_island_rail(const FcCommunicator *comm, int island, int slot) {
    const int per_node = comm->placement.per_node;
    const int nodes = comm->smallest_island / per_node;
    slot %= nodes * comm->rail_count;
    /* Every GPU's first NIC comes before any second one. */
    const int first = slot / (nodes * comm->head_count) * comm->head_count;
    const int width = MIN(comm->head_count, comm->rail_count - first);
    slot -= first * nodes;
    const FcRail rail = comm->rails[first + slot % width];
    const int rank = comm->island_start[island] + slot / width * per_node + rail.rank;
    const int nth = rail.nic - fc_rank_home_nic(comm, rail.rank);
    return (FcRail){MIN(fc_rank_home_nic(comm, rank) + nth, comm->platform->nics_per_node - 1),
                    rank};
}
