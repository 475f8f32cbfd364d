#include "models/collectives/stream_shape.h"

#include <math.h>

/* These shape a pipeline's fill, and were chosen to match `chunk`, not any measurement. The first
 * chunk meets at most this share of other steps' traffic; half of that when the chunks behind it
 * would fill this share of the pipeline; and this share of it fills before steps contend. */
#define MOST_OVERLAP 0.45
#define HALF_OVERLAP_AT 0.25
#define FILLING_SHARE 0.85
/* Likewise: the chains of a broadcast or reduce bunch up, about this many together. */
#define CHAINS_ABREAST 2.2F

#define NEGLIGIBLE_SPREAD 0.05

typedef struct {
    const FcCosts *costs;
    const FcPattern *pattern;
    const FcEdge *edges;
    const int *edge_kind;
    const FcEdgeKind *kinds;
    int kind_count;
    int steps;
    double share_bytes;
    double *seconds; /* by kind, for whatever is being worked out */
    double *scratch;
    bool out_of_step;     /* with the other rings of its phase */
    double round_seconds; /* as in FcPatternTraffic */
} Stream;

double fc_least_send_seconds(const FcCosts *costs, FcVia via, const FcContention *contention,
                             double bytes) {
    const FcHopCost *hop = &costs->hop[via];
    const double channel = fc_channel_seconds(costs, via, bytes);
    if (hop->port_efficiency == 0 || hop->port_efficiency == 1) {
        return channel;
    }
    const FcLinkClass port = via == FC_VIA_SCALE_UP ? FC_LINK_CLASS_SCALE_UP : FC_LINK_CLASS_FABRIC;
    const double per_byte =
        fmin(hop->port_seconds, contention != NULL ? contention->at_worst[port] : INFINITY);
    return fmax(channel, bytes * costs->wire_bytes * per_byte /
                             (costs->efficiency[port] * hop->port_efficiency));
}

static double least_seconds(const Stream *stream, const FcEdgeKind *kind, double share_bytes) {
    const bool all_pairs = stream->pattern->shape == FC_PATTERN_ALL_PAIRS;
    const double bytes = share_bytes * kind->shares;
    return fmax(fc_window_seconds(stream->costs, kind->hop_path, bytes),
                fc_least_send_seconds(stream->costs, kind->hop_path.via,
                                      all_pairs ? NULL : &kind->contention, bytes));
}

static double send_seconds(const Stream *stream, const FcEdgeKind *kind,
                           const float contention[FC_LINK_CLASS_COUNT], double share_bytes) {
    double slowest = 0;
    for (FcLinkClass link_class = 0; link_class < FC_LINK_CLASS_COUNT; link_class++) {
        slowest = fmax(slowest, contention[link_class] / stream->costs->efficiency[link_class]);
    }
    const double bytes = share_bytes * kind->shares;
    return fmax(least_seconds(stream, kind, share_bytes),
                bytes * stream->costs->wire_bytes * slowest);
}

/* The longest chain of hops, each taking `seconds[kind]`. In a pattern of steps both ends take part
 * in a hop; in a pipeline only the receiver waits for it. */
