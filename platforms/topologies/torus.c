/* A grid whose nodes are cabled to their neighbours, and pass each other's traffic on. */
#include "base/names.h"
#include "platforms/cubes.h"
#include "platforms/topology.h"

#include <math.h>
#include <stdlib.h>

/* Assumed. Mirrors move in milliseconds, and the links must then come up again. */
#define USUAL_REWIRE_SECONDS 10.0
#define LONGEST_REWIRE_SECONDS 86400.0

static bool read_shape(const FcXml *xml, const xmlNode *element, const char *attribute,
                       FcGrid *shape, GError **error) {
    g_autofree char *text = fc_xml_text(element, attribute);
    return fc_grid_parse(text, 2, shape) ||
           fc_xml_fail(xml, element, attribute, error,
                       "'%s' is not a torus shape; write two or three sizes of 2 or more, in "
                       "nodes, like 16x8 or 8x8x8",
                       text);
}

static bool read_dims(const FcXml *xml, xmlNode *element, FcPlatform *platform, GError **error) {
    return fc_xml_require(xml, element, "dims", "16x8", error) &&
           read_shape(xml, element, "dims", &platform->grid, error) &&
           (fc_grid_volume(&platform->grid) == platform->nodes ||
            fc_xml_fail(xml, element, "dims", error,
                        "this torus holds %.0f nodes but there are %d; change torus.dims and "
                        "node.count together%s",
                        fc_grid_volume(&platform->grid), platform->nodes,
                        fc_has_cubes(platform) ? ", or give the shape as a job's placement" : ""));
}

static bool load_fixed(const FcXml *xml, xmlNode *element, bool twisted, FcPlatform *platform,
                       GError **error) {
    if (fc_xml_has(element, "rewire")) {
        return fc_xml_fail(xml, element, "rewire", error,
                           "only optical circuits are rewired; add cube=\"4x4x4\", or remove it");
    }
    if (!read_dims(xml, element, platform, error)) {
        return false;
    }
    if (twisted && fc_grid_possible_twist(&platform->grid) == 0) {
        g_autofree char *advice = fc_grid_twist_advice(&platform->grid, 1);
        return fc_xml_fail(xml, element, "twisted", error, "%s", advice);
    }
    if (twisted) {
        fc_grid_twist(&platform->grid);
    }
    return true;
}

static bool read_cubes(const FcXml *xml, xmlNode *element, FcPlatform *platform, GError **error) {
    FcCubes *cubes = &platform->cubes;
    cubes->rewire_seconds = USUAL_REWIRE_SECONDS;
    if (!read_shape(xml, element, "cube", &cubes->shape, error) ||
        !fc_xml_quantity(xml, element, "rewire", FC_DURATION, &cubes->rewire_seconds, error)) {
        return false;
    }
    if (cubes->rewire_seconds > LONGEST_REWIRE_SECONDS) {
        return fc_xml_fail(xml, element, "rewire", error,
                           "no circuit takes so long; give up to 1d, like 10s");
    }
    const double each = fc_grid_volume(&cubes->shape);
    if (fmod(platform->nodes, each) != 0) {
        return fc_xml_fail(xml, element, "cube", error,
                           "%d nodes are not a whole number of cubes of %.0f; the nearest "
                           "node.count is %.0f",
                           platform->nodes, each, fmax(1, round(platform->nodes / each)) * each);
    }
    return platform->island_nodes == 1 ||
           fc_xml_fail(xml, element, "cube", error,
                       "cubes are made of nodes that are each a scale-up domain; remove "
                       "scale-up.nodes");
}

/* The platform's own grid is that of a job on all of it. Smaller jobs may be twisted where that one
 * cannot be. */
static bool load_optical(const FcXml *xml, xmlNode *element, bool twisted, FcPlatform *platform,
                         GError **error) {
    platform->cubes.twisted = twisted;
    if (!read_cubes(xml, element, platform, error)) {
        return false;
    }
    if (!fc_xml_has(element, "dims")) {
        platform->grid = fc_choose_slice_shape(platform, fc_cube_count(platform), twisted);
    } else if (!read_dims(xml, element, platform, error)) {
        return false;
    } else if (!fc_cubes_tile(platform, &platform->grid, error)) {
        return fc_xml_blame(xml, element, "dims", error);
    }
    if (twisted && fc_cubes_can_twist(platform, &platform->grid, NULL)) {
        fc_grid_twist(&platform->grid);
    }
    fc_join_cubes(platform, NULL, &platform->grid);
    platform->switch_ports = 2 * fc_cube_count(platform);
    return true;
}

