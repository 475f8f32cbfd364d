/* The reference resolution: every chunk on every connection is a flow of its own, followed by its
 * latency. It uses nothing of what streams estimate. */
#include "models/collectives/chunks.h"

#include "models/collectives/connection.h"
#include "sim/tally.h"

#include <math.h>

enum { MOST_CHUNKS_PER_STEP = 2 };

typedef struct {
    FcEdge edge;
    FcHopPath hop_path;
    int load_set;
    int next; /* the connection whose sending frees this one's buffer, or -1 */
    int last_flow;
    int last_arrival;
} Connection;

typedef struct {
    const FcCallBuilder *builder;
    const FcCosts *costs;
    const FcSchedule *schedule;
    const FcPattern *pattern;
    int pattern_index;
    int copy;
    Connection *connections;
    int connection_count;
    int *sent;    /* [sequence mod window][chunk of the step][connection]: the flow, plus one */
    int sequence; /* a ring's step or a pipeline's chunk, counted from the start */
    FcDependencies *dependencies[MOST_CHUNKS_PER_STEP];
    GArray *transfers;
} Chunker;

static int widest_edge(const FcSchedule *schedule, const FcPattern *pattern) {
    int widest = 1;
    for (int e = 0; e < pattern->edge_count; e++) {
        widest = MAX(widest, fc_pattern_edges(schedule, pattern)[e].shares.count);
    }
    return widest;
}

/* A share's bytes in one pass through the pattern's steps. */
static double loop_bytes(const FcSchedule *schedule, const FcPattern *pattern,
                         const FcCosts *costs) {
    switch (pattern->shape) {
    case FC_PATTERN_RING:
        return costs->choice.chunk_bytes * costs->choice.chunks_per_step;
    case FC_PATTERN_PIPELINE:
        return costs->choice.chunk_bytes / widest_edge(schedule, pattern);
    default:
        return INFINITY;
    }
}

static double connection_count(const FcPattern *pattern) {
    return pattern->shape == FC_PATTERN_ALL_PAIRS
               ? pattern->member_count * (pattern->member_count - 1.0)
               : pattern->edge_count * fc_steps_each(pattern);
}

double fc_chunk_flow_count(const FcSchedule *schedule, int first, int end, const FcCosts *costs) {
    double flows = 0;
    for (int index = first; index < end; index++) {
        const FcPattern *pattern = fc_schedule_pattern(schedule, index);
        const FcLoops loops = fc_split_into_loops(costs->choice.bytes * fc_pattern_share(pattern),
                                                  loop_bytes(schedule, pattern, costs));
        const int uses = pattern->shape == FC_PATTERN_RING
                             ? fc_pattern_steps(schedule, pattern) * costs->choice.chunks_per_step
                             : 1;
        flows +=
            connection_count(pattern) * pattern->copies * uses * (loops.full + (loops.rest > 0));
    }
    return flows;
}

static void open_connection(const Chunker *chunker, FcTransfer transfer, FcPath *path,
                            FcTally *tally) {
    int subflows = 0;
    fc_connection_path(chunker->schedule, chunker->pattern, &transfer.edge, chunker->copy, path,
                       &subflows);
    fc_tally_reset(tally);
    for (int i = 0; i < path->count; i++) {
        fc_tally_add(tally, fc_network_number(chunker->builder->network, path->links[i]), subflows);
    }
    chunker->connections[transfer.index] =
        (Connection){transfer.edge,
                     fc_connection_hop_path(chunker->schedule, &transfer.edge, path),
                     fc_plan_add_load_set(chunker->builder->plan, tally->loads, tally->count),
                     -1,
                     FC_NO_TASK,
                     FC_NO_TASK};
}

static void open_connections(const Chunker *chunker) {
    const FcPattern *pattern = chunker->pattern;
    g_auto(FcPath) path = {0};
    g_auto(FcTally) tally = {0};
    g_autofree int *sends_next = g_new0(int, fc_schedule_vertices(chunker->schedule));
    for (int step = pattern->shape == FC_PATTERN_RING
                        ? 0
                        : fc_pattern_steps(chunker->schedule, pattern) - 1;
         step >= 0; step--) {
        fc_pattern_list_step(chunker->schedule, pattern, step, chunker->transfers);
        for (guint t = 0; t < chunker->transfers->len; t++) {
            const FcTransfer transfer = g_array_index(chunker->transfers, FcTransfer, t);
            open_connection(chunker, transfer, &path, &tally);
            if (pattern->shape == FC_PATTERN_PIPELINE) {
                chunker->connections[transfer.index].next = sends_next[transfer.edge.to] - 1;
            } else if (pattern->shape == FC_PATTERN_RING &&
                       transfer.index < pattern->member_count) {
                chunker->connections[transfer.index].next =
                    (transfer.index + 1) % pattern->member_count;
            }
        }
        for (guint t = 0; t < chunker->transfers->len; t++) {
            const FcTransfer transfer = g_array_index(chunker->transfers, FcTransfer, t);
            sends_next[transfer.edge.from] = transfer.index + 1;
        }
    }
}

