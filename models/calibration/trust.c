#include "models/calibration/trust.h"

#include "base/report.h"
#include "models/calibration/interval.h"
#include "models/collectives/in_flight.h"
#include "models/collectives/incast.h"
#include "models/collectives/network.h"
#include "platforms/cubes.h"

#include <math.h>

/* A calibration is poor when one in ten of a band's times is off by this factor,
 * uncorrected or held out. */
#define POOR_FACTOR 2.0

bool fc_call_interval(FcRouteCache *routes, const FcCalibration *calibration,
                      const FcMisses *misses, const FcCall *calls, int count, const FcBasis *basis,
                      FcInterval *interval, GError **error) {
    double factor = NAN;
    if (!fc_predict_interval(routes, calibration, calls, count, basis, &factor, error)) {
        return false;
    }
    const FcInterval usual = fc_default_interval(
        misses, calls->comm, calls->op == FC_OP_BARRIER ? 0 : calls->bytes, basis);
    /* A calibration cannot narrow the doubt about a kind of call that it never saw. */
    *interval = isnan(factor) ? usual
                : basis->other_kind
                    ? (FcInterval){fmin(usual.low, 1 / factor), fmax(usual.high, factor)}
                    : (FcInterval){1 / factor, factor};
    return true;
}

static void judge_sites(const FcCall *call, const FcPrediction *prediction, FcCallTrust *trust,
                        GPtrArray *warnings) {
    const FcCommunicator *comm = call->comm;
    /* Nor does any beat light, or the round trips of its windows. */
    const double light = comm->platform->sites.metres * FC_FIBRE_SECONDS_PER_METRE +
                         prediction->in_flight.waiting_seconds;
    trust->interval.low = fmax(trust->interval.low, fmin(1, light / prediction->seconds));
    const FcOp op = prediction->choice.scheme.op;
    if (call->algo == FC_ALGO_AUTO &&
        fc_algorithm_find(comm->platform->library, FC_ALGO_HIERARCHICAL, op) != NULL) {
        const char *obstacle = fc_algorithm_obstacle(comm, FC_ALGO_HIERARCHICAL, op);
        fc_lines_add(warnings,
                     "the library chooses as if the sites were one; the hierarchical %s that a "
                     "training framework builds %s%s",
                     fc_op_name(op), obstacle != NULL ? "cannot run, as " : "is ",
                     obstacle != NULL ? obstacle : FC_SAY(ALGO) " hierarchical");
    }
    fc_warn_of_in_flight(fc_op_name(call->op), comm, prediction, 1, warnings);
}

static void warn_of_incast(const FcCall *calls, int count, GPtrArray *warnings) {
    g_autofree FcGpuSet *others = g_new0(FcGpuSet, count);
    for (int i = 1; i < count; i++) {
        others[i - 1] = (FcGpuSet){calls[i].comm->gpus, calls[i].comm->ranks};
    }
    (void)fc_warn_of_incast(calls, others, count - 1, warnings);
}

bool fc_call_trust(const FcConcurrentPredictions *run, int index, const FcCalibration *calibration,
                   FcCallTrust *trust, GPtrArray *warnings, GError **error) {
    const FcPrediction *prediction = &run->predictions[index];
    const FcBasis basis = fc_basis_of(calibration, &run->calls[index], prediction, run->count == 1);
    g_autofree FcCall *own_first = g_memdup2(run->calls, (gsize)run->count * sizeof(FcCall));
    own_first[0] = run->calls[index];
    own_first[index] = run->calls[0];
    if (!fc_call_interval(run->routes, calibration, fc_shipped_misses(), own_first, run->count,
                          &basis, &trust->interval, error)) {
        return false;
    }
    trust->kind = basis.kind;
    /* No site beats the wire. */
    const FcBusyLink *busiest = prediction->busiest;
    if (run->count == 1 && prediction->busiest_count > 0) {
        const FcPlatform *platform = run->calls->comm->platform;
        const FcParameters *parameters =
            &(calibration != NULL ? calibration : fc_default_calibration())->parameters;
        const double at_wire_rate = busiest->seconds *
                                    fc_link_capacity(platform, parameters, busiest->link) /
                                    fc_link_bandwidth(platform, busiest->link);
        trust->interval.low =
            fmax(trust->interval.low, fmin(1, at_wire_rate / prediction->seconds));
    }
    if (basis.reason[0] != '\0') {
        fc_lines_add(warnings, "%s: %s", FC_BASIS_NAMES[basis.kind], basis.reason);
    }
    if (run->calls[index].comm->sites > 1) {
        judge_sites(&run->calls[index], prediction, trust, warnings);
    }
    warn_of_incast(own_first, run->count, warnings);
    fc_warn_of_sampling(prediction->sampled, &prediction->choice, warnings);
    if (prediction->rough) {
        fc_lines_add(warnings,
                     "the ranks of %s drift apart on this fabric, which streams follow only "
                     "roughly%s",
                     fc_algo_name(prediction->choice.scheme.algo),
                     prediction->sampled ? "" : "; " FC_SAY(RESOLUTION) " chunk follows each");
    }
    return true;
}

void fc_warn_of_calibration(const FcCalibration *calibration, const char *origin,
                            const FcPlatform *platform, GPtrArray *warnings) {
    g_autofree char *difference = fc_calibration_mismatch(calibration, platform);
    if (difference != NULL) {
        fc_lines_add(warnings, "%s was fitted on other parts (%s), so it may not hold for %s",
                     origin, difference, platform->name);
    }
    double worst = 0;
    for (FcBand band = 0; band < FC_BAND_COUNT; band++) {
        worst = fmax(worst, exp(calibration->model_error[band]));
    }
    if (worst >= POOR_FACTOR) {
        fc_lines_add(warnings,
                     "%s misses some of its own measurements by a factor of %.1f without a "
                     "correction fitted to them, so its intervals are wide",
                     origin, worst);
    }
}

void fc_warn_of_sampling(bool sampled, const FcChoice *choice, GPtrArray *warnings) {
    if (sampled) {
        fc_lines_add(
            warnings,
            "%s has too many messages to follow each, so an even sample stands for them all; "
            "the result is approximate, by several per cent",
            fc_algo_name(choice->scheme.algo));
    }
}

void fc_warn_of_dead_nodes(const FcCommunicator *comm, GPtrArray *warnings) {
    fc_describe_slice(comm->platform, warnings);
    if (comm->placement.skipped_dead_nodes > 0) {
        fc_lines_add(warnings, "the job is placed round %d dead node(s)",
                     comm->placement.skipped_dead_nodes);
    }
}

void fc_warn_of_idle_size(FcOp op, bool size_given, GPtrArray *warnings) {
    if (op == FC_OP_BARRIER && size_given) {
        fc_lines_add(warnings,
                     "a barrier carries no data, so its time does not depend on the size");
    }
}
