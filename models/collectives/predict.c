#include "models/collectives/predict.h"

#include "base/units.h"
#include "models/collectives/bottleneck.h"
#include "models/collectives/chunks.h"
#include "models/collectives/in_flight.h"
#include "models/collectives/quickest.h"
#include "models/collectives/tiers.h"

#include <math.h>

/* Beyond this, just finding that a plan is too large for SimGrid takes gigabytes. */
enum { MOST_REFERENCE_RANKS = 1 << 16 };

#define HELD_BACK 1.001

static int most_switches(const FcTraffic *traffic) {
    int most = 0;
    for (guint pattern = 0; pattern < traffic->schedule->patterns->len; pattern++) {
        const GArray *kinds = traffic->patterns[pattern].kinds;
        for (guint k = 0; k < kinds->len; k++) {
            most = MAX(most, g_array_index(kinds, FcEdgeKind, k).hop_path.switches);
        }
    }
    return most;
}

static void name_call(FcTimeline *timeline, const FcCall *call, const FcChoice *choice) {
    g_autofree char *size = fc_format_size(choice->bytes);
    g_autofree char *name = g_strdup_printf("%s, %s, %d ranks, %s", fc_op_name(call->op), size,
                                            call->comm->ranks, fc_algo_name(choice->scheme.algo));
    fc_timeline_begin_group(timeline, name);
}

bool fc_predict_check(const FcParameters *parameters, const FcRunOptions *options,
                      const FcCall *call, GError **error) {
    const int ranks = call->comm->ranks;
    const bool chunks = options->resolution == FC_CHUNK;
    if ((chunks || options->no_fold) && ranks > MOST_REFERENCE_RANKS) {
        return fc_fail(error, "%s takes at most %d ranks, not %d; drop it, or use fewer nodes",
                       chunks ? FC_SAY(RESOLUTION) " chunk" : FC_SAY(NO_FOLD), MOST_REFERENCE_RANKS,
                       ranks);
    }
    if (!chunks || fc_seeks_quickest(call)) {
        return true;
    }
    FcLoweredCall costed;
    if (!fc_cost_call(call, parameters, options->isolated, &costed, error)) {
        return false;
    }
    g_autoptr(FcSchedule) schedule = fc_algorithm_build(call->comm, costed.choice.scheme);
    const double flows =
        fc_chunk_flow_count(schedule, 0, (int)schedule->patterns->len, &costed.costs);
    bool sampled = false;
    for (int pattern = 0; pattern < (int)schedule->patterns->len; pattern++) {
        sampled |= fc_schedule_pattern(schedule, pattern)->steps_left_out > 0;
    }
    const int limit = sampled ? call->comm->limits.messages : FC_MOST_CHUNK_FLOWS;
    return (flows <= limit && !sampled) ||
           fc_fail(
               error,
               "%.0f bytes on %d ranks are %.0f flows at chunk resolution, and the limit is %d; "
               "use fewer nodes, a smaller size, or stream resolution",
               costed.choice.bytes, ranks, flows, limit);
}

/* The longest time for which links, and not its own pace, held back one of a call's flows. */
static double held_back_seconds(const FcPlan *plan, const FcSpan *spans, const FcCallTasks *tasks) {
    double longest = 0;
    for (int index = tasks->first; index < tasks->last; index++) {
        const FcTask *task = fc_plan_task(plan, index);
        const double seconds = spans[index].end - spans[index].start;
        if (task->load_set >= 0 && seconds > HELD_BACK * task->amount / task->max_rate) {
            longest = fmax(longest, seconds);
        }
    }
    return longest;
}

static void find_limits(const FcNetwork *network, const FcPlan *plan, const FcCallTasks *tasks,
                        int count, GArray *tiers, FcPrediction *predictions) {
    g_autofree double *all_bytes = g_new0(double, network->links->len);
    fc_plan_sum_link_bytes(plan, 0, fc_plan_task_count(plan), all_bytes);
    for (int i = 0; i < count; i++) {
        g_autofree double *own_bytes = count > 1 ? g_new0(double, network->links->len) : NULL;
        if (own_bytes != NULL) {
            fc_plan_sum_link_bytes(plan, tasks[i].first, tasks[i].last, own_bytes);
        }
        const FcLinkUse use = {network, plan, all_bytes, own_bytes != NULL ? own_bytes : all_bytes};
        fc_find_bottleneck(&use, tasks[i].channel_seconds, &predictions[i]);
        if (i == 0 && tiers != NULL) {
            fc_load_tiers(&use, predictions->seconds, tiers);
        }
    }
}

static void divide_times(FcPrediction *prediction, int repeats) {
    prediction->seconds /= repeats;
    prediction->transfer_seconds /= repeats;
    for (int i = 0; i < prediction->busiest_count; i++) {
        prediction->busiest[i].seconds /= repeats;
    }
}

bool fc_predict(FcRouteCache *routes, const FcParameters *parameters, const FcRunOptions *options,
                const FcCall *calls, int count, FcPrediction *predictions, GError **error) {
    g_auto(FcNetwork) network = fc_network_new(calls->comm->platform);
    g_autoptr(FcPlan) plan = fc_plan_new();
    g_autofree FcCallTasks *tasks = g_new0(FcCallTasks, count);
    FcRunOptions in_force = *options;
    in_force.isolated |= count > 1;
    const bool whole = count > 1 || options->no_fold || options->resolution == FC_CHUNK ||
                       options->timeline != NULL;
    const FcLinkDetail detail = whole                 ? FC_EVERY_LINK
                                : options->skip_links ? FC_TIGHT_LINKS
                                                      : FC_ALIKE_LINKS_AS_ONE;
    FcLoweredCall lowered = {0};
    for (int i = 0; i < count; i++) {
        FcCall call = calls[i];
        fc_force_quickest(routes, &call, parameters, in_force.isolated);
        if (!fc_predict_check(parameters, &in_force, &call, error) ||
            !fc_lower_call(routes, &call, parameters, in_force.isolated, detail, &lowered, error)) {
            return false;
        }
        if (options->timeline != NULL) {
            name_call(options->timeline, &calls[i], &lowered.choice);
        }
        tasks[i] = fc_add_call(plan, &network, &lowered, options->resolution, options->timeline);
        predictions[i] = (FcPrediction){.choice = lowered.choice,
                                        .transfer_seconds = tasks[i].transfer_seconds,
                                        .switches = most_switches(lowered.traffic),
                                        .in_flight = fc_in_flight(&lowered),
                                        .sampled = lowered.traffic->sampled,
                                        .rough = tasks[i].rough};
    }
    fc_set_capacities(plan, &network, &lowered.costs);
    g_autofree FcSpan *spans = fc_engine_run(plan, !options->no_fold, error);
    if (spans == NULL) {
        return false;
    }
    if (options->timeline != NULL) {
        fc_timeline_record(options->timeline, spans);
    }
    for (int i = 0; i < count; i++) {
        predictions[i].seconds = spans[tasks[i].last].end;
        if (count > 1) {
            predictions[i].transfer_seconds =
                fmax(tasks[i].transfer_seconds, held_back_seconds(plan, spans, &tasks[i]));
        }
    }
    if (!options->skip_links) {
        find_limits(&network, plan, tasks, count, options->tiers, predictions);
    }
    divide_times(predictions, lowered.repeats);
    return true;
}
