#include "models/training/step_basis.h"

#include "base/report.h"
#include "models/calibration/trust.h"
#include "models/training/roofline.h"
#include "models/training/step_sites.h"

#include <math.h>

/* Traffic that is exposed for less of the step than this cannot move it much. */
#define MATTERS_FROM 0.03
/* The most in the published runs. */
enum { LONGEST_SEQUENCE = 262144, WIDEST_CP = 16, MOST_EXPERTS = 256 };
/* Assumed: what compute that was never measured adds to the logarithm of the interval. */
#define UNMEASURED_ERROR 0.3

typedef struct {
    FcStepTrust *trust;
    GPtrArray *warnings;
} Verdict;

static void weaken(const Verdict *verdict, FcBasisKind kind, const char *reason) {
    verdict->trust->kind = MAX(verdict->trust->kind, kind);
    fc_lines_add(verdict->warnings, "%s: %s", FC_BASIS_NAMES[kind], reason);
}

static const char *unpublished_feature(const FcJob *job) {
    if (job->phase_count > 0) {
        return "no run of a job of phases was measured; its compute is as the job states it";
    }
    if (job->model.experts > MOST_EXPERTS || job->model.imbalance > 1) {
        return "the fitted runs have at most 256 experts, and are taken to load them evenly";
    }
    if (job->parallel.pp > 1 && job->parallel.schedule >= FC_SCHEDULE_ZERO_BUBBLE) {
        return "no fitted run splits its backward passes, as the zero-bubble and DualPipe "
               "schedules do";
    }
    if (job->batch.sequence > LONGEST_SEQUENCE || job->parallel.cp > WIDEST_CP) {
        return "the fitted runs have sequences of up to 262,144, and cp up to 16";
    }
    return job->parallel.zero == 2 ? "no fitted run uses ZeRO-2" : NULL;
}

static int most_fitted_gpus(const char *set) {
    return (int)json_integer_value(json_object_get(fc_default_speeds()->most_gpus, set));
}

/* Gives what unmeasured compute adds to the error. */
static double judge_compute(const FcStep *step, const Verdict *verdict) {
    const FcJob *job = fc_step_job(step);
    const FcPlatform *platform = fc_step_exchanges(step)->site.platform;
    const int gpus = fc_step_layout(step)->gpus;
    const char *set = platform->accelerator.parameter_set;
    const char *feature = unpublished_feature(job);
    if (feature != NULL) {
        weaken(verdict, FC_EXTRAPOLATED, feature);
    }
    if (job->phase_count > 0) {
        return 0;
    }
    const char *software = FC_SOFTWARE_NAMES[fc_software_of(job, &platform->accelerator)];
    g_autofree char *scale =
        g_strdup_printf("the fitted runs on %s have up to %d GPUs", set, most_fitted_gpus(set));
    g_autofree char *assumed =
        g_strdup_printf("no fitted run uses %s, so its speeds are assumed", software);
    const char *unmeasured = most_fitted_gpus(set) == 0 || !platform->catalogued
                                 ? "no training run on this accelerator was fitted"
                             : job->run.precision == FC_FP4
                                 ? "no fitted run uses FP4, so its rate is assumed"
                             : most_fitted_gpus(software) == 0 ? assumed
                                                               : NULL;
    if (unmeasured != NULL) {
        weaken(verdict, FC_UNVALIDATED, unmeasured);
    } else if (gpus > most_fitted_gpus(set)) {
        weaken(verdict, FC_EXTRAPOLATED, scale);
    }
    if (gpus > platform->gpus_per_node * fc_island_start(platform, 1) &&
        !fc_fabric_never_blocks(platform)) {
        weaken(verdict, FC_EXTRAPOLATED,
               "the fitted runs are taken to have had non-blocking fabrics");
    }
    if (job->run.attention == FC_ATTENTION_USUAL &&
        !fc_attention_is_fused(job, &platform->accelerator)) {
        fc_lines_add(
            verdict->warnings,
            "attention is timed as unfused, as in such runs before 2023, and its memory counted as "
            "fused; state it with " FC_SAY(SET) " run.attention=fused or unfused");
    }
    return unmeasured != NULL ? UNMEASURED_ERROR : 0;
}

