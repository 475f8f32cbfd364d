#include "models/collectives/traffic.h"

#include "base/arrays.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/numbering.h"
#include "models/collectives/all_pairs.h"
#include "models/collectives/connection.h"
#include "models/collectives/symmetry.h"

#include <string.h>

enum { MOST_ROOTED_TORUS_NODES = 4096, MOST_RECORDED_EDGES = 300000 };

/* Fractions of the message on each link. */
typedef struct {
    double *load;
    int *touched;
    int touched_count;
} Sums;

/* One connection of the step in hand, or all copies of an edge where they are alike. */
typedef struct {
    int edge; /* in the schedule */
    FcHopPath hop_path;
    guint end_link; /* in Router.links, where the one before ends is its start */
} Routed;

typedef struct {
    FcHopPath hop_path;
    int subflows;
    guint first_link;
    int links;
} Recorded;

/* A link of a path, as each of the sums knows it. */
typedef struct {
    int in_step;
    int in_phase;
} Numbered;

typedef struct {
    FcNetwork *network;
    FcTraffic *traffic;
    FcPath path;
    FcTally tally;
    Sums phase;
    Sums step;
    GArray *routed;   /* Routed */
    GArray *links;    /* Numbered */
    GArray *recorded; /* Recorded, for each connection; or NULL, where they are routed twice */
    GArray *recorded_links; /* int */
    guint *next_recorded;   /* by pattern */
    guint routed_count;     /* these four count the arrays above */
    guint link_count;
    guint recorded_count;
    guint recorded_link_count;
    int first_nic; /* the link after the GPUs' */
    bool folds;
    bool apart;   /* each pattern's steps are summed alone */
    bool strayed; /* an edge between islands takes links inside one, so they are not alike */
} Router;

static void add_to(Sums *sums, int link, double load) {
    if (sums->load[link] == 0) {
        sums->touched[sums->touched_count++] = link;
    }
    sums->load[link] += load;
}

static void empty(Sums *sums) {
    while (sums->touched_count > 0) {
        sums->load[sums->touched[--sums->touched_count]] = 0;
    }
}

static inline FcLinkTwin twin_of(const Router *router, int link) {
    const bool plain = !router->folds ||
                       (router->traffic->schedule->folded.rails == 1 && link >= router->first_nic);
    return !plain ? fc_link_twin(router->traffic->schedule, link) : (FcLinkTwin){link, 1, 1};
}

static void tally_path(Router *router, int64_t weight) {
    for (int i = 0; i < router->path.count; i++) {
        const FcLinkTwin twin = twin_of(router, router->path.links[i]);
        const int number = fc_network_number(router->network, twin.link);
        g_array_index(router->network->links, FcUsedLink, number).alike = twin.links;
        router->strayed |= router->path.crosses_fabric && twin.link < router->first_nic;
        fc_tally_add(&router->tally, number, weight * twin.weight);
    }
}

static void record_path(Router *router, const FcEdge *edge, int subflows) {
    *FC_ARRAY_SLOT(router->recorded, Recorded, router->recorded_count) =
        (Recorded){fc_connection_hop_path(router->traffic->schedule, edge, &router->path), subflows,
                   router->recorded_link_count, router->path.count};
    router->recorded_count++;
    for (int i = 0; i < router->path.count; i++, router->recorded_link_count++) {
        *FC_ARRAY_SLOT(router->recorded_links, int, router->recorded_link_count) =
            router->path.links[i];
    }
}

static bool load_pattern(Router *router, const FcPattern *pattern, FcPatternTraffic *result,
                         GError **error) {
    const FcSchedule *schedule = router->traffic->schedule;
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    FcTally *tally = &router->tally;
    fc_tally_reset(tally);
    result->sampled = pattern->steps_left_out > 0;
    if (pattern->shape == FC_PATTERN_ALL_PAIRS &&
        !fc_all_pairs_load(router->network, schedule, pattern, tally, result, error)) {
        return false;
    }
    for (int e = 0; e < pattern->edge_count; e++) {
        const int variants = fc_copies_differ(schedule, pattern, &edges[e]) ? pattern->copies : 1;
        for (int copy = 0; copy < variants; copy++) {
            int subflows = 0;
            if (!fc_connection_path(schedule, pattern, &edges[e], copy, &router->path, &subflows)) {
                return fc_connection_fail(schedule, &edges[e], error);
            }
            if (router->recorded != NULL) {
                record_path(router, &edges[e], subflows);
            }
            tally_path(router,
                       (int64_t)subflows * edges[e].shares.count * (pattern->copies / variants));
        }
    }
    result->load_count = tally->count;
    result->loads = g_memdup2(tally->loads, tally->count * sizeof *tally->loads);
    return true;
}

