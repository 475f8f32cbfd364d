#include "models/availability/history.h"

#include "models/availability/checkpoints.h"

#include <gsl/gsl_randist.h>

/* Drawn as if every hot spare were idle; a fault of one that is not is thrown away. */
static double draw_hot_gap(const FcHistory *history) {
    const FcScenario *scenario = history->draws.scenario;
    const double rate = scenario->hot_rate * scenario->hot * scenario->pools;
    return rate > 0 ? gsl_ran_exponential(history->draws.random, 1 / rate) : INFINITY;
}

void fc_history_init(FcHistory *history, const FcScenario *scenario, uint64_t seed,
                     uint64_t stream) {
    *history = (FcHistory){.pools = g_new0(FcWorkshop, scenario->pools),
                           .varies_in_speed = scenario->slack > scenario->spares};
    fc_draws_init(&history->draws, scenario, seed, stream);
    history->next_fault = fc_draw_gap(&history->draws);
    history->next_hot_fault = draw_hot_gap(history);
    for (int class = 0; class < scenario->model.class_count; class ++) {
        history->varies_in_speed |= scenario->model.classes[class].run_on.mend_seconds > 0;
    }
}

void fc_history_clear(FcHistory *history) {
    for (int pool = 0; history->pools != NULL && pool < history->draws.scenario->pools; pool++) {
        fc_workshop_clear(&history->pools[pool]);
    }
    g_clear_pointer(&history->pools, g_free);
    fc_draws_clear(&history->draws);
}

static FcWorkshop *draw_pool(const FcHistory *history) {
    const int pools = history->draws.scenario->pools;
    FcWorkshop *pool =
        &history->pools[pools > 1 ? gsl_rng_uniform_int(history->draws.random, pools) : 0];
    fc_workshop_advance(pool, &history->draws, history->totals.elapsed);
    return pool;
}

/* The speed now. Shortens `*seconds` to when it next changes. */
static double speed_for(const FcHistory *history, double *seconds) {
    const FcScenario *scenario = history->draws.scenario;
    double speed = 1;
    for (int class = 0; class < scenario->model.class_count; class ++) {
        if (history->dead_until[class] > history->totals.up) {
            speed = fmin(speed, scenario->speeds.run_on[class]);
            *seconds = fmin(*seconds, history->dead_until[class] - history->totals.up);
        }
    }
    fc_workshop_advance(history->pools, &history->draws, history->totals.elapsed);
    if (history->pools->away > scenario->spares) {
        *seconds = fmin(*seconds, fc_workshop_next(history->pools) - history->totals.elapsed);
    }
    return speed * fc_speed_with_away(scenario, history->pools->away);
}

static double work_in_run(const FcHistory *history, double seconds) {
    const FcScenario *scenario = history->draws.scenario;
    return fc_work_in(&scenario->model.checkpoints, scenario->interval, seconds);
}

static double seconds_to_finish(const FcHistory *history, double work, double speed) {
    const FcScenario *scenario = history->draws.scenario;
    const double so_far = work_in_run(history, history->run);
    const double left = fmax(0, work - history->totals.kept - so_far + history->slowed);
    return speed > 0 ? fmax(0, fc_seconds_for_work(&scenario->model.checkpoints, scenario->interval,
                                                   so_far + left / speed) -
                                   history->run)
                     : INFINITY;
}

static bool has_periods(const FcScenario *scenario) {
    return scenario->interval > 0 && !isinf(scenario->interval);
}

/* A rollback goes to one of the last two checkpoints, as one is written at a time. */
static void note_slowness(FcHistory *history, double seconds, double speed) {
    const FcScenario *scenario = history->draws.scenario;
    const double before = work_in_run(history, history->run);
    const double after = work_in_run(history, history->run + seconds);
    for (int back = 0; back < 2 && has_periods(scenario); back++) {
        const double checkpoint = floor((history->run + seconds) /
                                        (scenario->interval + scenario->model.checkpoints.cost)) -
                                  back;
        if (checkpoint * scenario->interval >= before) {
            history->slowed_at[(int64_t)checkpoint % 2] =
                history->slowed + (1 - speed) * (checkpoint * scenario->interval - before);
        }
    }
    history->slowed += (1 - speed) * (after - before);
}

