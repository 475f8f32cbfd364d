#pragma once

#include "models/collectives/gates.h"
#include "models/collectives/stream_shape.h"
#include "sim/timeline.h"

/* Turning one call's lanes into tasks of a plan, at either resolution. */

typedef struct {
    FcPlan *plan;
    FcNetwork *network;
    const FcTraffic *traffic;
    const FcPacing *pacing;
    FcTimeline *timeline; /* or NULL */
    int launch;           /* the task before all others */
    FcGates *phases;      /* when each rank is done with the phases so far; NULL with only one */
    GArray *ends;         /* int: tasks after which nothing else of the call follows */
} FcLowering;

/* The task after which a vertex may start on the phase in hand. */
static inline int fc_lowering_gate(const FcLowering *lowering, int vertex) {
    const int gate = lowering->phases != NULL ? fc_gates_get(lowering->phases, vertex) : FC_NO_TASK;
    return gate != FC_NO_TASK ? gate : lowering->launch;
}

void fc_lower_as_stream(const FcLowering *lowering, int lane, const FcStreamShape *shape);

/* The number of flows that fc_lower_as_chunks would add. */
double fc_chunk_flow_count(const FcSchedule *schedule, int lane, const FcPacing *pacing);
void fc_lower_as_chunks(const FcLowering *lowering, int lane);