static bool load(const FcXml *xml, xmlNode *element, FcPlatform *platform, GError **error) {
    bool twisted = false;
    if (!fc_xml_bool(xml, element, "twisted", &twisted, error) ||
        !(fc_xml_has(element, "cube") ? load_optical : load_fixed)(xml, element, twisted, platform,
                                                                   error)) {
        return false;
    }
    const int directions = 2 * platform->grid.axes;
    platform->routing = FC_ROUTING_STATIC;
    platform->fabric = g_new0(bool, platform->nodes);
    return (platform->nics_per_node % 2 == 0 && platform->nics_per_node >= directions) ||
           fc_xml_fail(xml, element, NULL, error,
                       "%d NICs cannot serve %d directions in pairs; give a node an even "
                       "number, at least %d",
                       platform->nics_per_node, directions, directions);
}

static int planes(const FcPlatform *platform, int direction) {
    return (platform->nics_per_node - 1 - direction) / (2 * platform->grid.axes) + 1;
}

static int far_nic(const FcPlatform *platform, int node, int local_nic) {
    const int direction = local_nic % (2 * platform->grid.axes);
    return fc_grid_neighbour(&platform->grid, node, direction) * platform->nics_per_node +
           (local_nic ^ 1);
}

/* The torus's own state: by node, whether any of its links is dead. */
static bool *hurt_nodes(const FcPlatform *platform) {
    return platform->fabric;
}

static void follow_loss(FcPlatform *platform, int link) {
    const int first_nic = fc_nic_link(platform, 0, FC_OUT);
    const int node = link < first_nic ? link / fc_links_per_gpu(platform) / platform->gpus_per_node
                                      : (link - first_nic) / 2 / platform->nics_per_node;
    hurt_nodes(platform)[node] |= !fc_link_alive(platform, link);
}

/* Whether it is alive, and its GPU is an end of the connection or can pass traffic on. */
static inline bool nic_serves(const FcPlatform *platform, const FcConnection *connection, int node,
                              int nic) {
    const int gpus = platform->gpus_per_node;
    const int local = fc_nic_owner(platform, nic);
    const int gpu = node * gpus + local;
    const bool mesh = platform->accelerator.scale_up_kind == FC_SCALE_UP_MESH;
    bool passes = gpus == 1 || gpu == connection->from || gpu == connection->to;
    for (int peer = 0; peer < gpus && !passes; peer++) {
        passes =
            peer != local && fc_link_alive(platform, mesh ? fc_mesh_link(platform, gpu, peer)
                                                          : fc_gpu_link(platform, gpu, FC_GPU_UP));
    }
    return passes && fc_nic_alive(platform, node * platform->nics_per_node + nic);
}

typedef struct {
    int direction;
    int nic; /* of that direction's local NICs, the nearest to the one asked for */
} Heading;

static Heading heading_for(const FcPlatform *platform, const FcConnection *connection,
                           int direction) {
    const int wanted = connection->from_nic;
    const int directions = 2 * platform->grid.axes;
    const int plane = wanted * planes(platform, direction) / platform->nics_per_node;
    return (Heading){direction,
                     wanted % directions == direction ? wanted : plane * directions + direction};
}

/* The heading's NIC, or the next with a live cable to the neighbour; or -1. */
static inline int choose_nic(const FcPlatform *platform, const FcConnection *connection, int node,
                             int neighbour, Heading heading) {
    int nic = heading.nic;
    while ((hurt_nodes(platform)[node] || hurt_nodes(platform)[neighbour]) &&
           !(nic_serves(platform, connection, node, nic) &&
             nic_serves(platform, connection, neighbour, nic ^ 1))) {
        nic += 2 * platform->grid.axes;
        nic = nic < platform->nics_per_node ? nic : heading.direction;
        if (nic == heading.nic) {
            return -1;
        }
    }
    return nic;
}

/* Moves `*gpu`, which holds the data, to the neighbour's GPU that receives it. */
static bool hop(const FcPlatform *platform, const FcConnection *connection, Heading heading,
                int *gpu, FcPath *path) {
    const int node = fc_node_of_gpu(platform, *gpu);
    const int next = fc_grid_neighbour(&platform->grid, node, heading.direction);
    const int nic = choose_nic(platform, connection, node, next, heading);
    if (nic < 0 ||
        !fc_route_scale_up(platform, *gpu,
                           node * platform->gpus_per_node + fc_nic_owner(platform, nic), path)) {
        return false;
    }
    fc_path_add(path, fc_nic_link(platform, node * platform->nics_per_node + nic, FC_OUT));
    fc_path_add(path, fc_nic_link(platform, next * platform->nics_per_node + (nic ^ 1), FC_IN));
    fc_path_cross_racks(platform, node, next, path);
    path->forwards++;
    *gpu = next * platform->gpus_per_node + fc_nic_owner(platform, nic ^ 1);
    return true;
}