static void warn_of_idle_attributes(const FcJob *job, GPtrArray *warnings) {
    const FcParallel *parallel = &job->parallel;
    const char *idle =
        job->phase_count > 0                         ? NULL
        : parallel->shard > 0 && parallel->zero == 0 ? "parallel.shard changes nothing without ZeRO"
        : !parallel->reshard && parallel->zero < 3 ? "parallel.reshard changes nothing below ZeRO-3"
        : job->run.recompute_share < 1 && job->run.recompute == FC_RECOMPUTE_NONE
            ? "run.recompute-share changes nothing without run.recompute"
        : job->model.experts == 0 &&
                (parallel->etp > 0 || job->run.dispatcher != FC_DISPATCHER_ALLTOALL)
            ? "parallel.etp and run.dispatcher change nothing without experts"
            : NULL;
    if (idle != NULL) {
        fc_lines_add(warnings, "%s", idle);
    }
}

/* Raises `*error_of_kind` to the logarithm of the call's interval. */
static bool judge_exchange(const FcExchange *exchange, const FcCalibration *calibration,
                           bool matters, const Verdict *verdict, double *error_of_kind,
                           GError **error) {
    const FcCalibration *in_force = calibration != NULL ? calibration : fc_default_calibration();
    const FcCall call = {exchange->example.comm, exchange->what.op,
                         (int64_t)ceil(exchange->what.bytes), FC_ALGO_AUTO, FC_PROTO_AUTO};
    g_autoptr(FcRouteCache) routes = fc_route_cache_new(call.comm->platform);
    FcPrediction prediction;
    if (!fc_predict(routes, &in_force->parameters, &(FcRunOptions){.isolated = true}, &call, 1,
                    &prediction, error)) {
        return false;
    }
    fc_warn_of_sampling(prediction.sampled, &prediction.choice, verdict->warnings);
    const FcBasis basis = fc_basis_of(calibration, &call, &prediction, true);
    if (basis.kind == FC_UNVALIDATED || (basis.kind == FC_EXTRAPOLATED && matters)) {
        weaken(verdict, basis.kind, basis.reason);
    }
    verdict->trust->assumed |= basis.kind == FC_UNVALIDATED && matters;
    FcInterval interval = {1, 1};
    if (matters && !fc_call_interval(routes, calibration, fc_shipped_misses(), &call, 1, &basis,
                                     &interval, error)) {
        return false;
    }
    *error_of_kind = fmax(*error_of_kind, log(interval.high / interval.low) / 2);
    return true;
}

bool fc_step_trust(const FcStep *step, const FcStepTime *time, const FcCalibration *calibration,
                   bool anchored, FcStepTrust *trust, GPtrArray *warnings, GError **error) {
    const FcExchanges *all = fc_step_exchanges(step);
    const Verdict verdict = {trust, warnings};
    *trust = (FcStepTrust){.kind = calibration != NULL || anchored ? FC_CALIBRATED : FC_DEFAULT};
    const FcJob *job = fc_step_job(step);
    const double unmeasured = judge_compute(step, &verdict);
    warn_of_idle_attributes(job, warnings);
    if (!fc_warn_of_sites(step, warnings, error)) {
        return false;
    }
    double errors[FC_TRAFFIC_COUNT] = {0};
    for (int i = 0; i < (int)all->exchanges->len; i++) {
        const FcTrafficKind kind = fc_exchange_at(all, i)->what.kind;
        if (!judge_exchange(fc_exchange_at(all, i), calibration,
                            time->parts[kind] >= MATTERS_FROM * time->seconds, &verdict,
                            &errors[kind], error)) {
            return false;
        }
    }
    double longer = 1;
    for (FcTrafficKind kind = 0; kind < FC_TRAFFIC_COUNT; kind++) {
        longer += time->parts[kind] / time->seconds * expm1(errors[kind]);
    }
    const double *held_out =
        job->phase_count > 0
            ? (const double[2]){0}
            : fc_default_speeds()->errors[fc_job_family(job, &all->site.platform->accelerator)];
    const double own = hypot(held_out[anchored], anchored ? 0 : unmeasured);
    /* An anchored prediction errs by the difference of two layouts' errors on one machine. */
    trust->of_layout = fmin(own, held_out[true] / G_SQRT2);
    trust->of_hardware = sqrt(own * own - trust->of_layout * trust->of_layout);
    trust->of_traffic = log(longer);
    trust->assumed |= unmeasured > 0 && !anchored;
    trust->factor = exp(hypot(own, trust->of_traffic));
    return true;
}
