/* Calls of too many messages to list are timed from a sample of their steps or pairs. */
#include "base/units.h"
#include "models/calibration/calibration.h"
#include "tests/support/checks.h"
#include "tests/support/jobs.h"

#define TREE "ascend910b-fattree-1024"
#define SERVERS "node.count=512 "
#define SIZE (64 * FC_MIB)

static FcPrediction predict(const FcCommunicator *comm, FcOp op, FcAlgo algo) {
    return predict_with(&fc_default_calibration()->parameters, (FcRunOptions){0},
                        (FcCall){comm, op, SIZE, algo, FC_PROTO_AUTO});
}

/* A quarter of these steps is 127, as many as a sample usually has. */
static void a_sample_agrees_with_every_step(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *source;
        const char *changes;
        FcOp op;
        FcAlgo algo;
    } JOBS[] = {
        {TREE, SERVERS, FC_OP_ALLTOALL, FC_ALGO_STAGED},
        {TREE, SERVERS "fat-tree.radix=16 fat-tree.routing=ecmp", FC_OP_ALLTOALL, FC_ALGO_STAGED},
        {TREE, SERVERS "fat-tree.oversubscription=3 fat-tree.routing=static", FC_OP_ALLTOALL,
         FC_ALGO_STAGED},
        {TREE, SERVERS "fat-tree.oversubscription=3", FC_OP_ALLTOALL, FC_ALGO_PAIRWISE},
        {TREE, SERVERS "!node3/nic0=0.1", FC_OP_ALLTOALL, FC_ALGO_PAIRWISE},
        {"ascend910c-torus3d-4096", NULL, FC_OP_ALLTOALL, FC_ALGO_STAGED},
        {TREE, SERVERS, FC_OP_SCATTER, FC_ALGO_RING},
        {TREE, SERVERS "!node300/nic0=0.1", FC_OP_SCATTER, FC_ALGO_RING},
    };
    for (size_t i = 0; i < (UNDER_SANITIZERS ? 2 : G_N_ELEMENTS(JOBS)); i++) {
        g_autoptr(FcPlatform) platform = make_platform(JOBS[i].source, JOBS[i].changes);
        g_autoptr(FcCommunicator) comm = make_job(platform, 0, 1);
        const FcPrediction whole = predict(comm, JOBS[i].op, JOBS[i].algo);
        comm->limits.messages = 512 * 511 / (JOBS[i].op == FC_OP_SCATTER ? 8 : 4);
        const FcPrediction sampled = predict(comm, JOBS[i].op, JOBS[i].algo);
        assert_true(!whole.sampled && sampled.sampled);
        assert_close(sampled.seconds, whole.seconds, 0.01);
    }
}

/* A mesh link carries one message, in one step, and which step that is must not matter. */
static void a_slow_link_inside_a_server_counts_once(G_GNUC_UNUSED void **state) {
    for (int peer = 2; peer < 8; peer += 3) {
        g_autofree char *changes = g_strdup_printf("node.count=64 !node3/gpu1-gpu%d=0.001", peer);
        g_autoptr(FcPlatform) platform = make_platform(TREE, changes);
        g_autoptr(FcCommunicator) comm = make_job(platform, 0, 0);
        const FcPrediction whole = predict(comm, FC_OP_ALLTOALL, FC_ALGO_PAIRWISE);
        comm->limits.messages = 512 * 511 / 16;
        assert_close(predict(comm, FC_OP_ALLTOALL, FC_ALGO_PAIRWISE).seconds, whole.seconds, 0.02);
    }
}

/* These samples have a sixth of the paths for each link that one of 16,384 ranks has. */
static void a_sample_agrees_with_every_pair(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *source;
        const char *changes;
    } JOBS[] = {
        {"ascend910b-torus-2048", "!node3/nic0=0"},
        {"ascend910b-torus-2048", NULL},
        {TREE, "node.count=256 fat-tree.routing=static fat-tree.oversubscription=3"},
        {TREE, "node.count=256 fat-tree.routing=ecmp fat-tree.oversubscription=3"},
        {"cloudmatrix384", "node.count=240 fat-tree.routing=static"},
        {"h200-fattree-1024", "node.count=256 fat-tree.routing=ecmp"},
        {"h200-fattree-1024",
         "node.count=256 fat-tree.routing=ecmp scale-up.nodes=2 !node3/gpu1=0.0001"},
    };
    for (size_t i = 0; i < (UNDER_SANITIZERS ? 1 : G_N_ELEMENTS(JOBS)); i++) {
        g_autoptr(FcPlatform) platform = make_platform(JOBS[i].source, JOBS[i].changes);
        g_autoptr(FcCommunicator) comm = make_job(platform, 0, 0);
        const FcPrediction whole = predict(comm, FC_OP_ALLTOALL, FC_ALGO_DIRECT);
        comm->limits.links_per_rank /= 48;
        const FcPrediction sampled = predict(comm, FC_OP_ALLTOALL, FC_ALGO_DIRECT);
        assert_true(!whole.sampled && sampled.sampled);
        assert_close(sampled.seconds, whole.seconds, platform->grid.axes > 0 ? 0.05 : 0.02);
    }
}

/* On a long torus the cables along x set the pace, and the mean message takes a quarter of them. */
static void a_sample_does_not_fall_in_with_an_axis(G_GNUC_UNUSED void **state) {
    const FcParameters ideal = ideal_parameters();
    g_autoptr(FcPlatform) platform =
        make_platform("ascend910c-torus3d-4096", "node.count=512 torus.dims=128x4");
    g_autoptr(FcCommunicator) comm = make_job(platform, 0, 0);
    comm->limits.links_per_rank /= 16;
    const FcPrediction prediction =
        predict_with(&ideal, (FcRunOptions){0},
                     (FcCall){comm, FC_OP_ALLTOALL, 1024 * SIZE, FC_ALGO_DIRECT, FC_PROTO_AUTO});
    /* A node's eight NPUs share four cables along x. */
    assert_true(prediction.sampled);
    assert_close(prediction.seconds,
                 8 * 1024.0 * SIZE * (128 / 4.0) / (4 * platform->nic_bandwidth), 0.03);
}

/* With nothing but wires, each step takes one share over one NIC. */
static void the_library_keeps_its_algorithm_at_any_size(G_GNUC_UNUSED void **state) {
    const FcParameters ideal = ideal_parameters();
    g_autoptr(FcPlatform) platform = make_platform(TREE, "node.count=3300");
    g_autoptr(FcCommunicator) comm = make_job(platform, 0, 1);
    comm->limits.messages = 100000;
    static const FcOp OPS[] = {FC_OP_ALLTOALL, FC_OP_SCATTER};
    for (size_t i = 0; i < G_N_ELEMENTS(OPS); i++) {
        const FcPrediction prediction = predict_with(
            &ideal, (FcRunOptions){0}, (FcCall){comm, OPS[i], SIZE, FC_ALGO_AUTO, FC_PROTO_AUTO});
        assert_int_equal(prediction.choice.scheme.algo, i == 0 ? FC_ALGO_STAGED : FC_ALGO_RING);
        assert_close(prediction.transfer_seconds, 3299 * (SIZE / 3300.0) / platform->nic_bandwidth,
                     1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_agrees_with_every_step),
        cmocka_unit_test(a_sample_agrees_with_every_pair),
        cmocka_unit_test(a_slow_link_inside_a_server_counts_once),
        cmocka_unit_test(a_sample_does_not_fall_in_with_an_axis),
        cmocka_unit_test(the_library_keeps_its_algorithm_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