static double critical_path(const Stream *stream) {
    const bool both_ends = stream->pattern->shape == FC_PATTERN_STEPS;
    const bool sampled = stream->pattern->steps_left_out > 0;
    const int count = stream->pattern->edge_count;
    double *ready = stream->scratch;
    const int *meeting = stream->pattern->meeting_steps;
    double longest = 0;
    double met = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        met = stream->edges[first].step == meeting[0] || stream->edges[first].step == meeting[1]
                  ? longest
                  : met;
        double start = 0;
        for (; end < count && stream->edges[end].step == stream->edges[first].step; end++) {
            const int from = 2 * stream->edges[end].from;
            const int to = 2 * stream->edges[end].to;
            const double own = both_ends ? MAX(ready[from], ready[to]) : MAX(met, ready[from]);
            /* Ranks that a chain reached in steps that are left out are as far on as the one
             * before. */
            start = sampled && own == 0 ? start : own;
            const double arrival = start + stream->seconds[stream->edge_kind[end]];
            ready[to + 1] = MAX(ready[to + 1], arrival);
            ready[from + 1] = both_ends ? MAX(ready[from + 1], arrival) : ready[from + 1];
            longest = MAX(longest, arrival);
        }
        for (int e = first; e < end; e++) {
            ready[2 * stream->edges[e].from] = ready[2 * stream->edges[e].from + 1];
            ready[2 * stream->edges[e].to] = ready[2 * stream->edges[e].to + 1];
        }
    }
    for (int e = 0; e < count; e++) {
        ready[2 * stream->edges[e].from] = ready[2 * stream->edges[e].from + 1] = 0;
        ready[2 * stream->edges[e].to] = ready[2 * stream->edges[e].to + 1] = 0;
    }
    return longest * fc_steps_each(stream->pattern);
}

static void add_latencies(const Stream *stream) {
    for (int k = 0; k < stream->kind_count; k++) {
        stream->seconds[k] += fc_hop_latency(stream->costs, stream->kinds[k].hop_path);
    }
}

/* One chunk's way through the pipeline, meeting more traffic of other steps the more `filled` it
 * is. */
static double first_chunk_seconds(const Stream *stream, double chunk, double filled) {
    for (int k = 0; k < stream->kind_count; k++) {
        FcContention contention = stream->kinds[k].contention;
        for (FcLinkClass link_class = 0; link_class < FC_LINK_CLASS_COUNT; link_class++) {
            if (stream->out_of_step) {
                contention.in_step[link_class] =
                    fminf(contention.in_phase[link_class],
                          CHAINS_ABREAST * contention.in_step[link_class]);
            }
            contention.in_step[link_class] +=
                (float)(filled * MOST_OVERLAP) *
                (contention.in_phase[link_class] - contention.in_step[link_class]);
        }
        stream->seconds[k] = send_seconds(stream, &stream->kinds[k], contention.in_step, chunk);
    }
    add_latencies(stream);
    return critical_path(stream);
}

/* The first chunk finds its way, and the others follow at the pace of the slowest edge. Until the
 * pipeline is full they go faster, as its late steps are still idle. */
static FcStreamShape shape_pipeline(const Stream *stream) {
    const FcCosts *costs = stream->costs;
    int widest = 1;
    for (int k = 0; k < stream->kind_count; k++) {
        widest = MAX(widest, stream->kinds[k].shares);
    }
    const double chunk = fmin(stream->share_bytes, costs->choice.chunk_bytes / widest);
    const double chunks = stream->share_bytes / chunk;
    double channel = 0;
    double least = 0;
    double filling = 0;
    double round_trip = 0;
    double busiest = 0;
    for (int k = 0; k < stream->kind_count; k++) {
        const FcEdgeKind *kind = &stream->kinds[k];
        const double credit = fc_credit_seconds(kind->hop_path);
        const double in_flight = fc_hop_latency(costs, kind->hop_path) +
                                 2 * send_seconds(stream, kind, kind->contention.in_phase, chunk);
        channel =
            fmax(channel, fc_channel_seconds(costs, kind->hop_path.via, chunk * kind->shares));
        least = fmax(least, fmax(least_seconds(stream, kind, chunk),
                                 (in_flight - credit) / costs->choice.window));
        round_trip = credit > 0 ? fmax(round_trip, in_flight + credit) : round_trip;
        /* What crowds a ring is other rings a few steps away, which are there from the start. */
        filling =
            fmax(filling, fmax(least, send_seconds(stream, kind,
                                                   stream->out_of_step ? kind->contention.at_worst
                                                                       : kind->contention.in_step,
                                                   chunk)));
        busiest = fmax(busiest, send_seconds(stream, kind, kind->contention.at_worst, chunk));
    }
    const double period = fmax(least, busiest);
    double total = first_chunk_seconds(stream, chunk, 0);
    if (chunks > 1) {
        const double room = total / period; /* chunks that the pipeline holds */
        const double filled = (chunks - 1) / (chunks - 1 + HALF_OVERLAP_AT * room);
        total = first_chunk_seconds(stream, chunk, filled) + (chunks - 1) * period -
                fmax(0, period - filling) * fmin(chunks - 1, FILLING_SHARE * room);
    }
    /* Between sites the chunks go a window at a time, and each window waits for its credits. */
    const double stalls = floor((ceil(chunks) - 1) / costs->choice.window) *
                          fmax(0, round_trip - costs->choice.window * period);
    return (FcStreamShape){
        .runs = {{stream->share_bytes, chunks * (stalls > 0 ? period : least) + stalls}},
        .drain = fmax(0, total - chunks * period),
        .sharing_penalty = 1,
        .channel_seconds = chunks * channel,
        .transfer_seconds = chunks * busiest};
}