static FcWay shortest_way(const FcPlatform *platform, const FcConnection *connection) {
    const FcGrid *torus = &platform->grid;
    const int from = connection->from / platform->gpus_per_node;
    const int to = connection->to / platform->gpus_per_node;
    if (torus->twist > 0) {
        return fc_grid_twisted_way(torus, from, to);
    }
    FcWay way = {{0}};
    for (int axis = 0; axis < torus->axes; axis++) {
        const int size = torus->size[axis];
        const int ahead =
            (fc_grid_coordinate(torus, to, axis) + size - fc_grid_coordinate(torus, from, axis)) %
            size;
        /* Half way round, the NIC asked for says which way, so that both are used. */
        const bool down = 2 * ahead == size ? connection->from_nic % 2 == 1 : 2 * ahead > size;
        way.hops[axis] = down ? ahead - size : ahead;
    }
    return way;
}

static bool walk_in_dimension_order(const FcPlatform *platform, const FcConnection *connection,
                                    int *gpu, FcPath *path) {
    const FcWay way = shortest_way(platform, connection);
    for (int axis = 0; axis < platform->grid.axes; axis++) {
        const Heading heading = heading_for(platform, connection, 2 * axis + (way.hops[axis] < 0));
        for (int hops = abs(way.hops[axis]); hops > 0; hops--) {
            if (!hop(platform, connection, heading, gpu, path)) {
                return false;
            }
        }
    }
    return true;
}

/* A shortest path over live cables, searched outwards from the destination. */
static bool walk_round_dead_parts(const FcPlatform *platform, const FcConnection *connection,
                                  int *gpu, FcPath *path) {
    const int target = connection->to / platform->gpus_per_node;
    const int source = *gpu / platform->gpus_per_node;
    g_autofree int *queue = g_new0(int, platform->nodes);
    g_autofree int *way_plus_one = g_new0(int, platform->nodes);
    Heading headings[2 * FC_MOST_AXES];
    for (int direction = 0; direction < 2 * platform->grid.axes; direction++) {
        headings[direction] = heading_for(platform, connection, direction);
    }
    int queued = 0;
    queue[queued++] = target;
    for (int head = 0; head < queued && way_plus_one[source] == 0; head++) {
        for (int direction = 0; direction < 2 * platform->grid.axes; direction++) {
            const int node = fc_grid_neighbour(&platform->grid, queue[head], direction ^ 1);
            if (node != target && way_plus_one[node] == 0 &&
                choose_nic(platform, connection, node, queue[head], headings[direction]) >= 0) {
                way_plus_one[node] = direction + 1;
                queue[queued++] = node;
            }
        }
    }
    while (*gpu / platform->gpus_per_node != target) {
        const int way = way_plus_one[*gpu / platform->gpus_per_node] - 1;
        if (way < 0 || !hop(platform, connection, headings[way], gpu, path)) {
            return false;
        }
    }
    return true;
}

static bool route(const FcPlatform *platform, const FcConnection *connection, FcPath *path) {
    const FcPath before = *path;
    int gpu = connection->from;
    if (!walk_in_dimension_order(platform, connection, &gpu, path)) {
        gpu = connection->from;
        path->count = before.count;
        path->forwards = before.forwards;
        path->metres = before.metres;
        if (!walk_round_dead_parts(platform, connection, &gpu, path)) {
            return false;
        }
    }
    path->forwards--; /* the last node keeps it */
    return fc_route_scale_up(platform, gpu, connection->to, path);
}

/* Halving an axis cuts its rings in two places. Halving a long one also cuts every twisted cable.
 */
