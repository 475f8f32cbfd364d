/* The panel of a collective's rings, trees and steps, as its schedule has them. */
#include "report/drawing/marks.h"

#include <math.h>

enum {
    MOST_PHASES = 6,
    PATTERNS_SHOWN = 2,
    RING_PLACES = 8,
    RUN_RANKS = 8,
    TREE_ROWS = 5,
    TREE_COLUMNS = 16,
    STEPS_SHOWN = 12,
    PEERS_SHOWN = 4
};
#define TREE_GAP 46.0

static int node_of(const FcSchedule *schedule, int rank) {
    return schedule->comm->gpus[rank] / schedule->comm->platform->gpus_per_node;
}

static int local_of(const FcSchedule *schedule, int rank) {
    return schedule->comm->gpus[rank] % schedule->comm->platform->gpus_per_node;
}

static bool spans_nodes(const FcSchedule *schedule, const FcPattern *pattern) {
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    int node = -1;
    for (int i = 0; i < 2 * pattern->edge_count; i++) {
        const int vertex = i % 2 == 0 ? edges[i / 2].from : edges[i / 2].to;
        if (vertex < schedule->comm->ranks) {
            if (node >= 0 && node != node_of(schedule, vertex)) {
                return true;
            }
            node = node_of(schedule, vertex);
        }
    }
    return false;
}

static const char *vertex_name(FcScene *scene, const FcSchedule *schedule, int vertex,
                               bool whole_node) {
    const FcCommunicator *comm = schedule->comm;
    if (vertex >= comm->ranks + comm->islands) {
        const int index = vertex - comm->ranks - comm->islands;
        return fc_scene_format(scene, "SHARP tier %d",
                               g_array_index(schedule->sharp_switches, FcSharpSwitch, index).tier +
                                   1);
    }
    if (vertex >= comm->ranks) {
        return fc_scene_format(
            scene, "island%d",
            fc_island_of_gpu(comm->platform, comm->gpus[comm->island_start[vertex - comm->ranks]]));
    }
    return whole_node ? fc_scene_format(scene, "node%d", node_of(schedule, vertex))
                      : fc_scene_format(scene, "node%d/gpu%d", node_of(schedule, vertex),
                                        local_of(schedule, vertex));
}

static void add_arrow(FcScene *scene, int from, int to, bool head) {
    fc_scene_line(scene, (FcLine){from, to, FC_INK, 1.2, .arrow = head});
}

/* "node3: 0 7 6 5" */
static const char *run_label(FcScene *scene, const FcSchedule *schedule, const int *ranks,
                             int count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        if (i < RUN_RANKS - 1 || i == count - 1) {
            g_string_append_printf(text, " %s%d", i >= RUN_RANKS ? "… " : "",
                                   local_of(schedule, ranks[i]));
        }
    }
    return fc_scene_format(scene, "node%d:%s", node_of(schedule, ranks[0]), text->str);
}

/* The box at `place` in a row for `count` things. Where they are too many, the last but one stands
 * for the rest. */
static void add_to_row(FcScene *scene, int place, int count, const char *label, bool arrow) {
    const int places = MIN(count, RING_PLACES);
    const bool gap = count > places && place == places - 2;
    const int box = fc_scene_box(
        scene, (FcShape){fc_row_x(place, places), scene->bottom + 18, 130, 22,
                         .fill = gap ? NULL : FC_NODE_FILL,
                         .label = gap ? fc_scene_format(scene, "… %d more …", count - places + 1)
                                      : label});
    if (place > 0) {
        add_arrow(scene, box - 1, box, arrow);
    }
}

static void draw_ring(FcScene *scene, const FcSchedule *schedule, const FcPattern *pattern) {
    const int *members = fc_pattern_members(schedule, pattern);
    const bool by_node = spans_nodes(schedule, pattern);
    g_autofree int *starts = g_new0(int, pattern->member_count + 1);
    int runs = 0;
    for (int i = 0; i < pattern->member_count; i++) {
        if (i == 0 || !by_node ||
            node_of(schedule, members[i]) != node_of(schedule, members[i - 1])) {
            starts[runs++] = i;
        }
    }
    starts[runs] = pattern->member_count;
    const int places = MIN(runs, RING_PLACES);
    const double y = scene->bottom + 18;
    const int first = (int)scene->shapes->len;
    for (int place = 0; place < places; place++) {
        const int run = place == places - 1 ? runs - 1 : place;
        const int *ranks = members + starts[run];
        add_to_row(scene, place, runs,
                   by_node ? run_label(scene, schedule, ranks, starts[run + 1] - starts[run])
                           : vertex_name(scene, schedule, *ranks, false),
                   true);
    }
    const int right = fc_scene_point(scene, fc_row_x(places - 1, places), y + 26);
    const int left = fc_scene_point(scene, fc_row_x(0, places), y + 26);
    add_arrow(scene, first + places - 1, right, false);
    add_arrow(scene, right, left, false);
    add_arrow(scene, left, first, true);
    scene->bottom = y + 34;
}

