#include "models/collectives/tasks.h"

#include "models/collectives/pair_chunks.h"

#include <math.h>

/* This many take up to half a second. */
enum { MOST_LISTED_MESSAGES = 16384 };
/* Messages that nodes pass on all meet one another, so SimGrid shares out a step's hops again
 * whenever one kind ends. Kinds times hops of this size take about a second, and four times it
 * five. */
#define MOST_LISTED_FORWARDING 5e7

static void wait_for_ranks(const FcCallBuilder *builder, const FcPattern *pattern) {
    const FcEdge *edges = fc_pattern_edges(builder->call->traffic->schedule, pattern);
    fc_plan_after(builder->plan, builder->launch);
    if (builder->phases == NULL) {
        return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int latest = builder->launch;
    for (int e = 0; e < 2 * pattern->edge_count; e++) {
        const int dependency =
            fc_phase_dependency(builder, e % 2 == 0 ? edges[e / 2].from : edges[e / 2].to);
        if (dependency != latest && g_hash_table_add(seen, GINT_TO_POINTER(dependency))) {
            fc_plan_after(builder->plan, dependency);
        }
        latest = dependency;
    }
}

static void name_task(const FcCallBuilder *builder, int pattern_index, int task, const char *name,
                      double bytes) {
    if (builder->timeline != NULL) {
        const FcPattern *pattern =
            fc_schedule_pattern(builder->call->traffic->schedule, pattern_index);
        g_autofree char *track =
            g_strdup_printf("stream %d (phase %d, %d channel%s)", pattern_index, pattern->phase,
                            pattern->copies, pattern->copies == 1 ? "" : "s");
        fc_timeline_name_task(builder->timeline, task, track, name, bytes);
    }
}

static void add_stream(const FcCallBuilder *builder, int pattern_index) {
    const FcStreamShape *shape = &builder->call->shapes[pattern_index];
    const FcSchedule *schedule = builder->call->traffic->schedule;
    const FcPattern *pattern = fc_schedule_pattern(schedule, pattern_index);
    const FcPatternTraffic *traffic = &builder->call->traffic->patterns[pattern_index];
    const int loads = fc_plan_add_load_set(builder->plan, traffic->loads, traffic->load_count);
    GArray *all_loads = builder->plan->loads;
    for (size_t i = all_loads->len - traffic->load_count; builder->renumbers && i < all_loads->len;
         i++) {
        FcLoad *load = &g_array_index(all_loads, FcLoad, i);
        load->link = fc_network_number(builder->network, fc_platform_link_of(builder->call, *load));
    }
    int last = FC_NO_TASK;
    for (size_t i = 0; i < G_N_ELEMENTS(shape->runs); i++) {
        const FcStreamRun run = shape->runs[i];
        if (run.bytes == 0) {
            continue;
        }
        const int flow = fc_plan_add_task(
            builder->plan, fc_lowered_flow(builder->call, loads, run.bytes, run.least_seconds,
                                           shape->sharing_penalty));
        if (last == FC_NO_TASK) {
            wait_for_ranks(builder, pattern);
        }
        fc_plan_after(builder->plan, last);
        name_task(builder, pattern_index, flow, "transfer", run.bytes);
        last = flow;
    }
    const int end = fc_plan_add_wait(builder->plan, shape->drain);
    fc_plan_after(builder->plan, last);
    name_task(builder, pattern_index, end, "fill and drain", 0);
    g_array_append_val(builder->ends, end);

    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    for (int e = 0; e < pattern->edge_count && builder->phases != NULL; e++) {
        fc_dependencies_note(builder->phases, edges[e].from, end);
        fc_dependencies_note(builder->phases, edges[e].to, end);
    }
}

static int most_forwards_in_a_step(const FcTraffic *traffic, int pattern_index) {
    const FcPattern *pattern = fc_schedule_pattern(traffic->schedule, pattern_index);
    const FcEdge *edges = fc_pattern_edges(traffic->schedule, pattern);
    const GArray *kinds = traffic->patterns[pattern_index].kinds;
    int most = 0;
    for (int e = 0, in_step = 0; e < pattern->edge_count; e++) {
        const int kind = traffic->edge_kind[pattern->first_edge + e];
        in_step = e > 0 && edges[e].step == edges[e - 1].step ? in_step : 0;
        in_step += g_array_index(kinds, FcEdgeKind, kind).hop_path.forwards;
        most = MAX(most, in_step);
    }
    return most;
}

static bool few_enough_to_list(const FcLoweredCall *call, int first, int end) {
    const FcTraffic *traffic = call->traffic;
    if (fc_chunk_flow_count(traffic->schedule, first, end, &call->costs) > MOST_LISTED_MESSAGES) {
        return false;
    }
    double kinds = 0;
    double forwards = 0;
    for (int index = first; index < end; index++) {
        kinds += traffic->patterns[index].kinds->len;
        forwards += most_forwards_in_a_step(traffic, index);
    }
    return kinds * forwards <= MOST_LISTED_FORWARDING;
}

static void add_phase(const FcCallBuilder *builder, FcResolution resolution, int first, int end,
                      FcCallTasks *tasks) {
    const FcLoweredCall *call = builder->call;
    FcStreamShape most = {0};
    for (const FcStreamShape *shape = call->shapes + first; shape < call->shapes + end; shape++) {
        most.channel_seconds = fmax(most.channel_seconds, shape->channel_seconds);
        most.transfer_seconds = fmax(most.transfer_seconds, shape->transfer_seconds);
        most.uneven |= shape->uneven;
        most.drifts |= shape->drifts;
    }
    tasks->channel_seconds += most.channel_seconds;
    tasks->transfer_seconds += most.transfer_seconds;
    /* Ranks that drift apart do not advance together, so their messages are listed while they are
     * few. */
    const bool listed = resolution == FC_CHUNK || (most.uneven && resolution == FC_STREAM &&
                                                   few_enough_to_list(call, first, end));
    tasks->rough |= most.drifts && !listed;
    for (int pattern = first; pattern < end; pattern++) {
        const bool pairs =
            fc_schedule_pattern(call->traffic->schedule, pattern)->shape == FC_PATTERN_ALL_PAIRS;
        (!listed ? add_stream : pairs ? fc_add_pair_chunks : fc_add_chunks)(builder, pattern);
    }
}

FcCallTasks fc_add_call(FcPlan *plan, FcNetwork *network, const FcLoweredCall *call,
                        FcResolution resolution, FcTimeline *timeline) {
    const FcSchedule *schedule = call->traffic->schedule;
    const int patterns = (int)schedule->patterns->len;
    g_autoptr(FcDependencies) phases = fc_schedule_phase_end(schedule, 0) < patterns
                                           ? fc_dependencies_new(fc_schedule_vertices(schedule))
                                           : NULL;
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(int));
    FcCallTasks tasks = {.first = fc_plan_add_wait(plan, call->launch)};
    fc_timeline_name_task(timeline, tasks.first, "call", "launch", 0);
    const FcCallBuilder builder = {plan,   network,  !fc_network_adopt(network, call->links),
                                   call,   timeline, tasks.first,
                                   phases, ends};
    for (int first = 0, end = 0; first < patterns; first = end) {
        if (first > 0) {
            fc_dependencies_commit(phases, plan, false);
        }
        end = fc_schedule_phase_end(schedule, first);
        add_phase(&builder, resolution, first, end, &tasks);
    }
    const int tail = fc_plan_add_wait(plan, call->tail);
    fc_timeline_name_task(timeline, tail, "call", "last channels finish", 0);
    for (guint i = 0; i < ends->len; i++) {
        fc_plan_after(plan, g_array_index(ends, int, i));
    }
    const int host = fc_plan_add_wait(plan, call->floor);
    tasks.last = fc_plan_add_wait(plan, 0);
    fc_plan_after(plan, tail);
    fc_plan_after(plan, host);
    return tasks;
}

void fc_set_capacities(FcPlan *plan, const FcNetwork *network, const FcCosts *costs) {
    g_array_set_size(plan->capacities, network->links->len);
    for (int number = 0; number < (int)plan->capacities->len; number++) {
        const FcUsedLink *link = fc_network_link(network, number);
        g_array_index(plan->capacities, double, number) =
            link->bandwidth * costs->efficiency[link->link_class];
    }
}