static double bisection_across(const FcPlatform *platform, int axis) {
    const FcGrid *torus = &platform->grid;
    const int size = torus->size[axis];
    g_autofree double *cut = g_new0(double, size);
    double twisted = 0;
    for (int place = 0; place < fc_grid_places(torus); place++) {
        const int node = fc_grid_node(torus, place);
        const int at = fc_grid_coordinate(torus, node, axis);
        for (int nic = 0; nic < platform->nics_per_node; nic += 2) {
            const int far = far_nic(platform, node, nic);
            const int out = fc_nic_link(platform, node * platform->nics_per_node + nic, FC_OUT);
            if (fc_grid_coordinate(torus, far / platform->nics_per_node, axis) != at) {
                *(nic / 2 % torus->axes == axis ? &cut[at] : &twisted) +=
                    fmin(fc_link_bandwidth(platform, out),
                         fc_link_bandwidth(platform, fc_nic_link(platform, far, FC_IN)));
            }
        }
    }
    double narrowest = INFINITY;
    for (int at = 0; at < size; at++) {
        narrowest = fmin(narrowest, cut[at] + cut[(at + size / 2) % size]);
    }
    return narrowest + twisted;
}

static void summarise(const FcPlatform *platform, FcPlatformSummary *summary) {
    const FcGrid *torus = &platform->grid;
    g_autofree char *cubes = NULL;
    if (fc_has_cubes(platform)) {
        const int count = fc_grid_places(torus) / fc_cube_nodes(platform);
        summary->switches = fc_optical_switch_count(platform);
        summary->fibres = 2 * count * summary->switches;
        cubes =
            g_strdup_printf(" of %d %s cube%s on optical circuit switches (a design study)", count,
                            fc_grid_name(&platform->cubes.shape).text, count == 1 ? "" : "s");
    }
    /* A circuit is two fibres, where a fixed torus has one cable. */
    summary->cables = (fc_grid_places(torus) * platform->nics_per_node + summary->fibres) / 2;
    summary->bisection = INFINITY;
    for (int axis = 0; axis < torus->axes; axis++) {
        summary->bisection = fmin(summary->bisection, bisection_across(platform, axis));
    }
    g_snprintf(summary->fabric, sizeof summary->fabric, "%s %storus%s, dimension-order routing",
               fc_grid_name(torus).text, torus->twist > 0 ? "twisted " : "",
               cubes != NULL ? cubes : "");
}

/* A circuit is listed as the cable that it stands for. */
static void list_cabling(const FcPlatform *platform, FcCabling *cabling) {
    for (int nic = 0; nic < cabling->nics; nic += 2) {
        const int node = nic / platform->nics_per_node;
        if (fc_grid_place(&platform->grid, node) < 0) {
            continue;
        }
        const int far = far_nic(platform, node, nic % platform->nics_per_node);
        FcCable *cable =
            fc_cabling_join(cabling, platform, nic, far, fc_nic_link(platform, nic, FC_OUT));
        cable->links[2] = fc_nic_link(platform, far, FC_OUT);
        cable->links[3] = fc_nic_link(platform, far, FC_IN);
        cable->bandwidth = fmin(cable->bandwidth, fc_link_bandwidth(platform, cable->links[2]));
        cable->health = fmin(cable->health, fc_link_health(platform, cable->links[2]));
    }
}

static FcLinkPlace place_link(const FcPlatform *platform, int link) {
    const int nic = (link - fc_nic_link(platform, 0, FC_OUT)) / 2 % platform->nics_per_node;
    return (FcLinkPlace){nic / 2 % platform->grid.axes, 1};
}

/* A slow circuit is slow at both its NICs, and so no slower than at one. */
static FcPartOutcome degrade(FcPlatform *platform, const char *part, double factor,
                             GError **error) {
    int number = 0;
    if (!fc_has_cubes(platform) || !fc_name_take_numbered(&part, "ocs", &number) || *part != '\0') {
        return FC_PART_UNKNOWN;
    }
    if (number >= fc_optical_switch_count(platform)) {
        (void)fc_fail(error, "there is no ocs%d; there are %d, numbered from 0", number,
                      fc_optical_switch_count(platform));
        return FC_PART_INVALID;
    }
    for (int nic = 0; nic < platform->nodes * platform->nics_per_node; nic++) {
        if (fc_optical_switch_of(platform, nic) == number) {
            fc_nic_degrade(platform, nic, factor);
        }
    }
    return FC_PART_DEGRADED;
}

const FcTopology FC_TORUS_TOPOLOGY = {
    .element = "torus",
    .part_examples = "a cable by either NIC on it, and with cubes cube0 or the optical switch ocs0",
    .growth_advice = "raise torus.dims and node.count together",
    .load = load,
    .free = g_free,
    .summarise = summarise,
    .list_cabling = list_cabling,
    .route = route,
    .degrade = degrade,
    .follow_loss = follow_loss,
    .place_link = place_link,
    .link_tiers = {"torus x", "torus y", "torus z"},
};
