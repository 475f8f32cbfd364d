#pragma once

#include "models/collectives/network.h"
#include "sim/plan.h"

/* A schedule laid on the links. It depends on no size and no parameter, so it is worked out once
 * for a whole sweep. */

/* Seconds at wire rate that the busiest link of each sort needs for each byte of this edge, given
 * what else crosses it. */
typedef struct {
    float in_step[FC_LINK_CLASS_COUNT]; /* with the edges of its step, or ring; the mean over copies
                                         */
    float in_phase[FC_LINK_CLASS_COUNT]; /* with all edges of the phase; the mean over copies */
    float at_worst[FC_LINK_CLASS_COUNT]; /* likewise, for the unluckiest copy */
} FcContention;

/* Edges that take the same time are of one kind. */
typedef struct {
    FcHopPath hop_path;
    int shares;
    FcContention contention;
} FcEdgeKind;

typedef struct {
    FcLoad *loads; /* subflows of shares on each link, over all copies; of a ring, in one step */
    size_t load_count;
    GArray *kinds;        /* FcEdgeKind */
    double round_seconds; /* that all pairs' rounds need at wire rate, for each byte of a message;
                             or 0 */
    bool sampled;         /* some of its steps or pairs stand for the rest */
} FcPatternTraffic;

typedef struct {
    FcSchedule *schedule;
    FcPatternTraffic *patterns;
    int *edge_kind;   /* by edge of the schedule, into its pattern's kinds */
    bool out_of_step; /* its rings enter islands at different GPUs, so their steps do not meet */
    bool sampled;     /* any of its patterns is */
} FcTraffic;

/* With `fold`, alike links are one; see symmetry.h. The network must be empty. */
FcTraffic *fc_traffic_new(FcNetwork *network, const FcCommunicator *comm, FcScheme scheme,
                          bool fold, GError **error);
void fc_traffic_free(FcTraffic *traffic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTraffic, fc_traffic_free)
