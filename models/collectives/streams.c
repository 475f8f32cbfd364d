#include "models/collectives/connection.h"
#include "models/collectives/lowering.h"

#include <math.h>

static void wait_for_ranks(const FcLowering *lowering, const FcLane *lane) {
    const FcEdge *edges = fc_lane_edges(lowering->traffic->schedule, lane);
    fc_plan_after(lowering->plan, lowering->launch);
    if (lowering->phases == NULL) {
        return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int latest = lowering->launch;
    for (int e = 0; e < 2 * lane->edge_count; e++) {
        const int gate =
            fc_lowering_gate(lowering, e % 2 == 0 ? edges[e / 2].from : edges[e / 2].to);
        if (gate != latest && g_hash_table_add(seen, GINT_TO_POINTER(gate))) {
            fc_plan_after(lowering->plan, gate);
        }
        latest = gate;
    }
}

static void name_task(const FcLowering *lowering, int lane_index, int task, const char *name,
                      double bytes) {
    if (lowering->timeline != NULL) {
        const FcLane *lane = fc_schedule_lane(lowering->traffic->schedule, lane_index);
        g_autofree char *track =
            g_strdup_printf("stream %d (phase %d, %d channel%s)", lane_index, lane->phase,
                            lane->copies, lane->copies == 1 ? "" : "s");
        fc_timeline_name_task(lowering->timeline, task, track, name, bytes);
    }
}

void fc_lower_as_stream(const FcLowering *lowering, int lane_index, const FcStreamShape *shape) {
    const FcSchedule *schedule = lowering->traffic->schedule;
    const FcLane *lane = fc_schedule_lane(schedule, lane_index);
    const FcLaneTraffic *traffic = &lowering->traffic->lanes[lane_index];
    const int loads = fc_plan_add_load_set(lowering->plan, traffic->loads, traffic->load_count);
    int last = FC_NO_TASK;
    for (size_t i = 0; i < G_N_ELEMENTS(shape->runs); i++) {
        const FcStreamRun run = shape->runs[i];
        if (run.bytes == 0) {
            continue;
        }
        const double amount = run.bytes * lowering->pacing->wire_bytes / fc_strands(schedule->comm);
        const int flow = fc_plan_add_flow(
            lowering->plan, loads, amount,
            run.least_seconds > 0 ? amount / run.least_seconds : INFINITY, shape->turns);
        if (last == FC_NO_TASK) {
            wait_for_ranks(lowering, lane);
        }
        fc_plan_after(lowering->plan, last);
        name_task(lowering, lane_index, flow, "transfer", run.bytes);
        last = flow;
    }
    const int end = fc_plan_add_wait(lowering->plan, shape->drain);
    fc_plan_after(lowering->plan, last);
    name_task(lowering, lane_index, end, "fill and drain", 0);
    g_array_append_val(lowering->ends, end);

    const FcEdge *edges = fc_lane_edges(schedule, lane);
    for (int e = 0; e < lane->edge_count && lowering->phases != NULL; e++) {
        fc_gates_note(lowering->phases, edges[e].from, end);
        fc_gates_note(lowering->phases, edges[e].to, end);
    }
}
