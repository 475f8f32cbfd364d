#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What the engine runs: waits and flows, their order, and the links that flows share. */

#define FC_NO_TASK (-1)

/* An array of FC_NO_TASK, which the caller frees. */
int *fc_no_tasks(int count);

/* For each byte of its own, a flow puts `weight` bytes on the link. It also gets `weight` shares
 * of it, as that many connections would. */
typedef struct {
    int link;
    int64_t weight;
} FcLoad;

typedef struct {
    size_t first; /* in FcPlan.loads */
    size_t count;
} FcLoadSet;

typedef struct {
    int load_set;           /* -1 for a wait */
    double amount;          /* a flow's bytes, or a wait's seconds */
    double max_rate;        /* INFINITY for none */
    double sharing_penalty; /* its connections run in this many rounds, which divides its
                               shares */
    size_t first_prerequisite;
    int prerequisite_count;
} FcTask;

/* A task comes after all that it waits for, so `tasks` is always in a possible order. */
typedef struct {
    GArray *capacities;    /* double, bytes per second, by link */
    GArray *loads;         /* FcLoad */
    GArray *load_sets;     /* FcLoadSet */
    GArray *tasks;         /* FcTask */
    GArray *prerequisites; /* int */
    /* SimGrid's search for the links that an event touches is quadratic in a route's length. With
     * this it shares all links afresh instead, which is slow for many short flows. */
    bool long_routes;
    /* SimGrid's date at the start, which a run moves on; NULL for 0. It decides only how sums
     * round. */
    double *clock;
} FcPlan;

FcPlan *fc_plan_new(void);
/* A plan with the same links and load sets, and no tasks. */
FcPlan *fc_plan_copy_links(const FcPlan *plan);
void fc_plan_free(FcPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPlan, fc_plan_free)

/* Each returns the index of what it added. A load set has at least one link, and none twice. */
int fc_plan_add_link(FcPlan *plan, double capacity);
int fc_plan_add_load_set(FcPlan *plan, const FcLoad *loads, size_t count);
int fc_plan_add_wait(FcPlan *plan, double seconds);
int fc_plan_add_task(FcPlan *plan, FcTask task); /* without its prerequisites */

/* Makes the newest task wait for an earlier one. FC_NO_TASK is ignored. */
void fc_plan_after(FcPlan *plan, int prerequisite);

/* Adds to `bytes[link]` what tasks [first, end) put on each link. */
void fc_plan_sum_link_bytes(const FcPlan *plan, int first, int end, double *bytes);

/* The first of a set's loads with the most fc_load_seconds(). */
FcLoad fc_plan_tightest_load(const FcPlan *plan, int load_set);

/* How long it would take if no two flows shared a link. */
double fc_plan_least_seconds(const FcPlan *plan);

static inline int fc_plan_task_count(const FcPlan *plan) {
    return (int)plan->tasks->len;
}

static inline const FcTask *fc_plan_task(const FcPlan *plan, int task) {
    return &g_array_index(plan->tasks, FcTask, task);
}

static inline int fc_plan_prerequisite(const FcPlan *plan, const FcTask *task, int i) {
    return g_array_index(plan->prerequisites, int, task->first_prerequisite + i);
}

static inline const FcLoad *fc_plan_loads(const FcPlan *plan, int load_set, size_t *count) {
    const FcLoadSet set = g_array_index(plan->load_sets, FcLoadSet, load_set);
    *count = set.count;
    return &g_array_index(plan->loads, FcLoad, set.first);
}

static inline double fc_plan_capacity(const FcPlan *plan, int link) {
    return g_array_index(plan->capacities, double, link);
}

/* For which a byte of its flow keeps the link busy. */
static inline double fc_load_seconds(const FcPlan *plan, FcLoad load) {
    return (double)load.weight / fc_plan_capacity(plan, load.link);
}
