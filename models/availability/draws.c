#include "models/availability/draws.h"

#include "base/hash.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>

void fc_draws_init(FcDraws *draws, const FcScenario *scenario, uint64_t seed, uint64_t stream) {
    const FcRandomness *randomness = &scenario->model.randomness;
    draws->scenario = scenario;
    draws->random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(draws->random, fc_hash(fc_hash(0, seed), stream));
    draws->gap_scale = 1 / scenario->rate / gsl_sf_gamma(1 + 1 / randomness->weibull_shape);
    for (int i = 0; i < scenario->outcome_count; i++) {
        draws->cumulative[i] =
            (i > 0 ? draws->cumulative[i - 1] : 0) + scenario->outcomes[i].rate / scenario->rate;
    }
}

void fc_draws_clear(FcDraws *draws) {
    g_clear_pointer(&draws->random, gsl_rng_free);
}

/* Bursts are rarer in proportion to their size, so that each node fails as often. */
double fc_draw_gap(const FcDraws *draws) {
    const FcRandomness *randomness = &draws->scenario->model.randomness;
    const double scale = draws->gap_scale * randomness->burst;
    return randomness->weibull_shape == 1
               ? -scale * log(gsl_rng_uniform_pos(draws->random))
               : gsl_ran_weibull(draws->random, scale, randomness->weibull_shape);
}

const FcOutcome *fc_draw_outcome(const FcDraws *draws) {
    const int last = draws->scenario->outcome_count - 1;
    const double drawn = last > 0 ? gsl_rng_uniform(draws->random) : 0;
    int index = 0;
    while (index < last && drawn >= draws->cumulative[index]) {
        index++;
    }
    return &draws->scenario->outcomes[index];
}

int fc_draw_burst(const FcDraws *draws) {
    const double mean = draws->scenario->model.randomness.burst;
    return mean > 1 ? (int)gsl_ran_geometric(draws->random, 1 / mean) : 1;
}

static double draw_lognormal(const FcDraws *draws, double mean, double sigma) {
    return sigma > 0
               ? mean * exp(gsl_ran_gaussian_ziggurat(draws->random, sigma) - sigma * sigma / 2)
               : mean;
}

double fc_draw_recovery(const FcDraws *draws, double mean_seconds) {
    return draw_lognormal(draws, mean_seconds, draws->scenario->model.randomness.recovery_sigma);
}

double fc_draw_repair(const FcDraws *draws) {
    const FcFaultModel *model = &draws->scenario->model;
    return isnan(model->randomness.repair_sigma)
               ? -model->spares.repair_seconds * log(gsl_rng_uniform_pos(draws->random))
               : draw_lognormal(draws, model->spares.repair_seconds,
                                model->randomness.repair_sigma);
}
