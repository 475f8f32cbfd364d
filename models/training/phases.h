#pragma once

#include "models/training/graph.h"
#include "models/training/roofline.h"

/* The step of a job that lists phases. */

enum { FC_HALO_FACES = 2 * FC_GRID_AXES };

/* By phase: a collective's exchange, or one for each face of a halo. Any may be FC_NO_EXCHANGE. */
typedef struct {
    int exchanges[FC_MOST_PHASES][FC_HALO_FACES];
} FcPhaseTraffic;

/* The ranks along each axis that give the least surface. False if there are too few cells. */
bool fc_split_grid(const int64_t cells[FC_GRID_AXES], int ranks, int split[FC_GRID_AXES]);

/* The job must outlive the exchanges. */
bool fc_route_phases(FcExchanges *all, const FcJob *job, FcPhaseTraffic *traffic, GError **error);
void fc_lay_phases(FcGraphBuilder *graph, const FcRoofline *roofline,
                   const FcPhaseTraffic *traffic);
