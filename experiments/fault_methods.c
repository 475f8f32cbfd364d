#include "experiments/fault_methods.h"

#include "calibrate/trace_replay.h"
#include "experiments/levers.h"

const char *const FC_METHOD_NAMES[] = {"replay", "chain", "monte-carlo", NULL};

static FcSimulated exactly(double availability, double goodput, double mtbf, double mttr) {
    return (FcSimulated){{availability, NAN, NAN}, {goodput, NAN, NAN}, mtbf, mttr, 0, true};
}

bool fc_answer_scenario(const FcScenario *scenario, FcMethod method, const FcMethodInputs *inputs,
                        FcSimulated *answer, GError **error) {
    if (method == FC_BY_MONTE_CARLO) {
        *answer = fc_simulate_faults(scenario, inputs->faults, inputs->seed);
    } else if (method == FC_BY_REPLAY) {
        const FcTotals totals = fc_replay_trace(inputs->trace, scenario, inputs->seed);
        *answer =
            exactly(totals.up / totals.elapsed, totals.kept / totals.elapsed,
                    totals.up / totals.outages, (totals.elapsed - totals.up) / totals.outages);
    } else {
        FcAvailability solved;
        if (!fc_solve_availability(scenario, &solved, error)) {
            return false;
        }
        *answer = exactly(solved.availability, solved.goodput, solved.mtbf, solved.mttr);
    }
    return true;
}

bool fc_count_spares_needed(const FcScenario *scenario, FcMethod method,
                            const FcMethodInputs *inputs, double target, int *spares,
                            GError **error) {
    const int most = FC_MOST_SPARES - (scenario->slack - scenario->spares);
    const double away = scenario->rate * scenario->model.spares.repair_seconds *
                        MAX(1, scenario->fleet.rack_nodes) / scenario->pools;
    /* Beyond this many, a pool is never short but for want of crews. */
    const int plenty = (int)fmin(most, fmax(4 * away + 64 + scenario->fleet.rack_nodes * 8.0,
                                            inputs->trace != NULL ? inputs->trace->nodes_seen : 0));
    int too_few = -1;
    int enough = -1;
    for (int tried = 0; too_few < plenty && enough != too_few + 1;
         tried = enough < 0 ? MIN(plenty, 2 * tried + 1) : (too_few + enough) / 2) {
        g_autofree FcScenario *stocked = fc_scenario_with_spares(scenario, tried, error);
        FcSimulated answer;
        if (stocked == NULL || !fc_answer_scenario(stocked, method, inputs, &answer, error)) {
            return false;
        }
        *(answer.availability.value >= target ? &enough : &too_few) = tried;
    }
    *spares = enough;
    return true;
}
