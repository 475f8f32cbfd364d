/* All-to-all in rounds. */
#include "base/units.h"
#include "models/calibration/calibration.h"
#include "tests/support/checks.h"
#include "tests/support/jobs.h"

#define H200 "h200-fattree-1024"
#define ONE_NIC "node.accelerators=1 nic.count=1 fat-tree.rails=1 "
#define SMALL_ECMP "fat-tree.radix=8 fat-tree.routing=ecmp "
#define SIZE (512 * FC_MIB)

typedef struct {
    const char *source;
    const char *changes;
    int per_node;
    FcLibrarySettings settings;
} Job;

static double seconds(Job job, const FcParameters *parameters, FcRunOptions options) {
    g_autoptr(FcPlatform) platform = make_platform(job.source, job.changes);
    const FcPlacementRequest place = {.per_node = job.per_node};
    g_autoptr(FcCommunicator) comm = fc_communicator_new(platform, &place, &job.settings, 2, NULL);
    const FcCall call = {comm, FC_OP_ALLTOALL, SIZE,
                         platform->library == FC_HCCL ? FC_ALGO_DIRECT : FC_ALGO_AUTO,
                         FC_PROTO_AUTO};
    return predict_with(parameters, options, call).seconds;
}

/* In the time that a NIC needs for one message. */
static double messages(const char *changes, int nodes, int at_once) {
    const FcParameters ideal = ideal_parameters();
    const Job job = {H200, changes, 1, {.peers_at_once = at_once}};
    return seconds(job, &ideal, (FcRunOptions){0}) / (SIZE / nodes / 50e9);
}

static void near_rounds_leave_a_thin_spine_idle(G_GNUC_UNUSED void **state) {
    /* Four leaves of 4 nodes and 2 uplinks. At distances 1 to 3 that many nodes of a leaf send out
     * of it, and likewise from the other end; at the nine between, all four do. */
    const char *thin = ONE_NIC "node.count=16 fat-tree.radix=6 fat-tree.oversubscription=2";
    assert_close(messages(thin, 16, FC_ALL_PEERS), 4 * 12 / 2.0, 1e-6);
    assert_close(messages(thin, 16, 1), 2 * (1 + 1 + 1.5) + 9 * 2, 1e-6);
    assert_close(messages(ONE_NIC "node.count=16", 16, 1), 15, 1e-6);
}

/* The figures are from a separate max-min simulation of one rail of this platform. */
static void collisions_cost_more_in_smaller_rounds(G_GNUC_UNUSED void **state) {
    static const struct {
        int at_once;
        double slowdown;
    } ROWS[] = {{127, 1.01}, {32, 1.11}, {16, 1.18}, {8, 1.31}, {1, 2.78}};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        assert_close(messages(ONE_NIC "fat-tree.routing=ecmp", 128, ROWS[i].at_once) / 127,
                     ROWS[i].slowdown, 0.07);
    }
}

static void nccl_mixes_near_and_far_nodes(G_GNUC_UNUSED void **state) {
    /* Triangular numbers modulo 16, less those beyond the job. */
    static const int EXPECTED[] = {1, 3, 6, 10, 5, 4, 7, 2, 11, 9, 8};
    g_autoptr(FcPlatform) platform = make_platform(H200, NULL);
    g_autoptr(FcCommunicator) comm = make_job(platform, 12, 0);
    g_autoptr(FcSchedule) schedule = fc_algorithm_build(
        comm, (FcScheme){FC_OP_ALLTOALL, FC_ALGO_PXN, .channels = 1, .peers_at_once = 4});
    g_autofree int *distances = fc_peer_distances(schedule, fc_schedule_pattern(schedule, 0));
    assert_memory_equal(distances, EXPECTED, sizeof EXPECTED);
}

static void streams_agree_with_chunks_and_fold_exactly(G_GNUC_UNUSED void **state) {
    static const Job JOBS[] = {
        {H200, ONE_NIC SMALL_ECMP "node.count=24", 1, {.peers_at_once = 1}},
        {H200, ONE_NIC SMALL_ECMP "node.count=24", 1, {.peers_at_once = 5}},
        {H200,
         ONE_NIC "node.count=24 fat-tree.radix=8 fat-tree.oversubscription=3",
         1,
         {.peers_at_once = 4}},
        {H200, SMALL_ECMP "node.count=10", 4, {.peers_at_once = 3}},
        {H200, SMALL_ECMP "node.count=10", 4, {.peers_at_once = 3, .no_pxn = true}},
        {H200, SMALL_ECMP "node.count=10 !node1/nic0=0.5", 4, {.peers_at_once = 2}},
        {H200, SMALL_ECMP "node.count=10 !node1/nic0=0 !spine0=0", 4, {.peers_at_once = 2}},
        {H200, SMALL_ECMP "node.count=10", 4, {.channels = 2, .queue_pairs = 4}},
        {"gb200-nvl72", "node.count=12 scale-up.nodes=4 rack.nodes=4", 2, {.peers_at_once = 2}},
        {"gb200-nvl72", "node.count=12 scale-up.nodes=4 rack.nodes=4", 4, {.channels = 4}},
        {"ascend910b-torus-1024", "node.count=16 torus.dims=4x4", 2, {.peers_at_once = 2}},
    };
    const FcParameters *usual = &fc_default_calibration()->parameters;
    for (size_t i = 0; i < G_N_ELEMENTS(JOBS); i += 1 + 2 * UNDER_SANITIZERS) {
        const double stream = seconds(JOBS[i], usual, (FcRunOptions){0});
        assert_close(seconds(JOBS[i], usual, (FcRunOptions){.no_fold = true}), stream, 1e-8);
        assert_close(stream, seconds(JOBS[i], usual, (FcRunOptions){.resolution = FC_CHUNK}), 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_rounds_leave_a_thin_spine_idle),
        cmocka_unit_test(collisions_cost_more_in_smaller_rounds),
        cmocka_unit_test(nccl_mixes_near_and_far_nodes),
        cmocka_unit_test(streams_agree_with_chunks_and_fold_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
