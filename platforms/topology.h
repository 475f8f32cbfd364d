#pragma once

#include "base/xml.h"
#include "platforms/route.h"

typedef enum { FC_PART_UNKNOWN, FC_PART_DEGRADED, FC_PART_INVALID } FcPartOutcome;

/* One kind of fabric. To add one, write its file and list it in load.c and cluster.xsd. */
struct FcTopology {
    const char *element;
    const char *part_examples; /* for messages */

    /* Runs once the nodes are known. Adds its own links to `link_count`. */
    bool (*load)(const FcXml *xml, xmlNode *element, FcPlatform *platform, GError **error);
    void (*free)(FcPlatform *platform);
    void (*summarise)(const FcPlatform *platform, FcPlatformSummary *summary);

    /* Between GPUs of different islands. */
    bool (*route)(const FcPlatform *platform, const FcConnection *connection, FcPath *path);

    /* The rest are NULL in a fabric without switches. */
    bool (*join_nics)(const FcPlatform *platform, const FcConnection *connection, int from_nic,
                      int to_nic, FcPath *path);
    double (*link_bandwidth)(const FcPlatform *platform, int link);
    char *(*link_name)(const FcPlatform *platform, int link);
    /* Sets `error` only with FC_PART_INVALID. */
    FcPartOutcome (*degrade)(FcPlatform *platform, const char *part, double factor, GError **error);
};

extern const FcTopology FC_FAT_TREE_TOPOLOGY;
extern const FcTopology FC_TORUS_TOPOLOGY;
extern const FcTopology FC_GRAPH_TOPOLOGY;

/* The `route` of a fabric that has `join_nics`. */
bool fc_route_between_switched_nodes(const FcPlatform *platform, const FcConnection *connection,
                                     FcPath *path);
