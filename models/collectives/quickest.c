/* Each candidate has a time that it cannot beat. The one with the least is looked at more closely,
 * until the least is a simulated time. So few candidates are routed, and fewer simulated. */
#include "models/collectives/quickest.h"

#include "base/integers.h"
#include "models/collectives/connection.h"
#include "models/collectives/libraries/nccl_tuning.h"
#include "models/collectives/tasks.h"
#include "sim/engine.h"

#include <math.h>
#include <stdlib.h>

/* Beyond this, to route the algorithms that pair far nodes takes minutes. */
enum { MOST_NODES = 4096 };

typedef enum { SCHEDULED, ROUTED, SIMULATED } Stage;

typedef struct {
    FcCall call;
    Stage stage;
    double seconds; /* at least; INFINITY where it is too large to simulate or has no route */
    int repeats;
    FcPlan *plan; /* once routed */
} Candidate;

static void clear_candidate(gpointer candidate) {
    g_clear_pointer(&((Candidate *)candidate)->plan, fc_plan_free);
}

static double message_seconds(const FcSchedule *schedule, const FcPattern *pattern,
                              const FcEdge *edge, const FcCosts *costs, FcPath *path) {
    const FcPlatform *platform = schedule->comm->platform;
    int subflows = 0;
    if (!fc_connection_path(schedule, pattern, edge, 0, path, &subflows)) {
        return INFINITY;
    }
    double narrowest = INFINITY;
    for (int i = 0; i < path->count; i++) {
        const FcLinkClass link_class = fc_link_class_of(fc_link_kind(platform, path->links[i]));
        narrowest = fmin(narrowest, fc_link_bandwidth(platform, path->links[i]) *
                                        costs->efficiency[link_class]);
    }
    return fc_hop_latency(costs, fc_connection_hop_path(schedule, edge, path)) +
           costs->choice.bytes * fc_pattern_share(pattern) * edge->shares.count / narrowest;
}

/* What rank 0 spends in a pattern, had each of its messages the links to itself. Each step of a
 * ring is counted as the quickest of all hops. */
static double first_rank_seconds(const FcSchedule *schedule, const FcPattern *pattern,
                                 const FcCosts *costs) {
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    g_auto(FcPath) path = {0};
    double total = 0;
    double in_step = 0;
    for (int e = 0; e < pattern->edge_count && pattern->shape != FC_PATTERN_PIPELINE; e++) {
        in_step = e > 0 && edges[e].step == edges[e - 1].step ? in_step : 0;
        if (edges[e].from != 0 && edges[e].to != 0) {
            continue;
        }
        if (pattern->shape == FC_PATTERN_RING) {
            const bool between_nodes = pattern->member_count <= schedule->comm->islands;
            const double far = costs->hop[FC_VIA_FABRIC].latency;
            return fc_pattern_steps(schedule, pattern) *
                   (between_nodes ? far : fmin(far, costs->hop[FC_VIA_SCALE_UP].latency));
        }
        const double seconds = message_seconds(schedule, pattern, &edges[e], costs, &path);
        total += fmax(0, seconds - in_step);
        in_step = fmax(in_step, seconds);
    }
    return total * fc_steps_each(pattern);
}

/* What the stepwise patterns' travel along one axis takes, were it spread over all its cables. */
static double axis_seconds(const FcSchedule *schedule, const FcCosts *costs, int axis) {
    const FcCommunicator *comm = schedule->comm;
    const FcPlatform *platform = comm->platform;
    const FcGrid *torus = &platform->grid;
    g_autofree int *at = g_new0(int, comm->ranks);
    for (int rank = 0; rank < comm->ranks; rank++) {
        at[rank] = fc_grid_coordinate(torus, comm->gpus[rank] / platform->gpus_per_node, axis);
    }
    /* A twisted cable may stand in for k hops along any axis. */
    const int period = torus->twist > 0 ? torus->twist : torus->size[axis];
    double travel = 0; /* in whole messages over one cable */
    for (int index = 0; index < (int)schedule->patterns->len; index++) {
        const FcPattern *pattern = fc_schedule_pattern(schedule, index);
        const FcEdge *edges = fc_pattern_edges(schedule, pattern);
        int64_t shares = 0;
        for (int e = 0; e < pattern->edge_count && pattern->shape == FC_PATTERN_STEPS; e++) {
            const int apart = abs(at[edges[e].from] - at[edges[e].to]) % period;
            shares += (int64_t)MIN(apart, period - apart) * edges[e].shares.count;
        }
        travel += shares > 0 ? (double)shares * pattern->copies * fc_pattern_share(pattern) *
                                   fc_steps_each(pattern)
                             : 0;
    }
    const int cables = 2 * fc_ceil_div(platform->nics_per_node - 2 * axis, 2 * torus->axes);
    return travel * costs->choice.bytes /
           (platform->nic_bandwidth * costs->efficiency[FC_LINK_CLASS_FABRIC] * cables *
            fc_grid_places(torus));
}

