#include "sim/engine.h"

#include "base/units.h"
#include "sim/bridge.h"
#include "sim/fold.h"

#include <math.h>

/* SimGrid counts a flow in whole units; the largest gets this many. */
#define LARGEST_AMOUNT 0x1p52
/* SimGrid shares links to about this many digits. Rounding to them makes equal times equal. */
enum { TIME_DIGITS = 9 };
/* SimGrid seeks each link of a flow among those before it. This many take minutes. */
enum { MOST_FLOW_LINKS = 220000 };
#define HEAVY_ROUTE 300.0

/* A lap that ends with the last one that is needed counts, however the two times round. */
#define SAME_MOMENT (1 + 1e-7)

typedef struct {
    double start; /* of its lap */
    int tasks_left;
    int laps_done;
} Part;

struct FcRun {
    const FcPlan *plan;
    double seconds_per_unit;
    double units_per_byte;
    double origin;
    int *waiting_for;     /* by task: prerequisites not yet ended */
    int *first_successor; /* by task, into `successors`, with one more at the end */
    int *successors;
    FcSpan *spans;
    const FcLaps *laps; /* or NULL */
    Part *parts;
    int parts_done;
    double horizon; /* after it nothing starts */
};

/* SimGrid's tolerances are absolute, so each run is scaled to last about one unit of its clock. */
static void choose_units(FcRun *run) {
    const FcPlan *plan = run->plan;
    double largest = 1e-15;
    for (int t = 0; t < fc_plan_task_count(plan); t++) {
        const FcTask *task = fc_plan_task(plan, t);
        largest = fmax(largest, task->load_set < 0 ? 0 : task->amount);
    }
    run->seconds_per_unit = fmax(1e-15, fc_plan_least_seconds(plan));
    run->units_per_byte = LARGEST_AMOUNT / largest;
}

static void list_successors(FcRun *run) {
    const FcPlan *plan = run->plan;
    const int task_count = fc_plan_task_count(plan);
    for (guint i = 0; i < plan->prerequisites->len; i++) {
        run->first_successor[g_array_index(plan->prerequisites, int, i)]++;
    }
    for (int t = 1; t <= task_count; t++) {
        run->first_successor[t] += run->first_successor[t - 1];
    }
    for (int t = task_count - 1; t >= 0; t--) {
        const FcTask *task = fc_plan_task(plan, t);
        for (int i = 0; i < task->prerequisite_count; i++) {
            run->successors[--run->first_successor[fc_plan_prerequisite(plan, task, i)]] = t;
        }
    }
}

static void start_task(FcRun *run, int t, double seconds) {
    const FcTask *task = fc_plan_task(run->plan, t);
    run->spans[t].start = seconds;
    if (task->load_set < 0) {
        fc_bridge_start_wait(t, task->amount / run->seconds_per_unit);
        return;
    }
    size_t count = 0;
    const FcLoad *loads = fc_plan_loads(run->plan, task->load_set, &count);
    fc_bridge_start_flow(t, (uint64_t)fmax(1, round(task->amount * run->units_per_byte)),
                         task->max_rate * run->units_per_byte * run->seconds_per_unit,
                         task->sharing_penalty, loads, count);
}

static void start_tasks(FcRun *run, int first, int end, double seconds) {
    for (int t = first; t < end; t++) {
        run->spans[t].end = -1;
        run->waiting_for[t] = fc_plan_task(run->plan, t)->prerequisite_count;
        if (run->waiting_for[t] == 0) {
            start_task(run, t, seconds);
        }
    }
}

static FcSpan rounded(FcSpan span, double origin) {
    return (FcSpan){fc_round_digits(span.start - origin, TIME_DIGITS),
                    fc_round_digits(span.end - origin, TIME_DIGITS)};
}

static void count_towards_lap(FcRun *run, int task) {
    const FcLaps *laps = run->laps;
    int index = 0;
    while (task >= laps->first_task[index + 1]) {
        index++;
    }
    Part *part = &run->parts[index];
    const int first = laps->first_task[index];
    const int end = laps->first_task[index + 1];
    if (--part->tasks_left > 0) {
        return;
    }
    const double now = run->spans[task].end;
    for (int t = first; t < end; t++) {
        run->spans[t] = rounded(run->spans[t], part->start);
    }
    laps->lap_ended(laps->data, index, run->spans + first);
    *part = (Part){now, end - first, part->laps_done + 1};
    if (part->laps_done == laps->least_laps && ++run->parts_done == laps->count) {
        run->horizon = now * SAME_MOMENT;
    }
    start_tasks(run, first, end, now);
}

