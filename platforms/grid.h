#pragma once

#include "base/integers.h"

#include <stdbool.h>
#include <stddef.h>

/* Nodes on axes that wrap round. Direction 2a goes up axis a and 2a + 1 goes down it. Local NIC i
 * serves direction i mod 2d and is cabled to NIC i ^ 1 of that neighbour. *Places* are numbered
 * along x first, and each holds the node of its own number unless `node_at` says otherwise.
 *
 * A twisted grid has short axes of k nodes and long ones of 2k. A cable that wraps round a short
 * axis lands k further along every long one. */

enum { FC_MOST_AXES = 3, FC_SHAPE_ROOM = 40 };

typedef struct {
    int hops[FC_MOST_AXES]; /* negative for down */
} FcWay;

typedef struct {
    int axes;                 /* 0 where the nodes stand in no grid */
    int size[FC_MOST_AXES];   /* 1 beyond `axes` */
    int stride[FC_MOST_AXES]; /* in places */
    int twist;                /* k, or 0 */
    FcWay *ways;              /* of a twisted grid: the route from place 0 to each place */
    int *node_at;             /* by place, or NULL */
    int *place_of;            /* with it, by node of the platform; -1 outside the grid */
} FcGrid;

typedef struct {
    char text[FC_SHAPE_ROOM];
} FcShapeName;

/* A plain grid, which owns nothing. */
FcGrid fc_grid_of(int axes, const int size[FC_MOST_AXES]);

/* Two or three sizes of `least` or more, like 16x8. */
bool fc_grid_parse(const char *text, int least, FcGrid *grid);
FcShapeName fc_grid_name(const FcGrid *grid);
void fc_grid_clear(FcGrid *grid);

/* The k by which its shape can be twisted, or 0. */
int fc_grid_possible_twist(const FcGrid *grid);

/* States the rule, and the shape nearest in size whose k is a multiple of `step`. The caller frees
 * it. */
char *fc_grid_twist_advice(const FcGrid *grid, int step);

/* Its shape must allow it. */
void fc_grid_twist(FcGrid *grid);

/* A shortest route in a twisted grid. Over all pairs, these load every direction alike. */
FcWay fc_grid_twisted_way(const FcGrid *grid, int from, int to);

static inline double fc_grid_volume(const FcGrid *grid) {
    return (double)grid->size[0] * grid->size[1] * grid->size[2];
}

static inline int fc_grid_places(const FcGrid *grid) {
    return grid->size[0] * grid->size[1] * grid->size[2];
}

static inline int fc_grid_node(const FcGrid *grid, int place) {
    return grid->node_at != NULL ? grid->node_at[place] : place;
}

static inline int fc_grid_place(const FcGrid *grid, int node) {
    return grid->place_of != NULL ? grid->place_of[node] : node;
}

static inline int fc_grid_coordinate(const FcGrid *grid, int node, int axis) {
    return fc_remainder(fc_quotient(fc_grid_place(grid, node), grid->stride[axis]),
                        grid->size[axis]);
}

static inline bool fc_grid_axis_is_long(const FcGrid *grid, int axis) {
    return grid->size[axis] == 2 * grid->twist;
}

/* The long axis whose two halves tell the nodes of a ring along a short axis apart. */
static inline int fc_grid_last_long_axis(const FcGrid *grid) {
    return fc_grid_axis_is_long(grid, 2) ? 2 : fc_grid_axis_is_long(grid, 1) ? 1 : 0;
}

/* The place half way round every long axis from this one. */
int fc_grid_across(const FcGrid *grid, int place);

static inline int fc_grid_neighbour(const FcGrid *grid, int node, int direction) {
    const int axis = direction / 2;
    const int last = grid->size[axis] - 1;
    const int step = direction % 2 == 0 ? grid->stride[axis] : -grid->stride[axis];
    const int place = fc_grid_place(grid, node);
    if (fc_grid_coordinate(grid, node, axis) != (direction % 2 == 0 ? last : 0)) {
        return fc_grid_node(grid, place + step);
    }
    return fc_grid_node(grid, grid->size[axis] == grid->twist
                                  ? fc_grid_across(grid, place - last * step)
                                  : place - last * step);
}
