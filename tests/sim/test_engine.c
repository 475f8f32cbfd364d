#include "sim/engine.h"
#include "sim/fold.h"
#include "tests/support/checks.h"

static int add_flow(FcPlan *plan, int link, int64_t weight, double bytes, double max_rate,
                    double sharing_penalty) {
    const FcLoad load = {link, weight};
    return fc_plan_add_task(plan, (FcTask){fc_plan_add_load_set(plan, &load, 1), bytes, max_rate,
                                           sharing_penalty, 0, 0});
}

static void assert_ends(const FcPlan *plan, int task, double expected) {
    for (int fold = 0; fold < 2; fold++) {
        g_autofree FcSpan *spans = fc_engine_run(plan, fold, NULL);
        assert_close(spans[task].end, expected, 1e-8);
    }
}

static void a_flow_follows_its_wait(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    const int wait = fc_plan_add_wait(plan, 3e-9);
    const int flow = add_flow(plan, fc_plan_add_link(plan, 50e9), 1, 0.5, INFINITY, 1);
    fc_plan_after(plan, wait);
    assert_ends(plan, flow, 3e-9 + 0.5 / 50e9);
}

static void a_short_flow_frees_its_share(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    const int link = fc_plan_add_link(plan, 100);
    const int short_flow = add_flow(plan, link, 1, 100, INFINITY, 1);
    const int long_flow = add_flow(plan, link, 1, 300, INFINITY, 1);
    assert_ends(plan, short_flow, 2);
    assert_ends(plan, long_flow, 4);
}

static void a_capped_flow_leaves_the_rest_to_others(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    const int link = fc_plan_add_link(plan, 100);
    const int capped = add_flow(plan, link, 1, 200, 10, 1);
    const int other = add_flow(plan, link, 1, 900, INFINITY, 1);
    assert_ends(plan, capped, 20);
    assert_ends(plan, other, 10);
}

/* Two flows, each capped at 10 and on a link of its own, that also share one. */
static void a_link_goes_only_if_capped_flows_cannot_fill_it(G_GNUC_UNUSED void **state) {
    for (int capacity = 16; capacity <= 20; capacity += 4) {
        g_autoptr(FcPlan) plan = fc_plan_new();
        const int shared = fc_plan_add_link(plan, capacity);
        for (int flow = 1; flow <= 2; flow++) {
            const FcLoad loads[] = {{shared, 1}, {fc_plan_add_link(plan, 12), 1}};
            fc_plan_add_task(
                plan, (FcTask){fc_plan_add_load_set(plan, loads, 2), 80 * flow, 10, 1, 0, 0});
        }
        assert_ends(plan, 0, 80 / (capacity / 2.0));
        fc_drop_roomy_links(plan);
        assert_int_equal(plan->capacities->len, capacity < 20 ? 3 : 2);
    }
}

static void folded_streams_keep_their_shares(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    const int link = fc_plan_add_link(plan, 1);
    for (int i = 0; i < 8; i++) {
        add_flow(plan, link, 1, 2, INFINITY, 1);
    }
    assert_ends(plan, add_flow(plan, link, 1, 1, INFINITY, 1), 9);

    int folded_task[9];
    g_autoptr(FcPlan) folded = fc_fold_tasks(plan, folded_task);
    assert_int_equal(fc_plan_task_count(folded), 2);
}

static void connections_in_turn_take_one_share(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    const int link = fc_plan_add_link(plan, 100);
    const int in_turn = add_flow(plan, link, 7, 1000, INFINITY, 7);
    assert_ends(plan, add_flow(plan, link, 1, 100, INFINITY, 1), 2);
    assert_ends(plan, in_turn, 71);
}

static void one_slow_link_among_many_is_kept(G_GNUC_UNUSED void **state) {
    g_autoptr(FcPlan) plan = fc_plan_new();
    FcLoad loads[100];
    for (int i = 0; i < 100; i++) {
        loads[i] = (FcLoad){fc_plan_add_link(plan, i == 61 ? 25 : 50), 1};
    }
    const int flow =
        fc_plan_add_task(plan, (FcTask){fc_plan_add_load_set(plan, loads, 100), 100, 1e3, 1, 0, 0});
    assert_ends(plan, flow, 4);
    fc_fold_links(plan, true);
    assert_int_equal(plan->capacities->len, 1);
}

/* Copies of one random graph, on private and common links, so that there is much to fold. */
static FcPlan *random_plan(GRand *random) {
    FcPlan *plan = fc_plan_new();
    const int common = fc_plan_add_link(plan, 10);
    const guint32 shape_seed = g_rand_int(random);
    for (int copy = g_rand_int_range(random, 1, 6); copy > 0; copy--) {
        g_autoptr(GRand) shape = g_rand_new_with_seed(shape_seed);
        const int own = fc_plan_add_link(plan, g_rand_int_range(random, 0, 4) == 0 ? 2 : 4);
        const int first = fc_plan_task_count(plan);
        for (int t = 0; t < 12; t++) {
            const FcLoad loads[] = {{own, g_rand_int_range(shape, 1, 4)}, {common, 1}};
            const double amount = g_rand_int_range(shape, 1, 4);
            if (g_rand_int_range(shape, 0, 4) == 0) {
                fc_plan_add_wait(plan, amount);
            } else {
                const int set = fc_plan_add_load_set(plan, loads, g_rand_int_range(shape, 1, 3));
                const double max_rate = g_rand_boolean(shape) ? 0.7 : INFINITY;
                fc_plan_add_task(
                    plan, (FcTask){set, amount, max_rate, g_rand_int_range(shape, 1, 3), 0, 0});
            }
            for (int n = t == 0 ? 0 : g_rand_int_range(shape, 0, 3); n > 0; n--) {
                fc_plan_after(plan, first + g_rand_int_range(shape, 0, t));
            }
        }
    }
    return plan;
}

static void folding_changes_no_time_in_random_plans(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 300; trial++) {
        g_autoptr(FcPlan) plan = random_plan(random);
        g_autofree FcSpan *folded = fc_engine_run(plan, true, NULL);
        g_autofree FcSpan *unfolded = fc_engine_run(plan, false, NULL);
        for (int t = 0; t < fc_plan_task_count(plan); t++) {
            assert_close(folded[t].end, unfolded[t].end, 1e-7);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flow_follows_its_wait),
        cmocka_unit_test(a_short_flow_frees_its_share),
        cmocka_unit_test(a_capped_flow_leaves_the_rest_to_others),
        cmocka_unit_test(a_link_goes_only_if_capped_flows_cannot_fill_it),
        cmocka_unit_test(folded_streams_keep_their_shares),
        cmocka_unit_test(connections_in_turn_take_one_share),
        cmocka_unit_test(one_slow_link_among_many_is_kept),
        cmocka_unit_test(folding_changes_no_time_in_random_plans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
