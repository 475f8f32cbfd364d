#pragma once

#include "platforms/platform.h"

/* Links carry one direction and are numbered: every GPU's, then every NIC's, then the fabric's. */

typedef enum {
    FC_LINK_SCALE_UP,
    FC_LINK_SWITCH_REDUCTION, /* the slower path of in-switch sums and multicast, per GPU */
    FC_LINK_NIC,
    FC_LINK_FABRIC,
} FcLinkKind;

typedef enum { FC_GPU_UP, FC_GPU_DOWN, FC_GPU_SUM_UP, FC_GPU_SUM_DOWN, FC_GPU_PORTS } FcGpuPort;
typedef enum { FC_OUT, FC_IN } FcDirection;

static inline int fc_links_per_gpu(const FcPlatform *platform) {
    return platform->accelerator.scale_up_kind == FC_SCALE_UP_SWITCH ? FC_GPU_PORTS
                                                                     : platform->gpus_per_node;
}

static inline int fc_gpu_link(const FcPlatform *platform, int gpu, FcGpuPort port) {
    return gpu * fc_links_per_gpu(platform) + (int)port;
}

static inline int fc_mesh_link(const FcPlatform *platform, int gpu, int local_peer) {
    return gpu * platform->gpus_per_node + local_peer;
}

static inline int fc_nic_link(const FcPlatform *platform, int nic, FcDirection direction) {
    return fc_platform_gpus(platform) * fc_links_per_gpu(platform) + 2 * nic + (int)direction;
}

static inline int fc_first_fabric_link(const FcPlatform *platform) {
    return fc_nic_link(platform, platform->nodes * platform->nics_per_node, FC_OUT);
}

static inline double fc_link_health(const FcPlatform *platform, int link) {
    return platform->link_loss == NULL ? 1 : 1 - platform->link_loss[link];
}

static inline bool fc_link_alive(const FcPlatform *platform, int link) {
    return fc_link_health(platform, link) > 0;
}

static inline bool fc_nic_alive(const FcPlatform *platform, int nic) {
    return fc_link_alive(platform, fc_nic_link(platform, nic, FC_OUT));
}

FcLinkKind fc_link_kind(const FcPlatform *platform, int link);

/* The rate of the wire, less what was degraded. */
double fc_link_bandwidth(const FcPlatform *platform, int link);

/* Such as "node3/nic0 out". The caller frees it. */
char *fc_link_name(const FcPlatform *platform, int link);

void fc_link_degrade(FcPlatform *platform, int link, double factor);
void fc_nic_degrade(FcPlatform *platform, int nic, double factor);