static int *sent_at(const Chunker *chunker, int sequence, int chunk, int connection) {
    const int row = sequence % chunker->costs->choice.window * MOST_CHUNKS_PER_STEP + chunk;
    return &chunker->sent[(size_t)row * chunker->connection_count + connection];
}

static void wait_for_vertex(const Chunker *chunker, int chunk, int vertex) {
    const int dependency = fc_dependencies_get(chunker->dependencies[chunk], vertex);
    fc_plan_after(chunker->builder->plan, dependency != FC_NO_TASK
                                              ? dependency
                                              : fc_phase_dependency(chunker->builder, vertex));
}

/* A receiver frees a slot when it has passed the chunk on, which on a ring is one step later. */
static int room_for(const Chunker *chunker, const Connection *connection, int chunk) {
    const int freed = chunker->sequence - chunker->costs->choice.window +
                      (chunker->pattern->shape == FC_PATTERN_RING);
    if (chunker->sequence < chunker->costs->choice.window) {
        return FC_NO_TASK;
    }
    const int passed_on =
        connection->next >= 0 ? *sent_at(chunker, freed, chunk, connection->next) - 1 : FC_NO_TASK;
    const double credit = fc_credit_seconds(connection->hop_path);
    if (credit == 0) {
        return passed_on;
    }
    /* From another site, word of that has to come back. The end of a pipeline keeps the chunk. */
    const bool kept = connection->next < 0;
    const int room = fc_plan_add_wait(
        chunker->builder->plan,
        credit + (kept ? fc_hop_latency(chunker->costs, connection->hop_path) : 0));
    fc_plan_after(chunker->builder->plan,
                  kept ? *sent_at(chunker, freed, chunk, (int)(connection - chunker->connections)) -
                             1
                       : passed_on);
    return room;
}

void fc_name_chunk(const FcCallBuilder *builder, int pattern, int copy, const FcEdge *edge,
                   int flow, double bytes) {
    if (builder->timeline == NULL) {
        return;
    }
    const int ranks = builder->call->traffic->schedule->comm->ranks;
    g_autofree char *track = g_strdup_printf(
        "%s %d to %s %d (stream %d, channel %d)", edge->from < ranks ? "rank" : "switch",
        edge->from < ranks ? edge->from : edge->from - ranks, edge->to < ranks ? "rank" : "switch",
        edge->to < ranks ? edge->to : edge->to - ranks, pattern, copy);
    fc_timeline_name_task(builder->timeline, flow, track, edge->sums ? "send and sum" : "send",
                          bytes);
}

/* NULL but in a pipeline, whose connections are its edges. */
static const FcContention *contention_of(const Chunker *chunker, FcTransfer transfer) {
    const FcTraffic *traffic = chunker->builder->call->traffic;
    if (chunker->pattern->shape != FC_PATTERN_PIPELINE) {
        return NULL;
    }
    const int kind = traffic->edge_kind[chunker->pattern->first_edge + transfer.index];
    return &g_array_index(traffic->patterns[chunker->pattern_index].kinds, FcEdgeKind, kind)
                .contention;
}

static void send_chunk(const Chunker *chunker, FcTransfer transfer, int chunk, double share_bytes) {
    const FcCallBuilder *builder = chunker->builder;
    const FcPatternShape shape = chunker->pattern->shape;
    Connection *connection = &chunker->connections[transfer.index];
    const double bytes = share_bytes * transfer.edge.shares.count;
    const double least = fmax(fc_window_seconds(chunker->costs, connection->hop_path, bytes),
                              fc_least_send_seconds(chunker->costs, connection->hop_path.via,
                                                    contention_of(chunker, transfer), bytes));
    const int room = room_for(chunker, connection, chunk);
    const int flow =
        fc_plan_add_task(builder->plan, fc_lowered_flow(builder->call, connection->load_set, bytes,
                                                        least, chunker->costs->choice.rounds));
    fc_plan_after(builder->plan, connection->last_flow);
    wait_for_vertex(chunker, chunk, transfer.edge.from);
    fc_plan_after(builder->plan, room);
    if (shape == FC_PATTERN_STEPS) {
        wait_for_vertex(chunker, chunk, transfer.edge.to);
    } else if (shape == FC_PATTERN_RING && connection->next < 0) {
        fc_plan_after(builder->plan, connection->last_arrival);
    }
    connection->last_flow = flow;
    *sent_at(chunker, chunker->sequence, chunk, transfer.index) = flow + 1;
    connection->last_arrival =
        fc_plan_add_wait(builder->plan, fc_hop_latency(chunker->costs, connection->hop_path));
    fc_plan_after(builder->plan, flow);

    /* What a ring hands out of itself holds up nobody in this pattern. */
    if (shape != FC_PATTERN_RING || connection->next >= 0 || transfer.edge.sums) {
        fc_dependencies_note(chunker->dependencies[chunk], transfer.edge.to,
                             connection->last_arrival);
    }
    if (shape == FC_PATTERN_STEPS) {
        fc_dependencies_note(chunker->dependencies[chunk], transfer.edge.from,
                             connection->last_arrival);
    }
    fc_name_chunk(builder, chunker->pattern_index, chunker->copy, &transfer.edge, flow, bytes);
}