/* A pattern that is summed alone meets none of its twins, so it is summed on its own links. */
static void add_path(Router *router, const int *links, int count, double load) {
    const bool twinned = router->traffic->schedule->folded.rails > 1;
    const bool alone = router->apart && twinned;
    for (int i = 0; i < count; i++) {
        const FcLinkTwin twin = twinned ? twin_of(router, links[i]) : (FcLinkTwin){links[i], 1, 1};
        const int number = fc_network_number(router->network, twin.link);
        const Numbered numbered = {alone ? links[i] : number, number};
        *FC_ARRAY_SLOT(router->links, Numbered, router->link_count) = numbered;
        router->link_count++;
        add_to(&router->step, numbered.in_step, alone ? load : load * twin.weight);
    }
}

/* Of the pattern's next connection. `*links` lasts until the next call. */
static Recorded recall_path(Router *router, const FcPattern *pattern, const FcEdge *edge, int copy,
                            const int **links) {
    const FcSchedule *schedule = router->traffic->schedule;
    Recorded path = {0};
    if (router->recorded != NULL) {
        path = g_array_index(router->recorded, Recorded,
                             router->next_recorded[pattern - fc_schedule_pattern(schedule, 0)]++);
        *links = &g_array_index(router->recorded_links, int, path.first_link);
        return path;
    }
    fc_connection_path(schedule, pattern, edge, copy, &router->path, &path.subflows);
    *links = router->path.links;
    return (Recorded){fc_connection_hop_path(schedule, edge, &router->path), path.subflows, 0,
                      router->path.count};
}

/* Routes the pattern's edges of one step, from `*cursor` on, and adds up their loads. */
static void route_step(Router *router, const FcPattern *pattern, int step, int *cursor) {
    const FcSchedule *schedule = router->traffic->schedule;
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    const double subflow = fc_pattern_share(pattern) / fc_subflows(schedule);
    for (; *cursor < pattern->edge_count && edges[*cursor].step == step; (*cursor)++) {
        const FcEdge *edge = &edges[*cursor];
        const int variants = fc_copies_differ(schedule, pattern, edge) ? pattern->copies : 1;
        for (int copy = 0; copy < variants; copy++) {
            const int *links = NULL;
            const Recorded path = recall_path(router, pattern, edge, copy, &links);
            add_path(router, links, path.links,
                     subflow * path.subflows * edge->shares.count * pattern->copies / variants);
            const Routed routed = {pattern->first_edge + *cursor, path.hop_path,
                                   router->link_count};
            *FC_ARRAY_SLOT(router->routed, Routed, router->routed_count) = routed;
            router->routed_count++;
        }
    }
}

static void add_contention(const Router *router, guint index, double own, int variants,
                           FcContention *contention) {
    const Routed *routed = &g_array_index(router->routed, Routed, index);
    double in_step[FC_LINK_CLASS_COUNT] = {0};
    double in_phase[FC_LINK_CLASS_COUNT] = {0};
    for (guint i = index == 0 ? 0 : routed[-1].end_link; i < routed->end_link; i++) {
        const Numbered number = g_array_index(router->links, Numbered, i);
        const FcUsedLink *link = fc_network_link(router->network, number.in_phase);
        const double slowness = 1 / (link->bandwidth * own);
        in_step[link->link_class] =
            MAX(in_step[link->link_class], router->step.load[number.in_step] * slowness);
        in_phase[link->link_class] =
            MAX(in_phase[link->link_class], router->phase.load[number.in_phase] * slowness);
    }
    for (FcLinkClass link_class = 0; link_class < FC_LINK_CLASS_COUNT; link_class++) {
        contention->in_step[link_class] += (float)(in_step[link_class] / variants);
        contention->in_phase[link_class] += (float)(in_phase[link_class] / variants);
        contention->at_worst[link_class] =
            MAX(contention->at_worst[link_class], (float)in_phase[link_class]);
    }
}

