#include "sim/plan.h"

#include <math.h>

int *fc_no_tasks(int count) {
    int *tasks = g_new(int, count + 1);
    for (int i = 0; i <= count; i++) {
        tasks[i] = FC_NO_TASK;
    }
    return tasks;
}

FcPlan *fc_plan_new(void) {
    FcPlan *plan = g_new0(FcPlan, 1);
    plan->capacities = g_array_new(FALSE, FALSE, sizeof(double));
    plan->loads = g_array_new(FALSE, FALSE, sizeof(FcLoad));
    plan->load_sets = g_array_new(FALSE, FALSE, sizeof(FcLoadSet));
    plan->tasks = g_array_new(FALSE, FALSE, sizeof(FcTask));
    plan->prerequisites = g_array_new(FALSE, FALSE, sizeof(int));
    return plan;
}

FcPlan *fc_plan_copy_links(const FcPlan *plan) {
    FcPlan *copy = fc_plan_new();
    g_array_append_vals(copy->capacities, plan->capacities->data, plan->capacities->len);
    g_array_append_vals(copy->loads, plan->loads->data, plan->loads->len);
    g_array_append_vals(copy->load_sets, plan->load_sets->data, plan->load_sets->len);
    copy->long_routes = plan->long_routes;
    return copy;
}

void fc_plan_free(FcPlan *plan) {
    g_array_unref(plan->capacities);
    g_array_unref(plan->loads);
    g_array_unref(plan->load_sets);
    g_array_unref(plan->tasks);
    g_array_unref(plan->prerequisites);
    g_free(plan);
}

int fc_plan_add_link(FcPlan *plan, double capacity) {
    g_array_append_val(plan->capacities, capacity);
    return (int)plan->capacities->len - 1;
}

int fc_plan_add_load_set(FcPlan *plan, const FcLoad *loads, size_t count) {
    g_assert(count > 0);
    const FcLoadSet set = {plan->loads->len, count};
    g_array_append_vals(plan->loads, loads, (guint)count);
    g_array_append_val(plan->load_sets, set);
    return (int)plan->load_sets->len - 1;
}

int fc_plan_add_task(FcPlan *plan, FcTask task) {
    g_assert(isfinite(task.amount) && task.amount >= 0 && task.max_rate > 0 &&
             task.sharing_penalty > 0);
    task.first_prerequisite = plan->prerequisites->len;
    task.prerequisite_count = 0;
    g_array_append_val(plan->tasks, task);
    return fc_plan_task_count(plan) - 1;
}

int fc_plan_add_wait(FcPlan *plan, double seconds) {
    return fc_plan_add_task(
        plan,
        (FcTask){.load_set = -1, .amount = seconds, .max_rate = INFINITY, .sharing_penalty = 1});
}

void fc_plan_after(FcPlan *plan, int prerequisite) {
    const int newest = fc_plan_task_count(plan) - 1;
    g_assert(prerequisite < newest);
    if (prerequisite != FC_NO_TASK) {
        g_array_append_val(plan->prerequisites, prerequisite);
        g_array_index(plan->tasks, FcTask, newest).prerequisite_count++;
    }
}

void fc_plan_sum_link_bytes(const FcPlan *plan, int first, int end, double *bytes) {
    for (int t = first; t < end; t++) {
        const FcTask *task = fc_plan_task(plan, t);
        size_t count = 0;
        const FcLoad *loads =
            task->load_set < 0 ? NULL : fc_plan_loads(plan, task->load_set, &count);
        for (size_t i = 0; i < count; i++) {
            bytes[loads[i].link] += task->amount * (double)loads[i].weight;
        }
    }
}

static double seconds_alone(const FcPlan *plan, const FcTask *task) {
    if (task->load_set < 0) {
        return task->amount;
    }
    double rate = task->max_rate;
    size_t count = 0;
    const FcLoad *loads = fc_plan_loads(plan, task->load_set, &count);
    for (size_t i = 0; i < count; i++) {
        rate = fmin(rate, fc_plan_capacity(plan, loads[i].link) / (double)loads[i].weight);
    }
    return task->amount / rate;
}

FcLoad fc_plan_tightest_load(const FcPlan *plan, int load_set) {
    size_t count = 0;
    const FcLoad *loads = fc_plan_loads(plan, load_set, &count);
    FcLoad tightest = loads[0];
    for (size_t i = 1; i < count; i++) {
        tightest =
            fc_load_seconds(plan, loads[i]) > fc_load_seconds(plan, tightest) ? loads[i] : tightest;
    }
    return tightest;
}

double fc_plan_least_seconds(const FcPlan *plan) {
    g_autofree double *ends = g_new0(double, fc_plan_task_count(plan) + 1);
    double longest = 0;
    for (int t = 0; t < fc_plan_task_count(plan); t++) {
        const FcTask *task = fc_plan_task(plan, t);
        for (int i = 0; i < task->prerequisite_count; i++) {
            ends[t] = MAX(ends[t], ends[fc_plan_prerequisite(plan, task, i)]);
        }
        ends[t] += seconds_alone(plan, task);
        longest = MAX(longest, ends[t]);
    }
    return longest;
}
