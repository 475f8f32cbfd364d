#include "platforms/route.h"

#include "platforms/topology.h"

void fc_path_clear(FcPath *path) {
    g_free(path->links);
    *path = (FcPath){0};
}

/* Breadth first, so that a dead link costs as few further hops as it can. */
static bool detour_in_mesh(const FcPlatform *platform, int from, int to, FcPath *path) {
    const int gpus = platform->gpus_per_node;
    const int base = from - from % gpus;
    g_autofree int *queue = g_new0(int, gpus);
    g_autofree int *next_plus_one = g_new0(int, gpus);
    int queued = 0;
    queue[queued++] = to - base;
    next_plus_one[to - base] = to - base + 1;
    for (int head = 0; head < queued; head++) {
        for (int step = 1; step < gpus; step++) {
            const int gpu = (queue[head] + step) % gpus;
            if (next_plus_one[gpu] == 0 &&
                fc_link_alive(platform, fc_mesh_link(platform, base + gpu, queue[head]))) {
                next_plus_one[gpu] = queue[head] + 1;
                queue[queued++] = gpu;
            }
        }
    }
    if (next_plus_one[from - base] == 0) {
        return false;
    }
    for (int gpu = from - base; gpu != to - base; gpu = next_plus_one[gpu] - 1) {
        fc_path_add(path, fc_mesh_link(platform, base + gpu, next_plus_one[gpu] - 1));
    }
    return true;
}

bool fc_route_scale_up(const FcPlatform *platform, int from, int to, FcPath *path) {
    if (from == to) {
        return true;
    }
    if (platform->accelerator.scale_up_kind == FC_SCALE_UP_SWITCH) {
        const int up = fc_gpu_link(platform, from, FC_GPU_UP);
        const int down = fc_gpu_link(platform, to, FC_GPU_DOWN);
        fc_path_add(path, up);
        fc_path_add(path, down);
        return fc_link_alive(platform, up) && fc_link_alive(platform, down);
    }
    const int direct = fc_mesh_link(platform, from, fc_local_gpu(platform, to));
    if (!fc_link_alive(platform, direct)) {
        return detour_in_mesh(platform, from, to, path);
    }
    fc_path_add(path, direct);
    return true;
}

bool fc_route_switch_reduction(const FcPlatform *platform, int gpu, FcDirection direction,
                               FcPath *path) {
    const int wire = fc_gpu_link(platform, gpu, direction == FC_OUT ? FC_GPU_UP : FC_GPU_DOWN);
    fc_path_add(path, wire);
    fc_path_add(path,
                fc_gpu_link(platform, gpu, direction == FC_OUT ? FC_GPU_SUM_UP : FC_GPU_SUM_DOWN));
    return fc_link_alive(platform, wire);
}

void fc_path_cross_racks(const FcPlatform *platform, int node, int other, FcPath *path) {
    if (fc_rack_of_node(platform, node) != fc_rack_of_node(platform, other)) {
        path->metres += platform->rack_cable_metres;
    }
}

/* The GPU through which `gpu` reaches a local NIC: itself when they share a PCIe switch. */
static inline int nic_gateway(const FcPlatform *platform, int gpu, int nic) {
    const int local = fc_local_gpu(platform, gpu);
    if (fc_home_nic(platform, local) == nic) {
        return gpu;
    }
    const int owner = fc_nic_owner(platform, nic);
    const int group = fc_pcie_group(platform);
    return owner / group == local / group ? gpu : gpu - local + owner;
}

