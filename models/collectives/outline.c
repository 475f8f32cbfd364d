#include "models/collectives/outline.h"

#include "models/collectives/connection.h"
#include "models/collectives/stream_shape.h"

#include <math.h>

/* A ring's two runs become one, so each keeps the time that its own links would give it. */
static double least_seconds(const FcStreamShape *shape, double bytes) {
    if (shape->runs[0].bytes == 0 || shape->runs[1].bytes == 0) {
        return shape->runs[0].least_seconds + shape->runs[1].least_seconds;
    }
    double least = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shape->runs); i++) {
        least += fmax(shape->runs[i].least_seconds,
                      shape->transfer_seconds * shape->runs[i].bytes / bytes);
    }
    return least;
}

static FcLoadSet add_loads(const FcLaneTraffic *traffic, const FcNetwork *network, GArray *loads) {
    const FcLoadSet set = {loads->len, traffic->load_count};
    g_array_append_vals(loads, traffic->loads, (guint)set.count);
    for (size_t i = set.first; i < loads->len; i++) {
        FcLoad *load = &g_array_index(loads, FcLoad, i);
        load->link = fc_network_link(network, load->link)->platform_link;
    }
    return set;
}

bool fc_outline_call(const FcCall *call, const FcParameters *parameters, FcNetwork *scratch,
                     const FcOutlines *outlines, double *wait, GError **error) {
    FcChoice choice;
    if (!fc_choose(call, &choice, error)) {
        return false;
    }
    fc_network_reset(scratch);
    g_autoptr(FcTraffic) traffic = fc_traffic_new(scratch, call->comm, choice.scheme, error);
    if (traffic == NULL) {
        return false;
    }
    const FcSchedule *schedule = traffic->schedule;
    const FcPacing pacing = fc_pacing(call->comm, &choice, parameters);
    g_autofree double *vertices = g_new0(double, 2 * fc_schedule_vertices(schedule));
    *wait = pacing.launch + pacing.straggling;
    for (int lane = 0, phase = 0; lane < (int)schedule->lanes->len; phase++) {
        double drain = 0;
        for (const int end = fc_schedule_phase_end(schedule, lane); lane < end; lane++) {
            const FcStreamShape shape = fc_stream_shape(traffic, lane, &pacing, vertices);
            const double bytes = shape.runs[0].bytes + shape.runs[1].bytes;
            const double amount = bytes * pacing.wire_bytes / fc_strands(call->comm);
            const double least = least_seconds(&shape, bytes);
            const FcOutlinedStream stream = {
                phase, amount, least > 0 ? amount / least : INFINITY, shape.turns,
                add_loads(&traffic->lanes[lane], scratch, outlines->loads)};
            g_array_append_val(outlines->streams, stream);
            drain = fmax(drain, shape.drain);
        }
        *wait += drain;
    }
    return true;
}

double fc_link_capacity(const FcPlatform *platform, const FcParameters *parameters, int link) {
    const FcWire wire = fc_wire_of(fc_link_kind(platform, link));
    return fc_link_bandwidth(platform, link) *
           parameters->value[fc_efficiency_parameter(platform, wire)];
}
