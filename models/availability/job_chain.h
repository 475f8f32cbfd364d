#pragma once

#include "models/availability/scenario.h"

/* The Markov chain of a training job: what it is doing, and how many nodes are away. */

/* Shares of all time, which add up to 1. */
typedef struct {
    double running;
    double restarting;
    double recovering;
    double waiting; /* for a repair, or for a cold spare to start */
    double speed;   /* while it runs, given the replicas that it lacks */
    int states;
} FcJobShares;

bool fc_solve_job_chain(const FcScenario *scenario, FcJobShares *shares, GError **error);