/* A pipeline's vertices, breadth first from its root. Where it spans nodes, a node is one vertex.
 */
typedef struct {
    int *order;
    int *parent; /* by place in `order`, as are the rest */
    int *depth;
    int *size; /* of the subtree */
    int count;
} Tree;

static int stand_in(const FcSchedule *schedule, const int *first_rank, int vertex) {
    return first_rank != NULL && vertex < schedule->comm->ranks
               ? first_rank[node_of(schedule, vertex)]
               : vertex;
}

static void grow_tree(const FcSchedule *schedule, const FcPattern *pattern, const int *first_rank,
                      Tree *tree) {
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    const int vertices = fc_schedule_vertices(schedule);
    /* Each vertex's edge ends, as a linked list whose entries count from 1. */
    g_autofree int *head = g_new0(int, vertices);
    g_autofree int *next = g_new0(int, 2 * pattern->edge_count + 1);
    g_autofree bool *seen = g_new0(bool, vertices);
    int root = -1;
    for (int end = 2 * pattern->edge_count - 1; end >= 0; end--) {
        const FcEdge *edge = &edges[end / 2];
        const int vertex = stand_in(schedule, first_rank, end % 2 == 0 ? edge->from : edge->to);
        next[end + 1] = head[vertex];
        head[vertex] = end + 1;
        root = root < 0 && edge->sums ? edge->to : root;
    }
    tree->order[tree->count++] = stand_in(schedule, first_rank, root >= 0 ? root : edges[0].from);
    seen[tree->order[0]] = true;
    for (int at = 0; at < tree->count; at++) {
        for (int entry = head[tree->order[at]]; entry > 0; entry = next[entry]) {
            const FcEdge *edge = &edges[(entry - 1) / 2];
            const int other =
                stand_in(schedule, first_rank, entry % 2 == 1 ? edge->to : edge->from);
            if (!seen[other]) {
                seen[other] = true;
                tree->parent[tree->count] = at;
                tree->depth[tree->count] = tree->depth[at] + 1;
                tree->order[tree->count++] = other;
            }
        }
    }
    for (int at = tree->count - 1; at >= 0; at--) {
        tree->size[at]++;
        tree->size[tree->parent[at]] += at > 0 ? tree->size[at] : 0;
    }
}

/* A chain goes across the page, as a ring does. */
static void draw_chain(FcScene *scene, const FcSchedule *schedule, const Tree *tree, bool by_node) {
    const int places = MIN(tree->count, RING_PLACES);
    for (int place = 0; place < places; place++) {
        const int vertex = tree->order[place == places - 1 ? tree->count - 1 : place];
        add_to_row(scene, place, tree->count, vertex_name(scene, schedule, vertex, by_node), false);
    }
    scene->bottom += 38;
}

static void draw_levels(FcScene *scene, const FcSchedule *schedule, const Tree *tree,
                        bool by_node) {
    g_autofree int *shape = g_new0(int, tree->count);
    bool last = false;
    for (int first = 0, end = 0; first < tree->count && !last; first = end) {
        while (end < tree->count && tree->depth[end] == tree->depth[first]) {
            end++;
        }
        const int places = MIN(end - first, TREE_COLUMNS);
        /* A row that does not fit is cut short only where all of it has one parent. */
        const bool next_overflows =
            end + TREE_COLUMNS < tree->count && tree->depth[end + TREE_COLUMNS] == tree->depth[end];
        last = tree->depth[first] == TREE_ROWS - 1 || end - first > places ||
               (next_overflows && places > 1);
        for (int place = 0; place < places; place++) {
            const int at = first + place;
            const bool gap = place == places - 1 && end - first > places;
            const char *label = gap ? fc_scene_format(scene, "%d more", end - at)
                                    : vertex_name(scene, schedule, tree->order[at], by_node);
            if (last && !gap && tree->size[at] > 1) {
                label = fc_scene_format(scene, "%s +%d", label, tree->size[at] - 1);
            }
            shape[at] = fc_scene_box(
                scene, (FcShape){fc_row_x(place, places), scene->bottom + 18,
                                 fmin(110, 0.94 * fc_row_pitch(places)), 20,
                                 .fill = tree->order[at] < schedule->comm->ranks ? FC_NODE_FILL
                                                                                 : FC_SWITCH_FILL,
                                 .label = label});
            if (at > 0) {
                add_arrow(scene, shape[tree->parent[at]], shape[at], false);
            }
        }
        scene->bottom += TREE_GAP;
    }
}

