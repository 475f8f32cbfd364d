#pragma once

#include "models/collectives/algorithms/algorithm.h"

/* The members of FcAlgorithm's rows. Operations with a root have it at rank 0. */

void fc_build_ring(FcSchedule *schedule, FcScheme scheme);
void fc_build_tree(FcSchedule *schedule, FcScheme scheme);

const char *fc_nvls_obstacle(const FcCommunicator *comm, FcOp op);
const char *fc_nvls_tree_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_nvls(FcSchedule *schedule, FcScheme scheme);
void fc_build_nvls_tree(FcSchedule *schedule, FcScheme scheme);

const char *fc_collnet_obstacle(const FcCommunicator *comm, FcOp op);
const char *fc_collnet_direct_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_collnet_direct(FcSchedule *schedule, FcScheme scheme);
void fc_build_collnet_chain(FcSchedule *schedule, FcScheme scheme);

const char *fc_pat_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_pat(FcSchedule *schedule, FcScheme scheme);

const char *fc_pxn_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_sends(FcSchedule *schedule, FcScheme scheme);

const char *fc_mesh_obstacle(const FcCommunicator *comm, FcOp op);
const char *fc_levels_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_levels(FcSchedule *schedule, FcScheme scheme);

void fc_build_pairwise(FcSchedule *schedule, FcScheme scheme);

const char *fc_pipeline_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_pipeline(FcSchedule *schedule, FcScheme scheme);

const char *fc_hierarchical_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_hierarchical(FcSchedule *schedule, FcScheme scheme);

const char *fc_dispatch_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_forwarded_tokens(FcSchedule *schedule, FcScheme scheme);
void fc_build_direct_tokens(FcSchedule *schedule, FcScheme scheme);

/* Makes a library's all-to-all carry uneven tokens: less between most ranks, and more for the
 * first. */
void fc_skew_all_to_all(FcSchedule *schedule, FcScheme scheme);

const char *fc_torus_obstacle(const FcCommunicator *comm, FcOp op);
const char *fc_torus_dims_obstacle(const FcCommunicator *comm, FcOp op);
void fc_build_torus_ring(FcSchedule *schedule, FcScheme scheme);
void fc_build_torus_dims(FcSchedule *schedule, FcScheme scheme);
