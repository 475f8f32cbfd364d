#include "models/collectives/communicator.h"

#include "base/units.h"

static bool check_settings(const FcPlatform *platform, const FcLibrarySettings *settings,
                           GError **error) {
    if (platform->library == FC_HCCL &&
        (settings->channels != 0 || settings->threads != 0 || settings->buffer_bytes != 0 ||
         settings->no_pxn || settings->no_nvls)) {
        return fc_fail(error,
                       "channels, threads, buffer size, PXN and NVLS are settings of NCCL, "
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

static void find_islands(FcCommunicator *comm) {
    comm->island_start = g_new0(int, comm->placement.node_count + 1);
    for (int rank = 0; rank < comm->ranks; rank += comm->placement.per_node) {
        if (rank == 0 || fc_island_of_gpu(comm->platform, comm->gpus[rank]) !=
                             fc_island_of_gpu(comm->platform, comm->gpus[rank - 1])) {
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
            const int gpu = comm->placement.first_gpu + rank;
            const int nic = fc_home_nic(platform, gpu) + nth;
            const bool is_new = nth == 0 ? rank == 0 || nic != fc_home_nic(platform, gpu - 1)
                                         : nic < fc_home_nic(platform, gpu + 1);
            if (is_new) {
                comm->rails[comm->rail_count++] = (FcRail){nic, rank};
                comm->head_count += nth == 0;
            }
        }
    }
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
    comm->platform = platform;
    comm->settings = *settings;
    comm->settings.queue_pairs = MAX(1, settings->queue_pairs);
    comm->seed = seed;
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
    find_islands(comm);
    find_rails(comm);
    return g_steal_pointer(&comm);
}

void fc_communicator_free(FcCommunicator *comm) {
    fc_placement_clear(&comm->placement);
    g_free(comm->gpus);
    g_free(comm->island_start);
    g_free(comm->rails);
    g_free(comm);
}

FcRail fc_island_rail(const FcCommunicator *comm, int island, int slot) {
    const int per_node = comm->placement.per_node;
    const int nodes = fc_island_size(comm, island) / per_node;
    const FcRail rail = comm->rails[slot / nodes % comm->rail_count];
    return (FcRail){rail.nic, comm->island_start[island] + slot % nodes * per_node + rail.rank};
}
