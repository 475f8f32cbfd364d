#pragma once

#include "base/error.h"
#include "base/integers.h"
#include "platforms/catalogue.h"
#include "platforms/grid.h"

#include <stdint.h>

/* A cluster: identical nodes in islands, joined by one fabric. GPUs and NICs are numbered across
 * the whole platform, node by node; a "local" index counts within a node. */

#define FC_MOST_GPUS (1 << 20)
enum { FC_MOST_PER_NODE = 1024 };

typedef enum { FC_INFINIBAND, FC_ROCE, FC_EFA, FC_SLINGSHOT, FC_OTHER_TRANSPORT } FcTransport;
typedef enum { FC_CPU_INTEL, FC_CPU_AMD, FC_CPU_ARM } FcCpu;
typedef enum {
    FC_ROUTING_ADAPTIVE,
    FC_ROUTING_ECMP,
    FC_ROUTING_STATIC,
    FC_ROUTING_SPRAY
} FcRouting;

/* Each ends with NULL. */
extern const char *const FC_TRANSPORT_NAMES[];
extern const char *const FC_ROUTING_NAMES[];

/* Versions are major x 100 + minor. */
enum { FC_OLDEST_NCCL = 214, FC_NEWEST_NCCL = 230, FC_MODELLED_HCCL = 902 };

typedef struct FcTopology FcTopology;

enum { FC_MOST_SITES = 16 };
#define FC_FIBRE_SECONDS_PER_METRE 5e-9

/* Equal runs of nodes, each with its own copy of the fabric. */
typedef struct {
    int count;
    int nodes;        /* of each */
    double metres;    /* of fibre between each two */
    double bandwidth; /* likewise, per direction */
} FcSites;

/* See cubes.h. */
typedef struct {
    FcGrid shape; /* of one; it has no axes where the fabric has no cubes */
    bool twisted; /* every job's torus is */
    double rewire_seconds;
} FcCubes;

/* See supernode.h. */
typedef struct {
    int planes;   /* 0 where an island's switches are taken as one */
    int switches; /* of the second level, in each plane of an island */
    double *loss; /* of each node's switches and then of those; NULL while none is degraded */
} FcScaleUpLevels;

typedef struct {
    char *name;
    char *description;

    int nodes;
    int gpus_per_node;
    char *model;
    FcAccelerator accelerator; /* with this platform's own scale-up figures */
    bool catalogued;           /* a stock accelerator that is typical of its parameter set */
    FcCpu cpu;
    int gpus_per_pcie_switch; /* 0 where the file does not say */
    int island_nodes;         /* of the largest island */
    int *island_of_node;      /* NULL where all but the last have that size; so is rack_of_node */
    GHashTable *linked_pairs; /* a set of fc_gpu_pair(); NULL where the file lists no links */
    bool switch_reduces;
    FcScaleUpLevels levels;
    int rack_nodes; /* of the largest; 0 without racks */
    int *rack_of_node;
    double rack_cable_metres;
    FcSites sites;

    GStrv hosts; /* by node; NULL where the file names none */

    int nics_per_node;
    double nic_bandwidth;
    FcTransport transport;
    double plugin_latency; /* that the network plugin reports to NCCL's tuner; it delays nothing */

    const FcTopology *topology; /* NULL without a fabric */
    gpointer fabric;            /* the topology's own state, which nothing else reads */
    FcGrid grid;
    FcCubes cubes;
    FcRouting routing;
    const char *routing_name; /* of a routing that only its topology has, or NULL */
    int sprays;               /* paths that routing spreads each connection over */
    int leaf_nodes;           /* nodes under one leaf switch or in one group of switches, or 0 */
    int switch_ports;         /* 0 unless the fabric is built from one model of switch */
    bool sharp;
    double port_buffer; /* bytes that a switch holds for one port before it pauses the senders */
    int planes;         /* ports that share a NIC's rate; 0 or 1 where it has one */
    int separate_rails; /* runs of a node's NICs that no switch joins; 0 where all are joined */

    FcLibraryKind library;
    int library_version;
    bool rdma_lite; /* the NPUs' driver has it, so HCCL pipelines smaller messages */

    int link_count;
    double *link_loss; /* by link, 1 for dead; NULL while nothing is degraded */
    bool *dead_nodes;
    GPtrArray *dead_parts; /* their names */
    GPtrArray *warnings;

    /* What it was made from. */
    char *text;
    char *accelerator_path; /* both of a user's accelerator file; NULL without one */
    char *accelerator_text;
    GStrv overrides;
    GPtrArray *degradations;
} FcPlatform;

void fc_platform_free(FcPlatform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPlatform, fc_platform_free)

/* The value that the last of `overrides` gives a key such as "node.count", or NULL. */
const char *fc_override_of(const char *const *overrides, const char *key);

static inline bool fc_platform_overrides(const FcPlatform *platform, const char *key) {
    return fc_override_of((const char *const *)platform->overrides, key) != NULL;
}

