/* Each axis starts out owning its own rings. Where a square of cables has two opposite sides in one
 * owner's hands and two in another's, swapping them leaves every node with two cables of each, and
 * joins two cycles into one. */
#include "models/collectives/algorithms/torus_cycles.h"

typedef struct {
    const FcTorus *torus;
    int nodes;
    int *owner;  /* [node][axis], of the cable that goes up that axis */
    int *joined; /* [owner][node], a union-find forest of its cycles */
} Cycles;

static int *owner_of(const Cycles *cycles, int node, int direction) {
    const int lower =
        direction % 2 == 0 ? node : fc_torus_neighbour(cycles->torus, node, direction);
    return &cycles->owner[lower * FC_MOST_AXES + direction / 2];
}

static int *cycle_of(const Cycles *cycles, int owner, int node) {
    int *joined = cycles->joined + owner * cycles->nodes;
    while (joined[node] != node) {
        node = joined[node] = joined[joined[node]];
    }
    return &joined[node];
}

/* Follows the owner's cycle from `start`. Returns its length, or -1 on reaching `goal`. */
static int walk(const Cycles *cycles, int owner, int start, int goal, int *order) {
    int length = 0;
    int back = -1;
    int node = start;
    do {
        if (order != NULL) {
            order[length] = node;
        }
        length++;
        int direction = 0;
        while (direction == back || *owner_of(cycles, node, direction) != owner) {
            direction++;
        }
        back = direction ^ 1;
        node = fc_torus_neighbour(cycles->torus, node, direction);
    } while (node != start && node != goal);
    return node == goal ? -1 : length;
}

static void swap_sides(int *const sides[4]) {
    const int first = *sides[0];
    *sides[0] = *sides[1] = *sides[2];
    *sides[2] = *sides[3] = first;
}

/* Swaps if that joins cycles of one owner and splits none of the other's. */
static bool try_square(const Cycles *cycles, int node, int a, int b, int joins_wanted) {
    const int along_a = fc_torus_neighbour(cycles->torus, node, 2 * a);
    const int along_b = fc_torus_neighbour(cycles->torus, node, 2 * b);
    const int across = fc_torus_neighbour(cycles->torus, along_a, 2 * b);
    int *const sides[4] = {owner_of(cycles, node, 2 * a), owner_of(cycles, along_b, 2 * a),
                           owner_of(cycles, node, 2 * b), owner_of(cycles, along_a, 2 * b)};
    const int owners[2] = {*sides[0], *sides[2]};
    if (owners[0] == owners[1] || *sides[1] != owners[0] || *sides[3] != owners[1]) {
        return false;
    }
    bool joins[2];
    for (int i = 0; i < 2; i++) {
        joins[i] = cycle_of(cycles, owners[i], node) != cycle_of(cycles, owners[i], across);
    }
    if (joins[0] + joins[1] < joins_wanted) {
        return false;
    }
    swap_sides(sides);
    for (int i = 0; i < 2; i++) {
        if (!joins[i] && walk(cycles, owners[i], node, across, NULL) >= 0) {
            swap_sides(sides);
            return false;
        }
    }
    for (int i = 0; i < 2; i++) {
        *cycle_of(cycles, owners[i], node) = *cycle_of(cycles, owners[i], across);
    }
    return true;
}

static bool try_all_squares(const Cycles *cycles, int joins_wanted) {
    bool swapped = false;
    for (int node = 0; node < cycles->nodes; node++) {
        for (int a = 0; a < cycles->torus->axes; a++) {
            for (int b = a + 1; b < cycles->torus->axes; b++) {
                swapped |= try_square(cycles, node, a, b, joins_wanted);
            }
        }
    }
    return swapped;
}

int *fc_torus_disjoint_cycles(const FcTorus *torus, int nodes) {
    g_autofree int *owner = g_new0(int, nodes *FC_MOST_AXES);
    g_autofree int *joined = g_new0(int, nodes *FC_MOST_AXES);
    const Cycles cycles = {torus, nodes, owner, joined};
    for (int node = 0; node < nodes; node++) {
        for (int axis = 0; axis < torus->axes; axis++) {
            owner[node * FC_MOST_AXES + axis] = axis;
            joined[axis * nodes + node] =
                node - fc_torus_coordinate(torus, node, axis) * torus->stride[axis];
        }
    }
    while (try_all_squares(&cycles, 2) || try_all_squares(&cycles, 1)) {
    }
    g_autofree int *orders = g_new0(int, nodes * torus->axes);
    for (int axis = 0; axis < torus->axes; axis++) {
        if (walk(&cycles, axis, 0, -1, orders + axis * nodes) != nodes) {
            return NULL;
        }
    }
    return g_steal_pointer(&orders);
}