static void draw_tree(FcScene *scene, const FcSchedule *schedule, const FcPattern *pattern) {
    const int vertices = fc_schedule_vertices(schedule);
    const bool by_node = spans_nodes(schedule, pattern);
    g_autofree int *first_rank = g_new0(int, schedule->comm->platform->nodes);
    for (int rank = schedule->comm->ranks - 1; rank >= 0; rank--) {
        first_rank[node_of(schedule, rank)] = rank;
    }
    g_autofree int *room = g_new0(int, 4 * vertices);
    Tree tree = {room, room + vertices, room + 2 * vertices, room + 3 * vertices, 0};
    grow_tree(schedule, pattern, by_node ? first_rank : NULL, &tree);
    const int depth = tree.depth[tree.count - 1];
    const bool chain = depth == tree.count - 1;
    fc_scene_note(scene, "A %s of depth %d, root first%s%s.", chain ? "chain" : "tree", depth,
                  by_node ? "; the hops within a node are not drawn" : "",
                  !chain && (depth >= TREE_ROWS || (depth > 1 && tree.count > TREE_COLUMNS))
                      ? "; +N counts what lies below"
                      : "");
    (chain ? draw_chain : draw_levels)(scene, schedule, &tree, by_node);
}

static void describe_steps(FcScene *scene, const FcSchedule *schedule, const FcPattern *pattern) {
    const FcEdge *edges = fc_pattern_edges(schedule, pattern);
    const int steps = fc_pattern_steps(schedule, pattern);
    if (pattern->steps_left_out > 0) {
        fc_scene_note(scene, "%.0f steps. The loads are approximate, from a sample of %d of them.",
                      steps * fc_steps_each(pattern), steps);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    int step = -1;
    int shown = 0;
    int peers = 0;
    for (int e = 0; e < pattern->edge_count && shown <= STEPS_SHOWN; e++) {
        if (edges[e].from != edges[0].from) {
            continue;
        }
        peers = edges[e].step == step ? peers + 1 : 0;
        shown += peers == 0;
        step = edges[e].step;
        if (peers <= PEERS_SHOWN) {
            g_string_append_printf(text, "%s%s",
                                   peers > 0   ? ", "
                                   : shown > 1 ? "; then "
                                               : "",
                                   peers == PEERS_SHOWN || shown > STEPS_SHOWN
                                       ? "…"
                                       : vertex_name(scene, schedule, edges[e].to, false));
        }
    }
    fc_scene_note(scene, "%d messages in %d step%s. %s sends to %s", pattern->edge_count, steps,
                  steps == 1 ? "" : "s", vertex_name(scene, schedule, edges[0].from, false),
                  text->str);
}

static void draw_pattern(FcScene *scene, const FcSchedule *schedule, const FcPattern *pattern) {
    switch (pattern->shape) {
    case FC_PATTERN_RING:
        fc_scene_note(scene, "A ring of %d ranks%s.", pattern->member_count,
                      spans_nodes(schedule, pattern)
                          ? "; each node lists its accelerators in the ring's order"
                          : "");
        draw_ring(scene, schedule, pattern);
        break;
    case FC_PATTERN_PIPELINE:
        draw_tree(scene, schedule, pattern);
        break;
    case FC_PATTERN_STEPS:
        describe_steps(scene, schedule, pattern);
        break;
    default:
        fc_scene_note(
            scene, "Every rank sends to every other%s.",
            pattern->pair_hop == FC_HOP_RELAYED
                ? ", through the accelerator of its own node that is on the receiver's rail"
                : "");
    }
}

void fc_draw_schedule(const FcDrawing *drawing) {
    FcScene *scene = drawing->scene;
    const FcSchedule *schedule = drawing->load->traffic->schedule;
    int phases = 0;
    for (int first = 0; first < (int)schedule->patterns->len; phases++) {
        first = fc_schedule_phase_end(schedule, first);
    }
    for (int phase = 0, first = 0; phase < MIN(phases, MOST_PHASES); phase++) {
        const int count = fc_schedule_phase_end(schedule, first) - first;
        const int shown = MIN(count, phases > 3 ? 1 : PATTERNS_SHOWN);
        fc_scene_heading(
            scene, 16, "%s%s%s", fc_algo_name(drawing->load->choice.scheme.algo),
            phases > 1 ? fc_scene_format(scene, ", phase %d of %d", phase + 1, phases) : "",
            count > shown
                ? fc_scene_format(scene, ": %d of the %d that run side by side", shown, count)
                : "");
        for (int i = 0; i < shown; i++) {
            /* Spread out, so that both of a double binary tree are seen. */
            draw_pattern(scene, schedule, fc_schedule_pattern(schedule, first + i * (count - 1)));
        }
        first += count;
    }
}