/* A pattern of one step is plain sharing, which the engine does alone. */
static FcStreamShape shape_one_step(const Stream *stream) {
    const FcCosts *costs = stream->costs;
    double least =
        stream->share_bytes * costs->wire_bytes * stream->round_seconds /
        (costs->efficiency[FC_LINK_CLASS_FABRIC] * fc_port_efficiency(costs, FC_VIA_FABRIC));
    FcStreamShape shape = {.sharing_penalty = costs->choice.rounds, .transfer_seconds = least};
    double last_arrival = 0;
    for (int k = 0; k < stream->kind_count; k++) {
        const FcEdgeKind *kind = &stream->kinds[k];
        const double sending =
            send_seconds(stream, kind, kind->contention.at_worst, stream->share_bytes);
        shape.channel_seconds =
            fmax(shape.channel_seconds, fc_channel_seconds(stream->costs, kind->hop_path.via,
                                                           stream->share_bytes * kind->shares));
        least = fmax(least, least_seconds(stream, kind, stream->share_bytes));
        shape.transfer_seconds = fmax(shape.transfer_seconds, sending);
        last_arrival = fmax(last_arrival, sending + fc_hop_latency(stream->costs, kind->hop_path));
        shape.drain = fmax(shape.drain, fc_hop_latency(stream->costs, kind->hop_path));
    }
    if (stream->pattern->shape != FC_PATTERN_ALL_PAIRS) {
        shape.drain = fmax(0, last_arrival - shape.transfer_seconds);
    }
    shape.runs[0] = (FcStreamRun){stream->share_bytes, least};
    return shape;
}

/* The sum over steps of the slowest hop's `seconds` less the quickest's. */
static double spread_within_steps(const Stream *stream) {
    double spread = 0;
    for (int first = 0, end = 0; first < stream->pattern->edge_count; first = end) {
        double quickest = INFINITY;
        double slowest = 0;
        for (; end < stream->pattern->edge_count &&
               stream->edges[end].step == stream->edges[first].step;
             end++) {
            quickest = MIN(quickest, stream->seconds[stream->edge_kind[end]]);
            slowest = MAX(slowest, stream->seconds[stream->edge_kind[end]]);
        }
        spread += slowest - quickest;
    }
    return spread * fc_steps_each(stream->pattern);
}

static FcStreamShape shape_steps(const Stream *stream) {
    FcStreamShape shape = {0};
    for (int k = 0; k < stream->kind_count; k++) {
        stream->seconds[k] = stream->kinds[k].shares;
    }
    shape.sharing_penalty = critical_path(stream);
    for (int k = 0; k < stream->kind_count; k++) {
        stream->seconds[k] = fc_channel_seconds(stream->costs, stream->kinds[k].hop_path.via,
                                                stream->share_bytes * stream->kinds[k].shares);
    }
    shape.channel_seconds = critical_path(stream);
    for (int k = 0; k < stream->kind_count; k++) {
        stream->seconds[k] = send_seconds(stream, &stream->kinds[k],
                                          stream->kinds[k].contention.in_step, stream->share_bytes);
    }
    shape.transfer_seconds = critical_path(stream);
    const double spread = spread_within_steps(stream);
    add_latencies(stream);
    shape.drain = fmax(0, critical_path(stream) - shape.transfer_seconds);
    shape.uneven = spread > NEGLIGIBLE_SPREAD * shape.transfer_seconds;
    shape.drifts = spread > NEGLIGIBLE_SPREAD * (shape.transfer_seconds + shape.drain);
    shape.runs[0] =
        (FcStreamRun){stream->share_bytes * fc_steps_each(stream->pattern), shape.transfer_seconds};
    return shape;
}