static int number_kind(FcNumbering *numbering, GArray *kinds, const FcEdgeKind *kind) {
    uint64_t words[(sizeof *kind + sizeof(uint64_t) - 1) / sizeof(uint64_t)] = {0};
    memcpy(words, kind, sizeof *kind);
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        hash = fc_hash(hash, words[i]);
    }
    const int number = fc_numbering_add(numbering, hash);
    if (number == (int)kinds->len) {
        g_array_append_vals(kinds, kind, 1);
    }
    return number;
}

/* Classifies the pattern's edges among those routed, from `*next` on. */
static void classify_step(Router *router, int pattern_index, FcNumbering *numbering, guint *next) {
    const FcSchedule *schedule = router->traffic->schedule;
    const FcPattern *pattern = fc_schedule_pattern(schedule, pattern_index);
    const double share = fc_pattern_share(pattern);
    while (*next < router->routed_count) {
        const Routed *routed = &g_array_index(router->routed, Routed, *next);
        if (routed->edge < pattern->first_edge ||
            routed->edge >= pattern->first_edge + pattern->edge_count) {
            return;
        }
        const FcEdge *edge = &g_array_index(schedule->edges, FcEdge, routed->edge);
        const int variants = fc_copies_differ(schedule, pattern, edge) ? pattern->copies : 1;
        FcEdgeKind kind = {.hop_path = routed->hop_path, .shares = edge->shares.count};
        for (int copy = 0; copy < variants; copy++) {
            add_contention(router, (*next)++, share * kind.shares, variants, &kind.contention);
        }
        router->traffic->edge_kind[routed->edge] =
            number_kind(numbering, router->traffic->patterns[pattern_index].kinds, &kind);
    }
}

static void classify_phase(Router *router, int first, int end) {
    const FcSchedule *schedule = router->traffic->schedule;
    g_autofree int *cursors = g_new0(int, end - first);
    g_autoptr(GPtrArray) numberings =
        g_ptr_array_new_with_free_func((GDestroyNotify)fc_numbering_free);
    int last_step = 0;
    for (int l = first; l < end; l++) {
        const FcPattern *pattern = fc_schedule_pattern(schedule, l);
        const FcPatternTraffic *traffic = &router->traffic->patterns[l];
        const double subflow = fc_pattern_share(pattern) / fc_subflows(schedule);
        for (size_t i = 0; i < traffic->load_count; i++) {
            add_to(&router->phase, traffic->loads[i].link,
                   subflow * (double)traffic->loads[i].weight);
        }
        g_ptr_array_add(numberings, fc_numbering_new());
        last_step =
            MAX(last_step,
                pattern->shape == FC_PATTERN_RING ? 0 : fc_pattern_steps(schedule, pattern) - 1);
    }
    router->apart = fc_schedule_pattern(schedule, first)->shape == FC_PATTERN_RING ||
                    router->traffic->out_of_step;
    const int together = router->apart ? 1 : end - first;
    for (int group = first; group < end; group += together) {
        for (int step = 0; step <= last_step; step++) {
            for (int l = group; l < group + together; l++) {
                route_step(router, fc_schedule_pattern(schedule, l), step, &cursors[l - first]);
            }
            guint next = 0;
            for (int l = group; l < group + together; l++) {
                classify_step(router, l, numberings->pdata[l - first], &next);
            }
            empty(&router->step);
            router->routed_count = router->link_count = 0;
        }
    }
    empty(&router->phase);
}

static void classify_edges(Router *router) {
    const FcSchedule *schedule = router->traffic->schedule;
    g_autofree double *phase_load = g_new0(double, router->network->links->len);
    const bool alone = schedule->folded.rails > 1 && router->traffic->out_of_step;
    const guint step_links =
        alone ? (guint)schedule->comm->platform->link_count : router->network->links->len;
    g_autofree double *step_load = g_new0(double, step_links);
    g_autofree int *phase_touched = g_new(int, router->network->links->len);
    g_autofree int *step_touched = g_new(int, step_links);
    g_autoptr(GArray) routed = g_array_new(FALSE, FALSE, sizeof(Routed));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Numbered));
    router->phase = (Sums){phase_load, phase_touched, 0};
    router->step = (Sums){step_load, step_touched, 0};
    router->routed = routed;
    router->links = links;
    for (int first = 0; first < (int)schedule->patterns->len;) {
        const int end = fc_schedule_phase_end(schedule, first);
        classify_phase(router, first, end);
        first = end;
    }
}