static bool route_through_nics(const FcPlatform *platform, const FcConnection *connection,
                               int from_local_nic, int to_local_nic, FcPath *path) {
    const int from_node = fc_node_of_gpu(platform, connection->from);
    const int to_node = fc_node_of_gpu(platform, connection->to);
    const int from_nic = from_node * platform->nics_per_node + from_local_nic;
    const int to_nic = to_node * platform->nics_per_node + to_local_nic;
    const FcPath before = *path;
    fc_path_add(path, fc_nic_link(platform, from_nic, FC_OUT));
    fc_path_add(path, fc_nic_link(platform, to_nic, FC_IN));
    if (fc_nic_alive(platform, from_nic) && fc_nic_alive(platform, to_nic) &&
        fc_route_scale_up(platform, connection->from,
                          nic_gateway(platform, connection->from, from_local_nic), path) &&
        fc_route_scale_up(platform, nic_gateway(platform, connection->to, to_local_nic),
                          connection->to, path) &&
        platform->topology->join_nics(platform, connection, from_nic, to_nic, path)) {
        fc_path_cross_racks(platform, from_node, to_node, path);
        return true;
    }
    path->count = before.count;
    path->switches = before.switches;
    return false;
}

/* The sender's NIC on the receiver's rail. */
static int nic_on_rail(const FcPlatform *platform, int from_nic, int to_nic) {
    const int each = platform->nics_per_node / platform->separate_rails;
    return to_nic - to_nic % each + from_nic % each;
}

/* Without PXN a GPU reaches another rail only through a NIC under its own PCIe switch. */
static bool route_along_rail(const FcPlatform *platform, const FcConnection *connection,
                             FcPath *path) {
    const int nics = platform->nics_per_node;
    const int wanted = nic_on_rail(platform, connection->from_nic, connection->to_nic);
    if (connection->no_relay && wanted != connection->from_nic &&
        nic_gateway(platform, connection->from, wanted) != connection->from) {
        return false;
    }
    for (int to_shift = 0; to_shift < nics; to_shift++) {
        const int to_nic = (connection->to_nic + to_shift) % nics;
        for (int from_shift = 0; from_shift < nics / platform->separate_rails; from_shift++) {
            if (route_through_nics(platform, connection,
                                   nic_on_rail(platform, connection->from_nic + from_shift, to_nic),
                                   to_nic, path)) {
                return true;
            }
        }
    }
    return false;
}

/* Tries the NICs asked for, then those nearest in number. */
bool fc_route_between_switched_nodes(const FcPlatform *platform, const FcConnection *connection,
                                     FcPath *path) {
    if (platform->separate_rails > 0) {
        return route_along_rail(platform, connection, path);
    }
    const int nics = platform->nics_per_node;
    for (int from_shift = 0; from_shift < nics; from_shift++) {
        for (int to_shift = 0; to_shift < nics; to_shift++) {
            if (route_through_nics(platform, connection,
                                   fc_remainder(connection->from_nic + from_shift, nics),
                                   fc_remainder(connection->to_nic + to_shift, nics), path)) {
                return true;
            }
        }
    }
    return false;
}

bool fc_route(const FcPlatform *platform, const FcConnection *connection, FcPath *path) {
    if (fc_island_of_gpu(platform, connection->from) ==
        fc_island_of_gpu(platform, connection->to)) {
        return fc_route_scale_up(platform, connection->from, connection->to, path);
    }
    path->crosses_fabric = true;
    return platform->topology->route(platform, connection, path);
}

bool fc_route_fail(const FcPlatform *platform, int from, int to, GError **error) {
    g_autoptr(GString) cause = g_string_new(NULL);
    for (guint i = 0; i < platform->dead_parts->len; i++) {
        g_string_append_printf(cause, "%s%s", i == 0 ? "with " : ", ",
                               (const char *)platform->dead_parts->pdata[i]);
    }
    g_string_append(cause, cause->len > 0 ? " dead; revive a part or place the job elsewhere"
                                          : "over the platform's cables; join them, or place the "
                                            "job elsewhere");
    const int gpus = platform->gpus_per_node;
    return fc_fail(error, "the job is cut: node%d/gpu%d cannot reach node%d/gpu%d %s", from / gpus,
                   from % gpus, to / gpus, to % gpus, cause->str);
}
