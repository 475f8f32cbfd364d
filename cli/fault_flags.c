#include "cli/fault_flags.h"

#include "base/names.h"
#include "platforms/platform.h"

#include <string.h>

#define SHORTEST_MEAN 1e-6
#define LONGEST_TIME 1e15
enum { MOST_INSTANCES = 10000, MOST_REDUNDANT_EXPERTS = 5000 };

const FcFlag FC_FLAG_MTBF = {"mtbf", 0, "TIME", "the job's mean time between faults", FC_ONCE};
const FcFlag FC_FLAG_NODE_MTBF = {"node-mtbf", 0, "TIME", "or one node's", FC_ONCE};
const FcFlag FC_FLAG_DETECTION = {"detection", 0, "TIME", "until a fault is noticed", FC_ONCE};
const FcFlag FC_FLAG_TIER = {"tier", 0, "TIME:SUCCESS",
                             "a recovery to try, like 30s:0.5; add :keep if it loses no work",
                             FC_REPEATED};
const FcFlag FC_FLAG_RESTART = {"restart", 0, "TIME", "from a checkpoint, when no tier succeeds",
                                FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_COST = {"checkpoint-cost", 0, "TIME",
                                        "for which a checkpoint stalls the job", FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_INTERVAL = {
    "checkpoint-interval", 0, "TIME", "of work between checkpoints, or best (default)", FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_LAG = {"checkpoint-lag", 0, "TIME",
                                       "for which one is then written in the background", FC_ONCE};
const FcFlag FC_FLAG_SPARES = {"spares", 0, "N",
                               "cold spare nodes, or a share of the job's like 4%", FC_ONCE};
const FcFlag FC_FLAG_REPAIR = {"repair", 0, "TIME", "a node's mean time away", FC_ONCE};
const FcFlag FC_FLAG_CREWS = {"crews", 0, "N", "repairs at a time (default: no limit)", FC_ONCE};
const FcFlag FC_FLAG_INSTANCES = {
    "instances", 0, "N", "model an inference service of N instances, each with these nodes",
    FC_ONCE};
const FcFlag FC_FLAG_NEEDED = {"needed", 0, "K", "of them that must be up (default: all)", FC_ONCE};
const FcFlag FC_FLAG_REDUNDANT_EXPERTS = {
    "redundant-experts", 0, "N", "faults that the first tier can mask until they are repaired",
    FC_ONCE};
const FcFlag FC_FLAG_WEIBULL_SHAPE = {
    "weibull-shape", 0, "K", "Monte Carlo: of the time between faults; below 1 they cluster",
    FC_ONCE};
const FcFlag FC_FLAG_BURST = {"burst", 0, "X", "Monte Carlo: mean nodes that fail together",
                              FC_ONCE};
const FcFlag FC_FLAG_REPAIR_SIGMA = {"repair-sigma", 0, "X", "Monte Carlo: of lognormal repairs",
                                     FC_ONCE};

static bool read_within(const FcArguments *arguments, const FcFlag *flag, FcQuantity quantity,
                        double least, double most, double *value, GError **error) {
    const char *unit = quantity == FC_DURATION ? "s" : "";
    return !fc_flag_given(arguments, flag) ||
           (fc_flag_quantity(arguments, flag, quantity, value, error) &&
            ((*value >= least && *value <= most) ||
             fc_fail(error, "--%s: '%s' is not possible; give %g%s to %g%s", flag->name,
                     fc_flag_text(arguments, flag), least, unit, most, unit)));
}

static bool read_time(const FcArguments *arguments, const FcFlag *flag, double least,
                      double *seconds, GError **error) {
    return read_within(arguments, flag, FC_DURATION, least, LONGEST_TIME, seconds, error);
}

static bool read_rate(const FcArguments *arguments, const FcFleet *fleet, FcFaultModel *model,
                      GError **error) {
    const bool of_node = fc_flag_given(arguments, &FC_FLAG_NODE_MTBF);
    if (model->class_count == 0) {
        model->classes[model->class_count++] =
            (FcFaultClass){"fault", FC_PER_JOB, 1, FC_TAKES_NODE, .run_on.speed = NAN};
    }
    if (of_node == fc_flag_given(arguments, &FC_FLAG_MTBF)) {
        return !of_node || fc_fail(error, "--mtbf and --node-mtbf say the same thing; drop one");
    }
    if (of_node && isnan(fleet->parts[FC_PER_NODE])) {
        return fc_fail(error, "--node-mtbf needs the number of nodes; add --nodes or -p");
    }
    double mtbf = 0;
    double rate = 0;
    if (!read_time(arguments, of_node ? &FC_FLAG_NODE_MTBF : &FC_FLAG_MTBF, SHORTEST_MEAN, &mtbf,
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

static bool read_ladders(const FcArguments *arguments, FcFaultModel *model, GError **error) {
    const char *const *texts = fc_flag_texts(arguments, &FC_FLAG_TIER);
    FcRecovery tiers[FC_MOST_RECOVERIES];
    int count = 0;
    for (; texts[count] != NULL; count++) {
        if (count == FC_MOST_RECOVERIES) {
            return fc_fail(error, "--tier: a ladder has at most %d; merge some",
                           FC_MOST_RECOVERIES);
        }
        if (!parse_tier(texts[count], count + 1, &tiers[count], error)) {
            return fc_flag_blame(&FC_FLAG_TIER, error);
        }
    }
    for (FcFaultClass *class = model->classes; class < model->classes + model->class_count;
         class ++) {
        if (count > 0) {
            memcpy(class->recoveries, tiers, count * sizeof *tiers);
            class->recovery_count = count;
        }
        if (!read_time(arguments, &FC_FLAG_DETECTION, 0, &class->detection_seconds, error)) {
            return false;
        }
    }
    return read_time(arguments, &FC_FLAG_RESTART, 0, &model->restart_seconds, error);
}

static bool read_checkpoints(const FcArguments *arguments, FcCheckpoints *checkpoints,
                             GError **error) {
    const char *interval = fc_flag_text(arguments, &FC_FLAG_CHECKPOINT_INTERVAL);
    const bool best = interval != NULL && fc_name_equal(interval, "best");
    checkpoints->interval = best ? 0 : checkpoints->interval;
    if (!read_time(arguments, &FC_FLAG_CHECKPOINT_COST, 0, &checkpoints->cost, error) ||
        !read_time(arguments, &FC_FLAG_CHECKPOINT_LAG, 0, &checkpoints->lag, error) ||
        (!best && !read_time(arguments, &FC_FLAG_CHECKPOINT_INTERVAL, SHORTEST_MEAN,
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

static bool read_spares(const FcArguments *arguments, const FcFleet *fleet, FcSpares *spares,
                        GError **error) {
    const char *count = fc_flag_text(arguments, &FC_FLAG_SPARES);
    const bool is_share = count != NULL && g_str_has_suffix(count, "%");
    if (is_share && isnan(fleet->parts[FC_PER_NODE])) {
        return fc_fail(error, "--spares %s needs the number of nodes; add --nodes or -p", count);
    }
    if (count != NULL) {
        spares->hot = spares->cold = (FcSpareCount){0};
    }
    return (is_share ? fc_parse_share(count, &spares->cold.share, error) ||
                           fc_flag_blame(&FC_FLAG_SPARES, error)
                     : fc_flag_int(arguments, &FC_FLAG_SPARES, 0, FC_MOST_GPUS, &spares->cold.nodes,
                                   error)) &&
           read_time(arguments, &FC_FLAG_REPAIR, 0, &spares->repair_seconds, error) &&
           fc_flag_int(arguments, &FC_FLAG_CREWS, 1, FC_MOST_GPUS, &spares->crews, error);
}

static bool read_service(const FcArguments *arguments, FcService *service, GError **error) {
    static const FcFlag *const OF_JOBS[] = {&FC_FLAG_CHECKPOINT_COST, &FC_FLAG_CHECKPOINT_INTERVAL,
                                            &FC_FLAG_CHECKPOINT_LAG,  &FC_FLAG_SPARES,
                                            &FC_FLAG_CREWS,           &FC_FLAG_BURST};
    const bool needs_all = service->needed == service->instances;
    if (!fc_flag_int(arguments, &FC_FLAG_INSTANCES, 1, MOST_INSTANCES, &service->instances,
                     error)) {
        return false;
    }
    if (service->instances == 0) {
        return !(fc_flag_given(arguments, &FC_FLAG_NEEDED) ||
                 fc_flag_given(arguments, &FC_FLAG_REDUNDANT_EXPERTS)) ||
               fc_fail(error,
                       "--needed and --redundant-experts describe a service; add --instances");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OF_JOBS); i++) {
        if (fc_flag_given(arguments, OF_JOBS[i])) {
            return fc_fail(error, "--%s is for training jobs, and this is a service; drop it",
                           OF_JOBS[i]->name);
        }
    }
    service->needed = needs_all ? service->instances : service->needed;
    return fc_flag_int(arguments, &FC_FLAG_NEEDED, 1, service->instances, &service->needed,
                       error) &&
           fc_flag_int(arguments, &FC_FLAG_REDUNDANT_EXPERTS, 0, MOST_REDUNDANT_EXPERTS,
                       &service->redundant_experts, error) &&
           (service->needed <= service->instances ||
            fc_fail(error, "the service needs %d instances and has %d; add --needed",
                    service->needed, service->instances));
}

bool fc_apply_fault_flags(const FcArguments *arguments, const FcFleet *fleet, FcFaultModel *model,
                          GError **error) {
    FcRandomness *randomness = &model->randomness;
    return read_service(arguments, &model->service, error) &&
           read_rate(arguments, fleet, model, error) && read_ladders(arguments, model, error) &&
           read_checkpoints(arguments, &model->checkpoints, error) &&
           read_spares(arguments, fleet, &model->spares, error) &&
           read_within(arguments, &FC_FLAG_WEIBULL_SHAPE, FC_NUMBER, 0.2, 5,
                       &randomness->weibull_shape, error) &&
           read_within(arguments, &FC_FLAG_BURST, FC_NUMBER, 1, 100, &randomness->burst, error) &&
           read_within(arguments, &FC_FLAG_REPAIR_SIGMA, FC_NUMBER, 0, 4, &randomness->repair_sigma,
                       error);
}