static double least_unrouted(const FcCall *call, const FcParameters *parameters, bool isolated) {
    FcLoweredCall costed;
    if (!fc_cost_call(call, parameters, isolated, &costed, NULL)) {
        return INFINITY;
    }
    g_autoptr(FcSchedule) schedule = fc_algorithm_build(call->comm, costed.choice.scheme);
    double total = costed.launch + costed.tail;
    for (int index = 0; index < (int)schedule->patterns->len;) {
        double longest = 0;
        for (const int end = fc_schedule_phase_end(schedule, index); index < end; index++) {
            longest =
                fmax(longest, first_rank_seconds(schedule, fc_schedule_pattern(schedule, index),
                                                 &costed.costs));
        }
        total += longest;
    }
    for (int axis = 0; axis < call->comm->platform->grid.axes; axis++) {
        total = fmax(total, costed.launch + axis_seconds(schedule, &costed.costs, axis));
    }
    return total / costed.repeats;
}

static double least_routed(FcRouteCache *routes, Candidate *candidate,
                           const FcParameters *parameters, bool isolated) {
    FcLoweredCall lowered;
    if (!fc_lower_call(routes, &candidate->call, parameters, isolated, FC_ALIKE_LINKS_AS_ONE,
                       &lowered, NULL)) {
        return INFINITY;
    }
    g_auto(FcNetwork) network = fc_network_new(candidate->call.comm->platform);
    FcPlan *plan = candidate->plan = fc_plan_new();
    fc_add_call(plan, &network, &lowered, FC_STREAM, NULL);
    fc_set_capacities(plan, &network, &lowered.costs);
    candidate->repeats = lowered.repeats;

    double least = fc_plan_least_seconds(plan);
    g_autofree double *bytes = g_new0(double, plan->capacities->len);
    fc_plan_sum_link_bytes(plan, 0, fc_plan_task_count(plan), bytes);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        least = fmax(least, lowered.launch + bytes[link] / fc_plan_capacity(plan, link));
    }
    return least / lowered.repeats;
}

static double simulate(const Candidate *candidate) {
    g_autofree FcSpan *spans = fc_engine_run(candidate->plan, true, NULL);
    return spans == NULL ? INFINITY
                         : spans[fc_plan_task_count(candidate->plan) - 1].end / candidate->repeats;
}

/* Pairwise sends Direct's messages over the same routes, but in turn, so it is never quicker. */
static bool competes(const FcCall *asked, const FcCall *forced) {
    const bool has_protocols = asked->comm->platform->library == FC_NCCL;
    const bool protocol_fits =
        asked->proto != FC_PROTO_AUTO || !has_protocols
            ? forced->proto == asked->proto
            : forced->proto != FC_PROTO_AUTO && fc_nccl_enables(asked->comm, forced->proto);
    return protocol_fits && forced->algo != FC_ALGO_PAIRWISE && fc_call_obstacle(forced) == NULL;
}

static GArray *list_candidates(const FcCall *call) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (FcAlgo algo = 0; algo < FC_ALGO_COUNT; algo++) {
        for (FcProto proto = FC_PROTO_AUTO; proto < FC_PROTO_COUNT; proto++) {
            const Candidate candidate = {.call = {call->comm, call->op, call->bytes, algo, proto}};
            if (competes(call, &candidate.call)) {
                g_array_append_val(candidates, candidate);
            }
        }
    }
    return candidates;
}

bool fc_seeks_quickest(const FcCall *call) {
    if (fc_has_token_kernel(&call->comm->settings.tokens)) {
        return false;
    }
    const FcCommunicator *comm = call->comm;
    return comm->platform->grid.axes > 0 && comm->islands > 1 &&
           comm->placement.node_count <= MOST_NODES && fc_call_is_open(call);
}

void fc_force_quickest(FcRouteCache *routes, FcCall *call, const FcParameters *parameters,
                       bool isolated) {
    g_autoptr(GArray) list = fc_seeks_quickest(call) ? list_candidates(call) : NULL;
    FcChoice usual;
    if (list == NULL || list->len < 2 || !fc_choose(call, &usual, NULL)) {
        return;
    }
    Candidate *candidates = &g_array_index(list, Candidate, 0);
    for (guint i = 0; i < list->len; i++) {
        candidates[i].seconds = least_unrouted(&candidates[i].call, parameters, isolated);
    }
    for (;;) {
        Candidate *best = candidates;
        for (guint i = 1; i < list->len; i++) {
            best = candidates[i].seconds < best->seconds ? &candidates[i] : best;
        }
        if (isinf(best->seconds)) {
            return;
        }
        if (best->stage == SIMULATED) {
            *call = best->call;
            return;
        }
        best->seconds = best->stage == SCHEDULED
                            ? fmax(best->seconds, least_routed(routes, best, parameters, isolated))
                            : simulate(best);
        best->stage++;
        /* What is left might be far slower, so let the usual algorithm say why it cannot run. */
        if (isinf(best->seconds) && best->call.algo == usual.scheme.algo) {
            return;
        }
    }
}
