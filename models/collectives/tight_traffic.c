#include "models/collectives/tight_traffic.h"

#include "sim/fold.h"

static void add_class(FcTightTraffic *tight, const FcTraffic *whole, const GArray *links,
                      FcLinkClass link_class) {
    const guint patterns = whole->schedule->patterns->len;
    g_autoptr(FcPlan) plan = fc_plan_new();
    g_autofree int *set_of = fc_no_tasks((int)patterns);
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(FcLoad));
    g_array_set_size(plan->capacities, links->len);
    for (guint link = 0; link < links->len; link++) {
        g_array_index(plan->capacities, double, link) =
            g_array_index(links, FcUsedLink, link).bandwidth;
    }
    for (guint index = 0; index < patterns; index++) {
        const FcPatternTraffic *pattern = &whole->patterns[index];
        g_array_set_size(own, 0);
        for (const FcLoad *load = pattern->loads; load < pattern->loads + pattern->load_count;
             load++) {
            if (g_array_index(links, FcUsedLink, load->link).link_class == link_class) {
                g_array_append_vals(own, load, 1);
            }
        }
        set_of[index] = own->len > 0
                            ? fc_plan_add_load_set(plan, &g_array_index(own, FcLoad, 0), own->len)
                            : -1;
    }
    fc_fold_links(plan, true);
    fc_drop_implied_links(plan);
    const int first = (int)tight->links->len;
    for (int link = 0; link < (int)plan->capacities->len; link++) {
        g_array_append_vals(tight->links,
                            &(FcUsedLink){-1, link_class, fc_plan_capacity(plan, link), 1}, 1);
    }
    for (guint index = 0; index < patterns; index++) {
        FcPatternTraffic *pattern = &tight->traffic.patterns[index];
        size_t count = 0;
        const FcLoad *loads =
            set_of[index] >= 0 ? fc_plan_loads(plan, set_of[index], &count) : NULL;
        pattern->loads = g_renew(FcLoad, pattern->loads, pattern->load_count + count + 1);
        for (size_t i = 0; i < count; i++) {
            pattern->loads[pattern->load_count++] =
                (FcLoad){first + loads[i].link, loads[i].weight};
        }
    }
}

FcTightTraffic *fc_tight_traffic_new(const FcTraffic *whole, const GArray *links) {
    const guint patterns = whole->schedule->patterns->len;
    FcTightTraffic *tight = g_new(FcTightTraffic, 1);
    *tight = (FcTightTraffic){*whole, g_array_new(FALSE, FALSE, sizeof(FcUsedLink))};
    tight->traffic.patterns = g_new0(FcPatternTraffic, patterns);
    for (guint index = 0; index < patterns; index++) {
        tight->traffic.patterns[index] =
            (FcPatternTraffic){.kinds = whole->patterns[index].kinds,

                               .round_seconds = whole->patterns[index].round_seconds};
    }
    for (FcLinkClass link_class = 0; link_class < FC_LINK_CLASS_COUNT; link_class++) {
        add_class(tight, whole, links, link_class);
    }
    return tight;
}

void fc_tight_traffic_free(FcTightTraffic *tight) {
    for (guint index = 0; index < tight->traffic.schedule->patterns->len; index++) {
        g_free(tight->traffic.patterns[index].loads);
    }
    g_free(tight->traffic.patterns);
    g_array_unref(tight->links);
    g_free(tight);
}
