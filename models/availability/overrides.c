#include "models/availability/overrides.h"

#include "base/names.h"
#include "base/units.h"

#include <string.h>

#define SHORTEST_MEAN 1e-6
#define LONGEST_TIME 1e15
enum { MOST_INSTANCES = 10000, MOST_REDUNDANT_EXPERTS = 5000 };

static const char *const NAMES[FC_SET_COUNT + 1] = {
    [FC_SET_MTBF] = "mtbf",
    [FC_SET_NODE_MTBF] = "node-mtbf",
    [FC_SET_DETECTION] = "detection",
    [FC_SET_TIER] = "tier",
    [FC_SET_RESTART] = "restart",
    [FC_SET_CHECKPOINT_COST] = "checkpoint-cost",
    [FC_SET_CHECKPOINT_INTERVAL] = "checkpoint-interval",
    [FC_SET_CHECKPOINT_LAG] = "checkpoint-lag",
    [FC_SET_SPARES] = "spares",
    [FC_SET_REPAIR] = "repair",
    [FC_SET_CREWS] = "crews",
    [FC_SET_INSTANCES] = "instances",
    [FC_SET_NEEDED] = "needed",
    [FC_SET_REDUNDANT_EXPERTS] = "redundant-experts",
    [FC_SET_WEIBULL_SHAPE] = "weibull-shape",
    [FC_SET_BURST] = "burst",
    [FC_SET_REPAIR_SIGMA] = "repair-sigma",
};

bool fc_fault_overrides_add(FcFaultOverrides *overrides, const char *name, const char *text,
                            GError **error) {
    int figure = 0;
    if (!fc_name_parse(name, NAMES, "figure", &figure, error)) {
        return false;
    }
    if (figure != FC_SET_TIER && overrides->texts[figure] != NULL) {
        return fc_fail(error, "--%s is given twice; keep one", NAMES[figure]);
    }
    if (figure == FC_SET_TIER) {
        if (overrides->tier_count == FC_MOST_RECOVERIES) {
            return fc_fail(error, "--tier: a ladder has at most %d; merge some",
                           FC_MOST_RECOVERIES);
        }
        overrides->tiers[overrides->tier_count++] = text;
    }
    overrides->texts[figure] = text;
    return true;
}

static bool blame(FcFaultFigure figure, GError **error) {
    g_prefix_error(error, "--%s: ", NAMES[figure]);
    return false;
}

static bool read_int(const FcFaultOverrides *overrides, FcFaultFigure figure, int least, int most,
                     int *value, GError **error) {
    return !fc_overridden(overrides, figure) ||
           fc_parse_int(overrides->texts[figure], least, most, value, error) ||
           blame(figure, error);
}

static bool read_within(const FcFaultOverrides *overrides, FcFaultFigure figure,
                        FcQuantity quantity, double least, double most, double *value,
                        GError **error) {
    const char *unit = quantity == FC_DURATION ? "s" : "";
    return !fc_overridden(overrides, figure) ||
           ((fc_parse_quantity(overrides->texts[figure], quantity, value, error) ||
             blame(figure, error)) &&
            ((*value >= least && *value <= most) ||
             fc_fail(error, "--%s: '%s' is not possible; give %g%s to %g%s", NAMES[figure],
                     overrides->texts[figure], least, unit, most, unit)));
}

static bool read_time(const FcFaultOverrides *overrides, FcFaultFigure figure, double least,
                      double *seconds, GError **error) {
    return read_within(overrides, figure, FC_DURATION, least, LONGEST_TIME, seconds, error);
}

