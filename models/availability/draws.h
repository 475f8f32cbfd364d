#pragma once

#include "models/availability/scenario.h"

#include <gsl/gsl_rng.h>

/* The random choices of one history. Each thread needs its own. */
typedef struct {
    const FcScenario *scenario;
    gsl_rng *random;
    double gap_scale;
    double cumulative[G_N_ELEMENTS(((FcScenario *)NULL)->outcomes)];
} FcDraws;

/* Histories with different `stream`s are independent. */
void fc_draws_init(FcDraws *draws, const FcScenario *scenario, uint64_t seed, uint64_t stream);
void fc_draws_clear(FcDraws *draws);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcDraws, fc_draws_clear)

/* Of the time in which things can fail. */
double fc_draw_gap(const FcDraws *draws);

const FcOutcome *fc_draw_outcome(const FcDraws *draws);

/* How many times over a fault takes its nodes. */
int fc_draw_burst(const FcDraws *draws);

double fc_draw_recovery(const FcDraws *draws, double mean_seconds);
double fc_draw_repair(const FcDraws *draws);