/* HCCL has no broadcast or reduce for a torus. Its steps pair servers that are far apart, over
 * routes that are all unlike, so SimGrid's work grows faster than the square of the job. */
static bool check_torus_size(const FcCommunicator *comm, FcScheme scheme, GError **error) {
    const bool far_apart = comm->platform->grid.axes > 0 && comm->platform->library == FC_HCCL &&
                           (scheme.op == FC_OP_BROADCAST || scheme.op == FC_OP_REDUCE) &&
                           scheme.algo != FC_ALGO_RING;
    return !far_apart || comm->placement.node_count <= MOST_ROOTED_TORUS_NODES ||
           fc_fail(error,
                   "HCCL's %s on a torus is simulated for at most %d nodes, not %d; use fewer",
                   fc_op_name(scheme.op), MOST_ROOTED_TORUS_NODES, comm->placement.node_count);
}

static FcTraffic *route_schedule(FcNetwork *network, const FcCommunicator *comm, FcScheme scheme,
                                 FcAlike alike, bool *strayed, GError **error) {
    g_autoptr(FcTraffic) traffic = g_new0(FcTraffic, 1);
    const FcSchedule *schedule = traffic->schedule = fc_algorithm_build_folded(comm, scheme, alike);
    traffic->patterns = g_new0(FcPatternTraffic, schedule->patterns->len);
    traffic->edge_kind = g_new0(int, schedule->edges->len + 1);
    traffic->out_of_step = comm->platform->library == FC_NCCL && comm->islands > 1 &&
                           (scheme.algo == FC_ALGO_RING ||
                            (scheme.algo == FC_ALGO_HIERARCHICAL && comm->islands > comm->sites));
    Router router = {.network = network,
                     .traffic = traffic,
                     .first_nic = fc_nic_link(comm->platform, 0, FC_OUT),
                     .folds = schedule->folded.rails * schedule->folded.islands > 1};
    g_autoptr(GArray) recorded = g_array_new(FALSE, FALSE, sizeof(Recorded));
    g_autoptr(GArray) recorded_links = g_array_sized_new(FALSE, FALSE, sizeof(int), 1);
    g_autofree guint *next_recorded = g_new0(guint, schedule->patterns->len + 1);
    router.recorded = schedule->edges->len <= MOST_RECORDED_EDGES ? recorded : NULL;
    router.recorded_links = recorded_links;
    router.next_recorded = next_recorded;
    bool routed = true;
    for (int l = 0; l < (int)schedule->patterns->len; l++) {
        next_recorded[l] = router.recorded_count;
        traffic->patterns[l].kinds = g_array_new(FALSE, FALSE, sizeof(FcEdgeKind));
        routed = routed && load_pattern(&router, fc_schedule_pattern(schedule, l),
                                        &traffic->patterns[l], error);
        traffic->sampled |= traffic->patterns[l].sampled;
    }
    *strayed = routed && router.strayed && schedule->folded.islands > 1;
    routed &= !*strayed;
    if (routed) {
        classify_edges(&router);
    }
    fc_path_clear(&router.path);
    fc_tally_clear(&router.tally);
    return routed ? g_steal_pointer(&traffic) : NULL;
}

enum { LEAST_BYTES_PER_RANK = 300 };

FcTraffic *fc_traffic_new(FcNetwork *network, const FcCommunicator *comm, FcScheme scheme,
                          bool fold, GError **error) {
    const FcAlike alike = fold ? fc_alike_in(comm) : FC_NOTHING_ALIKE;
    if (!check_torus_size(comm, scheme, error) ||
        !fc_check_memory("a call", comm->ranks,
                         LEAST_BYTES_PER_RANK / (alike.rails * alike.islands), error)) {
        return NULL;
    }
    bool strayed = false;
    FcTraffic *traffic = route_schedule(network, comm, scheme, alike, &strayed, error);
    if (!strayed) {
        return traffic;
    }
    fc_network_reset(network);
    return route_schedule(network, comm, scheme, FC_NOTHING_ALIKE, &strayed, error);
}

void fc_traffic_free(FcTraffic *traffic) {
    for (guint l = 0; l < traffic->schedule->patterns->len; l++) {
        g_free(traffic->patterns[l].loads);
        g_array_unref(traffic->patterns[l].kinds);
    }
    fc_schedule_free(traffic->schedule);
    g_free(traffic->patterns);
    g_free(traffic->edge_kind);
    g_free(traffic);
}
