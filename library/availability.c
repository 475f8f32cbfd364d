#include "base/report.h"
#include "experiments/levers.h"
#include "library/request.h"
#include "library/result.h"
#include "library/turn.h"
#include "models/availability/cautions.h"
#include "models/availability/fault_file.h"
#include "models/availability/subject.h"

#include <string.h>

static bool read_overrides(const char *const *texts, FcFaultOverrides *overrides, GError **error) {
    for (; texts != NULL && *texts != NULL; texts++) {
        const char *equals = strchr(*texts, '=');
        if (equals == NULL) {
            return fc_fail(error, "cannot read '%s'; write it like checkpoint-cost=30s", *texts);
        }
        g_autofree char *name = g_strndup(*texts, (gsize)(equals - *texts));
        if (!fc_fault_overrides_add(overrides, name, equals + 1, error)) {
            return false;
        }
    }
    return true;
}

static FcScenario *read_scenario(const FcPlatform *cluster,
                                 const fabricast_availability_request *request,
                                 FcFaultOverrides *overrides, GArray *sources, FcBasisKind *basis,
                                 GError **error) {
    g_autofree char *text =
        request->model != NULL ? fc_read_model_text(request->model, error) : NULL;
    if ((request->model != NULL && text == NULL) ||
        !fc_check_field("nodes", request->nodes, FC_MOST_GPUS, error) ||
        !read_overrides(request->overrides, overrides, error)) {
        return NULL;
    }
    if (cluster == NULL && text == NULL && !fc_overridden(overrides, FC_SET_MTBF) &&
        !fc_overridden(overrides, FC_SET_NODE_MTBF)) {
        (void)fc_fail(error, "nothing says how often faults come; give a platform, a model, or an "
                             "override like mtbf=8h");
        return NULL;
    }
    FcFaultModel model;
    FcFleet fleet;
    const bool read =
        fc_choose_fault_model(text, request->model, cluster, &model, sources, basis, error) &&
        fc_choose_fleet(cluster, &model, (int)request->nodes, &fleet, error) &&
        fc_override_faults(overrides, &fleet, &model, error) &&
        fc_check_repair_figures(overrides, NULL, &model, error);
    return read ? fc_scenario_new(&model, &fleet, NULL, error) : NULL;
}

static void describe(const FcScenario *scenario, const FcAvailability *solved, double *figures) {
    figures[FABRICAST_AVAILABILITY] = solved->availability;
    figures[FABRICAST_GOODPUT] = solved->goodput;
    figures[FABRICAST_MTBF] = solved->mtbf;
    figures[FABRICAST_MTTR] = solved->mttr;
    figures[FABRICAST_CHECKPOINT_INTERVAL] = solved->interval;
    FcAvailability worse;
    FcAvailability better;
    if (fc_solve_rate_range(scenario, &worse, &better)) {
        figures[FABRICAST_AVAILABILITY_LOW] = worse.availability;
        figures[FABRICAST_AVAILABILITY_HIGH] = better.availability;
        figures[FABRICAST_GOODPUT_LOW] = worse.goodput;
        figures[FABRICAST_GOODPUT_HIGH] = better.goodput;
    }
}

static bool compute(const FcPlatform *cluster, const fabricast_availability_request *request,
                    fabricast_result *result, GError **error) {
    FcFaultOverrides overrides = {0};
    g_autoptr(GArray) sources = fc_figure_sources_new();
    g_autofree FcScenario *scenario =
        read_scenario(cluster, request, &overrides, sources, &result->basis, error);
    FcAvailability solved;
    if (scenario == NULL || !fc_solve_availability(scenario, &solved, error)) {
        return false;
    }
    if (cluster != NULL && cluster->degradations->len > 0) {
        fc_lines_add(result->warnings,
                     "degraded parts change only the speed of a job, and are left out");
    }
    fc_warn_of_scenario(scenario, &(FcFaultOrigin){cluster, &overrides, sources, false}, &solved,
                        result->warnings);
    if (fc_beyond_chain(&scenario->model.randomness)) {
        fc_lines_add(result->warnings,
                     "the chain leaves out the model's bursts and shapes of random times; "
                     "'fabricast availability' follows them by Monte Carlo");
    }
    describe(scenario, &solved, result->figures);
    return true;
}

fabricast_error *fabricast_compute_availability(const fabricast_platform *platform,
                                                const fabricast_availability_request *request,
                                                fabricast_result **result) {
    FC_TAKE_TURN();
    GError *error = NULL;
    fabricast_availability_request asked;
    g_autoptr(fabricast_result) own = fc_result_new(platform);
    if (fc_require(result, &error) &&
        fc_read_request(request, FC_SIZE_UP_TO(fabricast_availability_request, overrides), &asked,
                        sizeof asked, &error) &&
        compute(platform != NULL ? platform->cluster : NULL, &asked, own, &error)) {
        fc_result_deliver(&own, result);
    }
    return fc_public_error(error);
}