/* The most that one to `longest` hops in a row, round the ring, take beyond `step` each. */
static double worst_stretch(const Stream *stream, double step, int longest) {
    const int count = stream->pattern->member_count;
    const int length = count + longest;
    g_autofree double *sum = g_new0(double, length + 1);
    g_autofree int *starts = g_new0(int, length + 1); /* candidates, with rising sums */
    int head = 0;
    int tail = 0;
    double worst = -INFINITY;
    for (int end = 1, edge = 0; end <= length; end++, edge = edge + 1 < count ? edge + 1 : 0) {
        while (tail > head && sum[starts[tail - 1]] >= sum[end - 1]) {
            tail--;
        }
        starts[tail++] = end - 1;
        head += starts[head] < end - longest;
        sum[end] = sum[end - 1] + stream->seconds[stream->edge_kind[edge]] - step;
        worst = MAX(worst, sum[end] - sum[starts[head]]);
    }
    return worst;
}

typedef struct {
    double lap;    /* one chunk's time round the ring */
    double least;  /* for a step, given how much an edge can have in flight */
    bool credited; /* an edge waits for credits from another site */
} RingPace;

static RingPace pace_ring(const Stream *stream) {
    const int count = stream->pattern->member_count;
    g_autofree double *latencies = g_new(double, stream->kind_count);
    for (int k = 0; k < stream->kind_count; k++) {
        latencies[k] = fc_hop_latency(stream->costs, stream->kinds[k].hop_path);
    }
    RingPace pace = {0};
    for (int e = 0; e < stream->pattern->edge_count; e++) {
        const int k = stream->edge_kind[e];
        const double hop = latencies[k] + stream->seconds[k];
        const double next = stream->seconds[stream->edge_kind[e + 1 < count ? e + 1 : 0]];
        const double credit = fc_credit_seconds(stream->kinds[k].hop_path);
        pace.least =
            MAX(pace.least, e < count ? (hop + next + credit) / stream->costs->choice.window : hop);
        pace.credited |= credit > 0;
        pace.lap += e < count ? hop : 0;
    }
    return pace;
}

/* Rings that enter an island at different GPUs reach each GPU at different moments, so a chunk
 * meets the others' only for the share of the time that they keep its link busy. */
static void thin_out_contention(const Stream *stream, double chunk, double chunks_per_second) {
    for (int k = 0; k < stream->kind_count; k++) {
        FcContention contention = stream->kinds[k].contention;
        const float alone = contention.in_step[FC_LINK_CLASS_SCALE_UP];
        const float others = contention.in_phase[FC_LINK_CLASS_SCALE_UP] - alone;
        const double busy = fmin(1, stream->seconds[k] * chunks_per_second);
        contention.in_phase[FC_LINK_CLASS_SCALE_UP] = alone + (float)busy * others;
        stream->seconds[k] = send_seconds(stream, &stream->kinds[k], contention.in_phase, chunk);
    }
}

/* The last chunk has either gone hop after hop, or queued at the slowest edge for most of its
 * steps and then gone the rest of the way. */