static void task_ended(FcRun *run, int t, double now) {
    *run->plan->clock = now;
    run->spans[t].end = (now - run->origin) * run->seconds_per_unit;
    if (run->spans[t].end > run->horizon) {
        return;
    }
    for (int i = run->first_successor[t]; i < run->first_successor[t + 1]; i++) {
        if (--run->waiting_for[run->successors[i]] == 0) {
            start_task(run, run->successors[i], run->spans[t].end);
        }
    }
    if (run->laps != NULL) {
        count_towards_lap(run, t);
    }
}

static bool check_flow_sizes(const FcPlan *plan, bool folded, GError **error) {
    for (int set = 0; set < (int)plan->load_sets->len; set++) {
        size_t count = 0;
        fc_plan_loads(plan, set, &count);
        if (count > MOST_FLOW_LINKS) {
            return fc_fail(error, "one stream crosses %zu links, too many to simulate; %s", count,
                           folded ? "use fewer nodes or fewer jobs at once"
                                  : "drop " FC_SAY(NO_FOLD) " or use fewer nodes");
        }
    }
    return true;
}

/* Lazy sharing needs a link listed once for each unit of its weight. */
static bool has_long_routes(const FcPlan *plan) {
    double weight = 0;
    for (guint i = 0; i < plan->loads->len; i++) {
        weight += (double)g_array_index(plan->loads, FcLoad, i).weight;
    }
    return plan->long_routes || weight > HEAVY_ROUTE * plan->load_sets->len;
}

static bool simulate(const FcPlan *plan, const FcLaps *laps, FcSpan *spans, GError **error) {
    const int task_count = fc_plan_task_count(plan);
    g_autofree int *waiting_for = g_new0(int, task_count + 1);
    g_autofree int *first_successor = g_new0(int, task_count + 1);
    g_autofree int *successors = g_new0(int, plan->prerequisites->len + 1);
    g_autofree Part *parts = laps != NULL ? g_new0(Part, laps->count) : NULL;
    for (int i = 0; laps != NULL && i < laps->count; i++) {
        parts[i].tasks_left = laps->first_task[i + 1] - laps->first_task[i];
    }
    FcRun run = {.plan = plan,
                 .origin = *plan->clock,
                 .waiting_for = waiting_for,
                 .first_successor = first_successor,
                 .successors = successors,
                 .spans = spans,
                 .laps = laps,
                 .parts = parts,
                 .horizon = INFINITY};
    choose_units(&run);
    list_successors(&run);

    g_autofree double *capacities = g_new0(double, plan->capacities->len + 1);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        capacities[link] = fc_plan_capacity(plan, link) * run.units_per_byte * run.seconds_per_unit;
        g_assert(capacities[link] > 0 && isfinite(capacities[link]));
    }
    fc_bridge_begin(&run, task_ended, capacities, plan->capacities->len, has_long_routes(plan),
                    run.origin);
    start_tasks(&run, 0, task_count, 0);
    const char *failure = fc_bridge_finish();
    if (failure == NULL && laps != NULL && run.parts_done < laps->count) {
        failure = "a lap never ended";
    }
    for (int t = 0; t < task_count && failure == NULL && laps == NULL; t++) {
        failure = spans[t].end < 0 ? "a task never ended" : NULL;
        spans[t] = rounded(spans[t], 0);
    }
    return failure == NULL ||
           fc_fail_system(error, "the simulation failed (%s); please report this", failure);
}

static FcSpan *run_plan(const FcPlan *plan, bool fold, const FcLaps *laps, GError **error) {
    const int task_count = fc_plan_task_count(plan);
    g_autofree int *folded_task = fold ? g_new0(int, task_count + 1) : NULL;
    g_autoptr(FcPlan) folded = fold ? fc_fold_tasks(plan, folded_task) : fc_plan_copy_links(plan);
    fc_fold_links(folded, fold);
    if (fold) {
        fc_drop_roomy_links(folded);
        fc_drop_implied_links(folded);
    }
    FcPlan simulated = *folded;
    simulated.clock = plan->clock != NULL ? plan->clock : &(double){0};
    if (!fold) {
        simulated.tasks = plan->tasks;
        simulated.prerequisites = plan->prerequisites;
    }
    g_autofree FcSpan *spans = g_new0(FcSpan, task_count + 1);
    if (!check_flow_sizes(&simulated, fold, error) || !simulate(&simulated, laps, spans, error)) {
        return NULL;
    }
    /* No task has a higher number after folding. */
    for (int t = task_count - 1; fold && t >= 0; t--) {
        spans[t] = spans[folded_task[t]];
    }
    return g_steal_pointer(&spans);
}

FcSpan *fc_engine_run(const FcPlan *plan, bool fold, GError **error) {
    return run_plan(plan, fold, NULL, error);
}

bool fc_engine_run_laps(const FcPlan *plan, const FcLaps *laps, GError **error) {
    g_autofree FcSpan *spans = run_plan(plan, false, laps, error);
    return spans != NULL;
}