static bool read_rate(const FcFaultOverrides *overrides, const FcFleet *fleet, FcFaultModel *model,
                      GError **error) {
    const bool of_node = fc_overridden(overrides, FC_SET_NODE_MTBF);
    if (model->class_count == 0) {
        model->classes[model->class_count++] =
            (FcFaultClass){"fault", FC_PER_JOB, 1, FC_TAKES_NODE, .run_on.speed = NAN};
    }
    if (of_node == fc_overridden(overrides, FC_SET_MTBF)) {
        return !of_node || fc_fail(error, "--mtbf and --node-mtbf say the same thing; drop one");
    }
    if (of_node && isnan(fleet->parts[FC_PER_NODE])) {
        return fc_fail(error, "--node-mtbf needs the number of nodes; add --nodes or -p");
    }
    double mtbf = 0;
    double rate = 0;
    if (!read_time(overrides, of_node ? FC_SET_NODE_MTBF : FC_SET_MTBF, SHORTEST_MEAN, &mtbf,
                   error) ||
        !fc_fleet_fault_rate(fleet, model, &rate, error)) {
        return false;
    }
    for (int class = 0; class < model->class_count; class ++) {
        model->classes[class].mtbf *= rate * mtbf / (of_node ? fleet->nodes : 1);
    }
    model->rate_range = 1;
    return true;
}

static bool parse_tier(const char *text, int number, FcRecovery *tier, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ":", 3);
    *tier = (FcRecovery){.keeps_work = g_strv_length(words) == 3, .replaces = true};
    (void)g_snprintf(tier->name, sizeof tier->name, "tier %d", number);
    if (g_strv_length(words) < 2 || (tier->keeps_work && !fc_name_equal(words[2], "keep"))) {
        return fc_fail(error, "cannot read '%s'; write it like 30s:0.5, or 30s:0.5:keep", text);
    }
    return fc_parse_quantity(words[0], FC_DURATION, &tier->seconds, error) &&
           fc_parse_share(words[1], &tier->success, error) &&
           (tier->seconds <= LONGEST_TIME ||
            fc_fail(error, "'%s' is too long; give at most %gs", words[0], LONGEST_TIME));
}

static bool read_ladders(const FcFaultOverrides *overrides, FcFaultModel *model, GError **error) {
    const int count = overrides->tier_count;
    FcRecovery tiers[FC_MOST_RECOVERIES];
    for (int i = 0; i < count; i++) {
        if (!parse_tier(overrides->tiers[i], i + 1, &tiers[i], error)) {
            return blame(FC_SET_TIER, error);
        }
    }
    for (FcFaultClass *class = model->classes; class < model->classes + model->class_count;
         class ++) {
        if (count > 0) {
            memcpy(class->recoveries, tiers, count * sizeof *tiers);
            class->recovery_count = count;
        }
        if (!read_time(overrides, FC_SET_DETECTION, 0, &class->detection_seconds, error)) {
            return false;
        }
    }
    return read_time(overrides, FC_SET_RESTART, 0, &model->restart_seconds, error);
}

static bool read_checkpoints(const FcFaultOverrides *overrides, FcCheckpoints *checkpoints,
                             GError **error) {
    const char *interval = overrides->texts[FC_SET_CHECKPOINT_INTERVAL];
    const bool best = interval != NULL && fc_name_equal(interval, "best");
    checkpoints->interval = best ? 0 : checkpoints->interval;
    if (!read_time(overrides, FC_SET_CHECKPOINT_COST, 0, &checkpoints->cost, error) ||
        !read_time(overrides, FC_SET_CHECKPOINT_LAG, 0, &checkpoints->lag, error) ||
        (!best && !read_time(overrides, FC_SET_CHECKPOINT_INTERVAL, SHORTEST_MEAN,
                             &checkpoints->interval, error))) {
        return false;
    }
    if (isnan(checkpoints->cost) && best) {
        return fc_fail(
            error, "the best interval depends on what a checkpoint costs; add --checkpoint-cost");
    }
    if (isnan(checkpoints->cost) && (interval != NULL || checkpoints->lag > 0)) {
        checkpoints->cost = 0;
    }
    return checkpoints->interval == 0 ||
           checkpoints->interval + checkpoints->cost >= checkpoints->lag ||
           fc_fail(error,
                   "a checkpoint would begin before the last is written; give an interval of at "
                   "least %gs",
                   checkpoints->lag - checkpoints->cost);
}