static void send_loop(Chunker *chunker, double bytes) {
    const bool ring = chunker->pattern->shape == FC_PATTERN_RING;
    const int steps = fc_pattern_steps(chunker->schedule, chunker->pattern);
    const double first = ring ? fc_ring_chunk(chunker->costs, bytes) : bytes;
    const double sizes[MOST_CHUNKS_PER_STEP] = {first, bytes - first};
    for (int step = 0; step < steps; step++) {
        fc_pattern_list_step(chunker->schedule, chunker->pattern, step, chunker->transfers);
        for (int chunk = 0; chunk < MOST_CHUNKS_PER_STEP && sizes[chunk] > 0; chunk++) {
            for (guint t = 0; t < chunker->transfers->len; t++) {
                send_chunk(chunker, g_array_index(chunker->transfers, FcTransfer, t), chunk,
                           sizes[chunk]);
            }
            fc_dependencies_commit(chunker->dependencies[chunk], chunker->builder->plan, !ring);
        }
        chunker->sequence += ring;
    }
    if (!ring) {
        chunker->sequence++;
        fc_dependencies_drop_all(chunker->dependencies[0]);
    }
}

static void send_copy(Chunker *chunker) {
    const FcCallBuilder *builder = chunker->builder;
    const double full = loop_bytes(chunker->schedule, chunker->pattern, chunker->costs);
    const FcLoops loops = fc_split_into_loops(
        chunker->costs->choice.bytes * fc_pattern_share(chunker->pattern), full);
    chunker->sequence = 0;
    open_connections(chunker);
    for (int loop = 0; loop < loops.full; loop++) {
        send_loop(chunker, full);
    }
    if (loops.rest > 0) {
        send_loop(chunker, loops.rest);
    }
    for (int c = 0; c < chunker->connection_count; c++) {
        const Connection *connection = &chunker->connections[c];
        g_array_append_vals(builder->ends, &connection->last_arrival, 1);
        if (builder->phases != NULL) {
            fc_dependencies_note(builder->phases, connection->edge.from, connection->last_arrival);
            fc_dependencies_note(builder->phases, connection->edge.to, connection->last_arrival);
        }
    }
    for (int chunk = 0; chunk < MOST_CHUNKS_PER_STEP; chunk++) {
        fc_dependencies_drop_all(chunker->dependencies[chunk]);
    }
}

void fc_add_chunks(const FcCallBuilder *builder, int pattern_index) {
    const FcSchedule *schedule = builder->call->traffic->schedule;
    const FcPattern *pattern = fc_schedule_pattern(schedule, pattern_index);
    const FcCosts *costs = &builder->call->costs;
    const int count = pattern->edge_count;
    g_autofree Connection *connections = g_new0(Connection, count);
    g_autofree int *sent = g_new0(int, (size_t)count * costs->choice.window * MOST_CHUNKS_PER_STEP);
    g_autoptr(FcDependencies) first_chunk = fc_dependencies_new(fc_schedule_vertices(schedule));
    g_autoptr(FcDependencies) second_chunk = fc_dependencies_new(fc_schedule_vertices(schedule));
    g_autoptr(GArray) transfers = g_array_new(FALSE, FALSE, sizeof(FcTransfer));
    Chunker chunker = {builder,
                       costs,
                       schedule,
                       pattern,
                       pattern_index,
                       0,
                       connections,
                       count,
                       sent,
                       0,
                       {first_chunk, second_chunk},
                       transfers};
    for (chunker.copy = 0; chunker.copy < pattern->copies; chunker.copy++) {
        send_copy(&chunker);
    }
}