/* Of local indices, as a key of `linked_pairs`. */
static inline gpointer fc_gpu_pair(int one, int other) {
    return GINT_TO_POINTER(MIN(one, other) * FC_MOST_PER_NODE + MAX(one, other));
}

/* The element that describes its fabric, or NULL where it has none. */
const char *fc_fabric_kind(const FcPlatform *platform);

/* Whether NICs are cabled to switches. In other fabrics the nodes pass each other's traffic on. */
bool fc_fabric_is_switched(const FcPlatform *platform);

/* Whether a connection's packets go over all paths, and not over one. */
static inline bool fc_routing_spreads(const FcPlatform *platform) {
    return platform->routing == FC_ROUTING_ADAPTIVE || platform->routing == FC_ROUTING_SPRAY;
}

static inline const char *fc_routing_name(const FcPlatform *platform) {
    return platform->routing_name != NULL ? platform->routing_name
                                          : FC_ROUTING_NAMES[platform->routing];
}

/* Whether the NICs limit any traffic before a link between switches does. */
bool fc_fabric_never_blocks(const FcPlatform *platform);

/* How to make it hold `nodes` nodes, for a message. The caller frees it. */
char *fc_growth_advice(const FcPlatform *platform, int nodes);

typedef struct {
    int switches;
    int cables; /* NIC to switch, switch to switch and NIC to NIC */
    int fibres; /* of those, the ones to optical circuit switches, which all switches then are */
    int tiers;
    double bisection; /* per direction; within the island where there is only one */
    char fabric[160]; /* in words */
} FcPlatformSummary;

FcPlatformSummary fc_platform_summarise(const FcPlatform *platform);

static inline int fc_platform_gpus(const FcPlatform *platform) {
    return platform->nodes * platform->gpus_per_node;
}

static inline int fc_node_of_gpu(const FcPlatform *platform, int gpu) {
    return fc_quotient(gpu, platform->gpus_per_node);
}

static inline int fc_local_gpu(const FcPlatform *platform, int gpu) {
    return fc_remainder((uint32_t)gpu, platform->gpus_per_node);
}

static inline int fc_island_of_node(const FcPlatform *platform, int node) {
    return platform->island_of_node == NULL ? fc_quotient(node, platform->island_nodes)
                                            : platform->island_of_node[node];
}

static inline int fc_island_of_gpu(const FcPlatform *platform, int gpu) {
    return fc_island_of_node(platform, fc_node_of_gpu(platform, gpu));
}

static inline int fc_site_of_gpu(const FcPlatform *platform, int gpu) {
    return gpu / platform->gpus_per_node / platform->sites.nodes;
}

/* Without racks, 0. */
static inline int fc_rack_of_node(const FcPlatform *platform, int node) {
    return platform->rack_of_node != NULL ? platform->rack_of_node[node]
           : platform->rack_nodes > 0     ? fc_quotient(node, platform->rack_nodes)
                                          : 0;
}

/* Each is a run of nodes. These give its first, or the count of nodes for one beyond the last. */
int fc_island_start(const FcPlatform *platform, int island);
int fc_rack_start(const FcPlatform *platform, int rack);

/* Whether a packed job of so many nodes leaves the first island. */
static inline bool fc_spans_islands(const FcPlatform *platform, int nodes) {
    return nodes > (platform->island_of_node != NULL ? fc_island_start(platform, 1)
                                                     : platform->island_nodes);
}

/* NICs are spread evenly over a node's GPUs. These take and give local indices. */
static inline int fc_home_nic(const FcPlatform *platform, int gpu) {
    return fc_quotient(gpu * platform->nics_per_node, platform->gpus_per_node);
}

static inline int fc_nics_per_gpu(const FcPlatform *platform) {
    return MAX(1, platform->nics_per_node / platform->gpus_per_node);
}

/* Grace's own PCIe carries a NIC of 400 Gb/s; a faster one brings a switch to its GPU. */
static inline bool fc_nics_on_grace(const FcPlatform *platform) {
    return platform->cpu == FC_CPU_ARM && platform->accelerator.sm >= 90 &&
           platform->nic_bandwidth < 96e9;
}

/* The GPUs that reach the same NICs without NVLink. Where the file does not say, they are the two
 * under a switch of an HGX A100, the two on a GB200's Grace, or those that share a NIC. */
static inline int fc_pcie_group(const FcPlatform *platform) {
    const int sm = platform->accelerator.sm;
    const bool pairs =
        platform->library == FC_NCCL && (sm < 90 || (sm >= 100 && fc_nics_on_grace(platform)));
    return platform->gpus_per_pcie_switch > 0
               ? platform->gpus_per_pcie_switch
               : MAX(pairs ? 2 : 1, platform->gpus_per_node / MAX(1, platform->nics_per_node));
}

/* The first GPU whose home it is, or else the one that has it as a further NIC. */
static inline int fc_nic_owner(const FcPlatform *platform, int nic) {
    const int gpus = platform->gpus_per_node;
    const int nics = platform->nics_per_node;
    return nics <= gpus ? fc_quotient(nic * gpus + nics - 1, nics)
                        : fc_quotient((nic + 1) * gpus - 1, nics);
}