static void add_ring_run(const Stream *stream, double step_bytes, double loops, FcStreamRun *run,
                         FcStreamShape *shape) {
    const FcCosts *costs = stream->costs;
    const int count = stream->pattern->member_count;
    const double steps = loops * stream->steps;
    const double chunk = fc_ring_chunk(costs, step_bytes);
    const double chunks = step_bytes / chunk;
    double channel = 0;
    double busiest = 0;
    for (int k = 0; k < stream->kind_count; k++) {
        const FcEdgeKind *kind = &stream->kinds[k];
        channel = fmax(channel, fc_channel_seconds(costs, kind->hop_path.via, chunk));
        busiest = fmax(busiest, send_seconds(stream, kind, kind->contention.at_worst, chunk));
        stream->seconds[k] = send_seconds(stream, kind, kind->contention.in_phase, chunk);
    }
    RingPace pace = pace_ring(stream);
    if (stream->out_of_step) {
        thin_out_contention(stream, chunk,
                            chunks / fmax(chunks * busiest, fmax(pace.least, pace.lap / count)));
        pace = pace_ring(stream);
    }
    const double least = fmax(pace.least, chunks * channel);
    add_latencies(stream);
    const double slowest = fmax(least, chunks * busiest);
    const double step = fmax(slowest, pace.lap / count);
    const double laps = step > slowest ? fmax(0, floor(steps / count) - 1) : 0;
    const double beyond =
        laps * (pace.lap - count * slowest) +
        worst_stretch(stream, slowest, (int)fmin(steps - laps * count, 2.0 * count));
    /* With few steps the ring may end before it has felt its slowest edge at every one. */
    double total = steps * slowest + (chunks - 1) * busiest + beyond;
    if (pace.credited) {
        /* The steps go a window at a time, and those of the last window wait for no credit. */
        const double saved =
            fmod(steps - 1, costs->choice.window) * (slowest - chunks * fmax(channel, busiest));
        const double hop_by_hop = floor((steps - 1) / count) * pace.lap +
                                  worst_stretch(stream, 0, (int)fmod(steps - 1, count) + 1);
        total = fmax(total - saved, fmin(total, hop_by_hop));
    }
    *run = (FcStreamRun){steps * step_bytes, fmin(total, steps * fmax(least, pace.lap / count))};
    shape->drain = fmax(shape->drain, total - steps * step);
    shape->channel_seconds += steps * chunks * channel;
    shape->transfer_seconds += steps * chunks * busiest;
}

static FcStreamShape shape_ring(const Stream *stream) {
    const double full_step =
        stream->costs->choice.chunk_bytes * stream->costs->choice.chunks_per_step;
    const FcLoops loops = fc_split_into_loops(stream->share_bytes, full_step);
    FcStreamShape shape = {.sharing_penalty = 1};
    if (loops.full > 0) {
        add_ring_run(stream, full_step, loops.full, &shape.runs[0], &shape);
    }
    if (loops.rest > 0) {
        add_ring_run(stream, loops.rest, 1, &shape.runs[1], &shape);
    }
    return shape;
}

FcStreamShape fc_stream_shape(const FcTraffic *traffic, int pattern_index, const FcCosts *costs,
                              double *scratch) {
    const FcPattern *described = fc_schedule_pattern(traffic->schedule, pattern_index);
    const GArray *kinds = traffic->patterns[pattern_index].kinds;
    g_autofree double *seconds = g_new0(double, kinds->len);
    Stream stream = {.costs = costs,
                     .pattern = described,
                     .edges = fc_pattern_edges(traffic->schedule, described),
                     .edge_kind = traffic->edge_kind + described->first_edge,
                     .kinds = &g_array_index(kinds, FcEdgeKind, 0),
                     .kind_count = (int)kinds->len,
                     .steps = fc_pattern_steps(traffic->schedule, described),
                     .share_bytes = costs->choice.bytes * fc_pattern_share(described),
                     .seconds = seconds,
                     .out_of_step = traffic->out_of_step,
                     .round_seconds = traffic->patterns[pattern_index].round_seconds};
    stream.scratch = scratch;
    switch (described->shape) {
    case FC_PATTERN_RING:
        return shape_ring(&stream);
    case FC_PATTERN_PIPELINE:
        return shape_pipeline(&stream);
    default:
        return stream.steps == 1 ? shape_one_step(&stream) : shape_steps(&stream);
    }
}
