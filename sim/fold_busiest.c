#include "sim/fold.h"

#include <math.h>

typedef struct {
    int link;
    double pressure;
} Rival;

static int most_pressed_first(const void *a, const void *b) {
    const Rival *one = a;
    const Rival *other = b;
    return one->pressure != other->pressure
               ? (one->pressure < other->pressure) - (one->pressure > other->pressure)
               : one->link - other->link;
}

/* A link's pressure is what the set would fill of it when alone, and what all fill of it in the
 * mean. The set's tightest link stays too. */
static void mark_busiest(const FcPlan *plan, int set, const double *duty, int most, bool *kept) {
    size_t count = 0;
    const FcLoad *loads = fc_plan_loads(plan, set, &count);
    g_autofree Rival *rivals = g_new(Rival, count);
    const FcLoad tightest = fc_plan_tightest_load(plan, set);
    const double alone = fc_load_seconds(plan, tightest);
    kept[tightest.link] = true;
    for (size_t i = 0; i < count; i++) {
        rivals[i] =
            (Rival){loads[i].link, fc_load_seconds(plan, loads[i]) / alone + duty[loads[i].link]};
    }
    qsort(rivals, count, sizeof *rivals, most_pressed_first);
    for (size_t i = 0; i < MIN(count, (size_t)most); i++) {
        kept[rivals[i].link] = true;
    }
}

void fc_keep_busiest_links(FcPlan *plan, int most) {
    g_autofree double *duty = g_new0(double, plan->capacities->len + 1);
    g_autofree bool *kept = g_new0(bool, plan->capacities->len + 1);
    const double seconds = fmax(G_MINDOUBLE, fc_plan_least_seconds(plan));
    fc_plan_sum_link_bytes(plan, 0, fc_plan_task_count(plan), duty);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        duty[link] /= fc_plan_capacity(plan, link) * seconds;
    }
    for (int set = 0; set < (int)plan->load_sets->len; set++) {
        mark_busiest(plan, set, duty, most, kept);
    }
    for (guint i = 0; i < plan->loads->len; i++) {
        FcLoad *load = &g_array_index(plan->loads, FcLoad, i);
        load->weight = kept[load->link] ? load->weight : 0;
    }
    fc_fold_links(plan, true);
}