static bool read_spares(const FcFaultOverrides *overrides, const FcFleet *fleet, FcSpares *spares,
                        GError **error) {
    const char *count = overrides->texts[FC_SET_SPARES];
    const bool is_share = count != NULL && g_str_has_suffix(count, "%");
    if (is_share && isnan(fleet->parts[FC_PER_NODE])) {
        return fc_fail(error, "--spares %s needs the number of nodes; add --nodes or -p", count);
    }
    if (count != NULL) {
        spares->hot = spares->cold = (FcSpareCount){0};
    }
    return (is_share
                ? fc_parse_share(count, &spares->cold.share, error) || blame(FC_SET_SPARES, error)
                : read_int(overrides, FC_SET_SPARES, 0, FC_MOST_GPUS, &spares->cold.nodes,
                           error)) &&
           read_time(overrides, FC_SET_REPAIR, 0, &spares->repair_seconds, error) &&
           read_int(overrides, FC_SET_CREWS, 1, FC_MOST_GPUS, &spares->crews, error);
}

static bool read_service(const FcFaultOverrides *overrides, FcService *service, GError **error) {
    static const FcFaultFigure OF_JOBS[] = {FC_SET_CHECKPOINT_COST, FC_SET_CHECKPOINT_INTERVAL,
                                            FC_SET_CHECKPOINT_LAG,  FC_SET_SPARES,
                                            FC_SET_CREWS,           FC_SET_BURST};
    const bool needs_all = service->needed == service->instances;
    if (!read_int(overrides, FC_SET_INSTANCES, 1, MOST_INSTANCES, &service->instances, error)) {
        return false;
    }
    if (service->instances == 0) {
        return !(fc_overridden(overrides, FC_SET_NEEDED) ||
                 fc_overridden(overrides, FC_SET_REDUNDANT_EXPERTS)) ||
               fc_fail(error,
                       "--needed and --redundant-experts describe a service; add --instances");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OF_JOBS); i++) {
        if (fc_overridden(overrides, OF_JOBS[i])) {
            return fc_fail(error, "--%s is for training jobs, and this is a service; drop it",
                           NAMES[OF_JOBS[i]]);
        }
    }
    service->needed = needs_all ? service->instances : service->needed;
    return read_int(overrides, FC_SET_NEEDED, 1, service->instances, &service->needed, error) &&
           read_int(overrides, FC_SET_REDUNDANT_EXPERTS, 0, MOST_REDUNDANT_EXPERTS,
                    &service->redundant_experts, error) &&
           (service->needed <= service->instances ||
            fc_fail(error, "the service needs %d instances and has %d; add --needed",
                    service->needed, service->instances));
}

bool fc_override_faults(const FcFaultOverrides *overrides, const FcFleet *fleet,
                        FcFaultModel *model, GError **error) {
    FcRandomness *randomness = &model->randomness;
    return read_service(overrides, &model->service, error) &&
           read_rate(overrides, fleet, model, error) && read_ladders(overrides, model, error) &&
           read_checkpoints(overrides, &model->checkpoints, error) &&
           read_spares(overrides, fleet, &model->spares, error) &&
           read_within(overrides, FC_SET_WEIBULL_SHAPE, FC_NUMBER, 0.2, 5,
                       &randomness->weibull_shape, error) &&
           read_within(overrides, FC_SET_BURST, FC_NUMBER, 1, 100, &randomness->burst, error) &&
           read_within(overrides, FC_SET_REPAIR_SIGMA, FC_NUMBER, 0, 4, &randomness->repair_sigma,
                       error);
}

bool fc_check_repair_figures(const FcFaultOverrides *overrides, const char *also,
                             const FcFaultModel *model, GError **error) {
    const char *name = also != NULL                                    ? also
                       : fc_overridden(overrides, FC_SET_CREWS)        ? NAMES[FC_SET_CREWS]
                       : fc_overridden(overrides, FC_SET_REPAIR_SIGMA) ? NAMES[FC_SET_REPAIR_SIGMA]
                                                                       : NULL;
    return name == NULL || model->spares.repair_seconds > 0 ||
           fc_fail(error, "--%s needs nodes that go to repair; add --repair", name);
}