/* True if the work is done first. */
static bool pass_time(FcHistory *history, double until, double work) {
    const double restarting = fmin(history->restart_left, until - history->exposed);
    history->restart_left -= restarting;
    history->totals.elapsed += restarting;
    double left = until - history->exposed - restarting;
    history->exposed += restarting;
    while (left > 0) {
        double seconds = left;
        const double speed = history->varies_in_speed ? speed_for(history, &seconds) : 1;
        const double finish = isinf(work) ? INFINITY : seconds_to_finish(history, work, speed);
        seconds = fmin(seconds, finish);
        history->exposed += seconds;
        history->totals.elapsed += seconds;
        history->totals.up += seconds;
        if (history->varies_in_speed) {
            note_slowness(history, seconds, speed);
        }
        history->run += seconds;
        if (seconds == finish) {
            return true;
        }
        left -= seconds;
    }
    history->exposed = until;
    return false;
}

FcTotals fc_history_totals(const FcHistory *history) {
    const FcScenario *scenario = history->draws.scenario;
    FcTotals totals = history->totals;
    const double saved =
        fc_saved_work(&scenario->model.checkpoints, scenario->interval, history->run);
    const double slowed = !history->varies_in_speed ? 0
                          : has_periods(scenario)
                              ? history->slowed_at[llround(saved / scenario->interval) % 2]
                              : history->slowed;
    totals.kept += saved > 0 ? saved - slowed : 0;
    return totals;
}

static void replace_nodes(FcHistory *history, int nodes) {
    const FcScenario *scenario = history->draws.scenario;
    FcWorkshop *pool = draw_pool(history);
    double *now = &history->totals.elapsed;
    const int before = pool->away;
    for (int node = 0; node < nodes; node++) {
        fc_workshop_take(pool, &history->draws, *now);
    }
    *now += fc_starts_cold_spare(scenario, before, pool->away)
                ? scenario->model.spares.cold_start_seconds
                : 0;
    while (pool->away > scenario->slack) {
        *now = fc_workshop_next(pool);
        fc_workshop_advance(pool, &history->draws, *now);
    }
}

static void suffer_fault(FcHistory *history) {
    const FcScenario *scenario = history->draws.scenario;
    FcOutcome outcome = *fc_draw_outcome(&history->draws);
    const double mend_seconds = scenario->model.classes[outcome.class].run_on.mend_seconds;
    if (history->restart_left > 0) {
        outcome = fc_outcome_in_restart(scenario, outcome.class);
    } else {
        history->totals.outages++;
    }
    if (outcome.takes > 0) {
        replace_nodes(history, outcome.takes * fc_draw_burst(&history->draws));
    }
    if (mend_seconds > 0 && history->restart_left == 0) {
        double *until = &history->dead_until[outcome.class];
        *until = fmax(*until, history->totals.up +
                                  gsl_ran_exponential(history->draws.random, mend_seconds));
    }
    if (outcome.loses_work) {
        history->totals = fc_history_totals(history);
        history->run = history->slowed = 0;
    }
    history->totals.elapsed += fc_draw_recovery(&history->draws, outcome.seconds);
    history->restart_left = outcome.restarts ? scenario->restart_seconds : 0;
}

bool fc_history_step(FcHistory *history, double work) {
    const FcScenario *scenario = history->draws.scenario;
    while (history->next_hot_fault < history->next_fault) {
        if (pass_time(history, history->next_hot_fault, work)) {
            return true;
        }
        FcWorkshop *pool = draw_pool(history);
        if ((int)gsl_rng_uniform_int(history->draws.random, scenario->hot) >= pool->away) {
            fc_workshop_take(pool, &history->draws, history->totals.elapsed);
        }
        history->next_hot_fault += draw_hot_gap(history);
    }
    if (pass_time(history, history->next_fault, work)) {
        return true;
    }
    suffer_fault(history);
    history->next_fault += fc_draw_gap(&history->draws);
    return false;
}
