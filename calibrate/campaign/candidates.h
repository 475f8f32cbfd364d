#pragma once

#include "calibrate/campaign/sweep.h"

/* The runs that a plan chooses from. */

typedef struct {
    FcCampaignRun run;
    FcInformation information;
    bool typical; /* a collective of training on all the nodes, run as the library likes */
    bool taken;
} FcCandidateRun;

/* FcCandidateRun. Those with more nodes than the request has show what more nodes would tell. */
GArray *fc_find_candidates(const FcCampaignRequest *request, GError **error);

/* FcCampaignRun: a ring of pairs, so that a bad node is the one that two slow pairs share. */
GArray *fc_find_node_pairs(const FcCampaignRequest *request, GError **error);

/* FcCampaignRun: the nearest two GPUs across the fabric, then pairs with more switches between
 * them, the farthest first. Empty where the nodes have no such pair. */
GArray *fc_find_rail_pairs(const FcCampaignRequest *request, GError **error);
