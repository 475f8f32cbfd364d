#include "sim/fold.h"

#include <math.h>

/* Each link of a load set is held against each other, so wider ones are left alone. */
enum { WIDEST_COMPARED = 4096 };
/* A link of more load sets than this is seldom implied, and takes long to test. */
enum { MOST_COVERED = 256 };

typedef struct {
    int load_set;
    double seconds; /* that a byte of it keeps the link busy */
} Use;

/* Of every link, in order of load set. */
typedef struct {
    size_t *first; /* by link, with one more at the end */
    Use *all;
} Uses;

static void clear_uses(Uses *uses) {
    g_free(uses->first);
    g_free(uses->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Uses, clear_uses)

static Uses list_uses(const FcPlan *plan) {
    const Uses uses = {g_new0(size_t, plan->capacities->len + 2),
                       g_new0(Use, plan->loads->len + 1)};
    for (guint i = 0; i < plan->loads->len; i++) {
        uses.first[g_array_index(plan->loads, FcLoad, i).link + 2]++;
    }
    for (guint link = 0; link < plan->capacities->len; link++) {
        uses.first[link + 2] += uses.first[link + 1];
    }
    for (int set = 0; set < (int)plan->load_sets->len; set++) {
        size_t count = 0;
        const FcLoad *loads = fc_plan_loads(plan, set, &count);
        for (size_t i = 0; i < count; i++) {
            uses.all[uses.first[loads[i].link + 1]++] = (Use){set, fc_load_seconds(plan, loads[i])};
        }
    }
    return uses;
}

static void drop(FcPlan *plan, const bool *dropped) {
    for (guint i = 0; i < plan->loads->len; i++) {
        FcLoad *load = &g_array_index(plan->loads, FcLoad, i);
        load->weight = dropped[load->link] ? 0 : load->weight;
    }
    fc_fold_links(plan, true);
}

void fc_drop_roomy_links(FcPlan *plan) {
    g_autofree double *rates = g_new0(double, plan->load_sets->len + 1);
    for (int t = 0; t < fc_plan_task_count(plan); t++) {
        const FcTask *task = fc_plan_task(plan, t);
        if (task->load_set >= 0) {
            rates[task->load_set] += task->max_rate;
        }
    }
    g_autofree double *demand = g_new0(double, plan->capacities->len + 1);
    for (int set = 0; set < (int)plan->load_sets->len; set++) {
        size_t count = 0;
        const FcLoad *loads = fc_plan_loads(plan, set, &count);
        for (size_t i = 0; i < count; i++) {
            demand[loads[i].link] += rates[set] * (double)loads[i].weight;
        }
        /* A flow needs one link. */
        demand[fc_plan_tightest_load(plan, set).link] = INFINITY;
    }
    g_autofree bool *dropped = g_new0(bool, plan->capacities->len + 1);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        dropped[link] = demand[link] <= fc_plan_capacity(plan, link);
    }
    drop(plan, dropped);
}

/* Takes `share` of the loads of link `cover` off `left`. */
static void take_off(const Uses *uses, int cover, double share, Use *left, size_t count) {
    const Use *use = uses->all + uses->first[cover];
    const Use *end = uses->all + uses->first[cover + 1];
    for (size_t i = 0; i < count; i++) {
        while (use < end && use->load_set < left[i].load_set) {
            use++;
        }
        left[i].seconds -=
            use < end && use->load_set == left[i].load_set ? share * use->seconds : 0;
    }
}

/* Of a load set. */
typedef struct {
    int link;
    double seconds;
} Tightest;

/* A link is implied where shares of
 * the tightest links, adding up to at most one, are together as loaded by every set as it is. */
static bool is_implied(const Uses *uses, const Tightest *tightest, int link) {
    const size_t count = uses->first[link + 1] - uses->first[link];
    Use left[MOST_COVERED];
    for (size_t i = 0; i < MIN(count, MOST_COVERED); i++) {
        left[i] = uses->all[uses->first[link] + i];
    }
    for (double spent = 0; count <= MOST_COVERED && spent <= 1;) {
        Use *neediest = NULL;
        double share = 0;
        for (Use *use = left; use < left + count; use++) {
            if (use->seconds > share * tightest[use->load_set].seconds) {
                share = use->seconds / tightest[use->load_set].seconds;
                neediest = use;
            }
        }
        if (neediest == NULL) {
            return true;
        }
        take_off(uses, tightest[neediest->load_set].link, share, left, count);
        neediest->seconds = 0;
        spent += share;
    }
    return false;
}

void fc_drop_implied_links(FcPlan *plan) {
    g_auto(Uses) uses = list_uses(plan);
    g_autofree Tightest *tightest = g_new0(Tightest, plan->load_sets->len + 1);
    g_autofree bool *dropped = g_new0(bool, plan->capacities->len + 1);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        dropped[link] = true;
        for (const Use *use = uses.all + uses.first[link]; use < uses.all + uses.first[link + 1];
             use++) {
            if (use->seconds > tightest[use->load_set].seconds) {
                tightest[use->load_set] = (Tightest){link, use->seconds};
            }
        }
    }
    for (guint set = 0; set < plan->load_sets->len; set++) {
        dropped[tightest[set].link] = false;
    }
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        dropped[link] = dropped[link] && is_implied(&uses, tightest, link);
    }
    drop(plan, dropped);
}

static bool outweighs(const Uses *uses, int heavy, int light) {
    const Use *at = uses->all + uses->first[heavy];
    const Use *end = uses->all + uses->first[heavy + 1];
    for (const Use *use = uses->all + uses->first[light]; use < uses->all + uses->first[light + 1];
         use++) {
        while (at < end && at->load_set < use->load_set) {
            at++;
        }
        if (at == end || at->load_set != use->load_set || at->seconds < use->seconds) {
            return false;
        }
    }
    return true;
}

void fc_drop_outweighed_links(FcPlan *plan) {
    fc_drop_implied_links(plan);
    g_auto(Uses) uses = list_uses(plan);
    g_autofree bool *dropped = g_new0(bool, plan->capacities->len + 1);
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        size_t count = 0;
        const FcLoad *rivals = fc_plan_loads(plan, uses.all[uses.first[link]].load_set, &count);
        for (size_t i = 0; i < count && count <= WIDEST_COMPARED && !dropped[link]; i++) {
            const int rival = rivals[i].link;
            dropped[link] = rival != link && !dropped[rival] && outweighs(&uses, rival, link);
        }
    }
    drop(plan, dropped);
}
