#pragma once

#include "base/xml.h"

/* The one <cluster> of a SimGrid platform file, as it is written there. */

typedef enum {
    FC_SIMGRID_FLAT,
    FC_SIMGRID_FAT_TREE,
    FC_SIMGRID_TORUS,
    FC_SIMGRID_DRAGONFLY
} FcSimgridTopology;
typedef enum {
    FC_SIMGRID_SPLITDUPLEX,
    FC_SIMGRID_FULLDUPLEX,
    FC_SIMGRID_SHARED,
    FC_SIMGRID_FATPIPE
} FcSimgridSharing;

enum { FC_SIMGRID_MOST_LEVELS = 16 };

typedef struct {
    xmlNode *element;
    int hosts;
    bool renumbered; /* its radical is not 0, 1, 2, ... */
    double flops;    /* of all a host's cores */
    double bandwidth;
    double latency;
    FcSimgridSharing sharing;
    double backbone; /* 0 for none, as is the limiter */
    FcSimgridSharing backbone_sharing;
    double limiter;
    FcSimgridTopology topology;

    /* A fat tree's levels from the hosts up, or a torus's axes, whose sizes are in `down`. */
    int levels;
    int down[FC_SIMGRID_MOST_LEVELS];  /* children of a switch */
    int up[FC_SIMGRID_MOST_LEVELS];    /* parents of each child */
    int ports[FC_SIMGRID_MOST_LEVELS]; /* cables between a child and one parent */
} FcSimgridCluster;

/* Fails on any platform that is more than one cluster. Adds a warning for what it passes over. */
bool fc_simgrid_read_cluster(const FcXml *xml, FcSimgridCluster *cluster, GPtrArray *warnings,
                             GError **error);
