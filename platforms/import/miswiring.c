/* A fabric's design is not in its dump, so each rule compares a part with its fellows. */
#include "platforms/import/wiring.h"

static GArray *new_doubles(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static GHashTable *new_table_of_doubles(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static GArray *doubles_at(GHashTable *table, gconstpointer key) {
    if (!g_hash_table_contains(table, key)) {
        g_hash_table_insert(table, (gpointer)key, new_doubles());
    }
    return g_hash_table_lookup(table, key);
}

static void reduce_to_commonest(gpointer key G_GNUC_UNUSED, gpointer values,
                                gpointer data G_GNUC_UNUSED) {
    const double commonest = fc_commonest(values);
    g_array_prepend_val(values, commonest);
}

/* After reduce_to_commonest(). */
static double usual_at(GHashTable *table, gconstpointer key) {
    const GArray *values = doubles_at(table, key);
    return values->len > 0 ? g_array_index(values, double, 0) : 0;
}

static const char *nic_name(FcSurvey *survey, const FcWiring *wiring, guint host, int rail) {
    const char *label = fc_wired_plug(wiring, host, rail)->label;
    return fc_survey_text(survey, "%s%s%s", fc_wired_host(wiring, host)->name,
                          *label != '\0' ? " " : "", label);
}

static const char *name_of(const FcWiring *wiring, int index) {
    return fc_wired_switch(wiring, index)->name;
}

static void find_missing_nics(FcSurvey *survey, const FcWiring *wiring) {
    for (guint h = 0; h < wiring->hosts->len; h++) {
        g_autoptr(GString) rails = g_string_new(NULL);
        int present = 0;
        for (int rail = 0; rail < wiring->rails; rail++) {
            if (fc_wired_plug(wiring, h, rail)->leaf >= 0) {
                present++;
            } else {
                g_string_append_printf(rails, "%s%d", rails->len > 0 ? ", " : "", rail);
            }
        }
        const FcWiredHost *host = fc_wired_host(wiring, h);
        if (present < wiring->rails) {
            fc_survey_add_fault(survey, host->place, "missing-nic", host->name,
                                "%d of %d NICs are cabled; none on rail %s", present, wiring->rails,
                                rails->str);
        }
    }
}

/* A rail of the host that is on another leaf than most of its rails, or -1. */
static int odd_rail(const FcWiring *wiring, guint host) {
    int odd = -1;
    int fewest = G_MAXINT;
    int cabled = 0;
    for (int rail = 0; rail < wiring->rails; rail++) {
        const int leaf = fc_wired_plug(wiring, host, rail)->leaf;
        int fellows = 0;
        for (int other = 0; other < wiring->rails; other++) {
            fellows += fc_wired_plug(wiring, host, other)->leaf == leaf;
        }
        cabled += leaf >= 0;
        if (leaf >= 0 && fellows <= fewest) {
            odd = rail;
            fewest = fellows;
        }
    }
    return fewest < cabled ? odd : -1;
}

static gpointer pair_key(const FcWiring *wiring, guint host, int rail, int other) {
    return GSIZE_TO_POINTER((gsize)(fc_wired_plug(wiring, host, rail)->leaf + 1) *
                                (wiring->switches->len + 1) +
                            (gsize)(fc_wired_plug(wiring, host, other)->leaf + 1));
}

/* For every two leaves, how many hosts are cabled to both. */
static GHashTable *count_leaf_pairs(const FcWiring *wiring) {
    GHashTable *pairs = g_hash_table_new(NULL, NULL);
    for (guint h = 0; h < wiring->hosts->len; h++) {
        for (int i = 0; i < wiring->rails * wiring->rails; i++) {
            gpointer key = pair_key(wiring, h, i / wiring->rails, i % wiring->rails);
            g_hash_table_insert(
                pairs, key, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(pairs, key)) + 1));
        }
    }
    return pairs;
}

/* Whether the host's other NICs go with those of other hosts, and this one with nobody's. */
static bool strays(const FcWiring *wiring, GHashTable *pairs, guint host, int rail) {
    int shared = 0;
    for (int i = 0; i < wiring->rails * wiring->rails; i++) {
        const int one = i / wiring->rails;
        const int other = i % wiring->rails;
        if (one == other || fc_wired_plug(wiring, host, one)->leaf < 0 ||
            fc_wired_plug(wiring, host, other)->leaf < 0 ||
            GPOINTER_TO_INT(g_hash_table_lookup(pairs, pair_key(wiring, host, one, other))) == 1) {
            continue;
        }
        if (one == rail) {
            return false;
        }
        shared++;
    }
    return shared > 0;
}

static void find_wrong_rails(FcSurvey *survey, const FcWiring *wiring) {
    const int rails = wiring->rails;
    g_autofree int *counts = g_new0(int, (size_t)wiring->switches->len *rails + 1);
    guint split = 0;
    for (guint h = 0; h < wiring->hosts->len; h++) {
        split += odd_rail(wiring, h) >= 0;
        for (int rail = 0; rail < rails; rail++) {
            const int leaf = fc_wired_plug(wiring, h, rail)->leaf;
            counts[MAX(leaf, 0) * rails + rail] += leaf >= 0;
        }
    }
    g_autoptr(GHashTable) pairs = count_leaf_pairs(wiring);
    const bool railed = 2 * split > wiring->hosts->len;
    for (guint h = 0; h < wiring->hosts->len; h++) {
        const int odd = railed ? -1 : odd_rail(wiring, h);
        if (odd >= 0) {
            const FcPlug *plug = fc_wired_plug(wiring, h, odd);
            fc_survey_add_fault(survey, plug->place, "two-leaves", nic_name(survey, wiring, h, odd),
                                "on %s, apart from its node's other NICs; most nodes have one leaf",
                                name_of(wiring, plug->leaf));
        }
        for (int rail = 0; railed && rail < rails; rail++) {
            const FcPlug *plug = fc_wired_plug(wiring, h, rail);
            const int *on_leaf = counts + MAX(plug->leaf, 0) * rails;
            int main_rail = 0;
            for (int other = 1; other < rails; other++) {
                main_rail = on_leaf[other] > on_leaf[main_rail] ? other : main_rail;
            }
            /* A leaf may serve several rails by design, but then about as many NICs of each. */
            if (plug->leaf >= 0 &&
                on_leaf[rail] * (on_leaf[rail] == 1 ? 2 : 3) <= on_leaf[main_rail]) {
                fc_survey_add_fault(survey, plug->place, "wrong-rail",
                                    nic_name(survey, wiring, h, rail),
                                    "a NIC of rail %d on %s, which serves rail %d", rail,
                                    name_of(wiring, plug->leaf), main_rail);
            } else if (plug->leaf >= 0 && strays(wiring, pairs, h, rail)) {
                fc_survey_add_fault(
                    survey, plug->place, "wrong-leaf", nic_name(survey, wiring, h, rail),
                    "on %s, which serves its rail for other nodes than its neighbours",
                    name_of(wiring, plug->leaf));
            }
        }
    }
}

/* Hosts of one family have one kind of NIC, whatever older ones share the fabric. A host without
 * fellows is held to its leaf. */
static void find_slow_nics(FcSurvey *survey, const FcWiring *wiring) {
    g_autoptr(GHashTable) speeds = new_table_of_doubles(); /* by family, and by switch */
    for (int pass = 0; pass < 2; pass++) {
        for (guint h = 0; h < wiring->hosts->len; h++) {
            const char *family = fc_host_family(survey, fc_wired_host(wiring, h)->name);
            for (int rail = 0; rail < wiring->rails; rail++) {
                const FcPlug *plug = fc_wired_plug(wiring, h, rail);
                if (plug->bandwidth == 0) {
                    continue;
                }
                gconstpointer leaf = fc_wired_switch(wiring, plug->leaf);
                if (pass == 0) {
                    g_array_append_val(doubles_at(speeds, family), plug->bandwidth);
                    g_array_append_val(doubles_at(speeds, leaf), plug->bandwidth);
                    continue;
                }
                const bool alone = doubles_at(speeds, family)->len <= 2;
                const double usual = usual_at(speeds, alone ? leaf : family);
                if (plug->bandwidth < usual) {
                    fc_survey_add_fault(
                        survey, plug->place, "slow-link", nic_name(survey, wiring, h, rail),
                        "%s to %s is %g Gb/s, where its fellows have %g", plug->speed,
                        name_of(wiring, plug->leaf), fc_gbps(plug->bandwidth), fc_gbps(usual));
                }
            }
        }
        g_hash_table_foreach(speeds, reduce_to_commonest, NULL);
    }
}

/* An older switch, all of whose cables are slow, is no fault. */
static void find_slow_trunks(FcSurvey *survey, const FcWiring *wiring) {
    g_autoptr(GHashTable) speeds = new_table_of_doubles();
    g_autofree double *fastest = g_new0(double, wiring->switches->len + 1);
    for (guint i = 0; i < 2 * wiring->trunks->len; i++) {
        const FcTrunk *trunk = &g_array_index(wiring->trunks, FcTrunk, i / 2);
        const int end = trunk->ends[i % 2];
        g_array_append_val(doubles_at(speeds, fc_wired_switch(wiring, end)), trunk->bandwidth);
        fastest[end] = MAX(fastest[end], trunk->bandwidth);
    }
    for (guint h = 0; h < wiring->hosts->len; h++) {
        for (int rail = 0; rail < wiring->rails; rail++) {
            const FcPlug *plug = fc_wired_plug(wiring, h, rail);
            fastest[MAX(plug->leaf, 0)] = MAX(fastest[MAX(plug->leaf, 0)], plug->bandwidth);
        }
    }
    g_hash_table_foreach(speeds, reduce_to_commonest, NULL);
    for (guint i = 0; i < wiring->trunks->len; i++) {
        const FcTrunk *trunk = &g_array_index(wiring->trunks, FcTrunk, i);
        const int *ends = trunk->ends;
        const double usual = MAX(usual_at(speeds, fc_wired_switch(wiring, ends[0])),
                                 usual_at(speeds, fc_wired_switch(wiring, ends[1])));
        const double due = MIN(usual, MIN(fastest[ends[0]], fastest[ends[1]]));
        if (trunk->bandwidth > 0 && trunk->bandwidth < due) {
            fc_survey_add_fault(survey, trunk->place, "slow-link", name_of(wiring, ends[0]),
                                "%s to %s is %g Gb/s, where its fellows have %g", trunk->speed,
                                name_of(wiring, ends[1]), fc_gbps(trunk->bandwidth), fc_gbps(due));
        }
    }
}

typedef struct {
    bool leaf;
    int cables; /* to switches that are no leaves */
    int spines;
    int least; /* to one of them */
    int most;
} Uplinks;

static Uplinks *count_uplinks(const FcWiring *wiring) {
    Uplinks *uplinks = g_new0(Uplinks, wiring->switches->len + 1);
    for (guint h = 0; h < wiring->hosts->len; h++) {
        for (int rail = 0; rail < wiring->rails; rail++) {
            const int leaf = fc_wired_plug(wiring, h, rail)->leaf;
            uplinks[MAX(leaf, 0)].leaf |= leaf >= 0;
        }
    }
    g_autoptr(GHashTable) spines = new_table_of_doubles();
    for (guint i = 0; i < 2 * wiring->trunks->len; i++) {
        const int *ends = g_array_index(wiring->trunks, FcTrunk, i / 2).ends;
        if (uplinks[ends[i % 2]].leaf && !uplinks[ends[1 - i % 2]].leaf) {
            g_array_append_vals(doubles_at(spines, &uplinks[ends[i % 2]]),
                                &(double){ends[1 - i % 2]}, 1);
        }
    }
    for (Uplinks *own = uplinks; own < uplinks + wiring->switches->len; own++) {
        GArray *ends = doubles_at(spines, own);
        fc_commonest(ends); /* sorts them, so that each spine is one run */
        own->cables = (int)ends->len;
        own->least = own->cables;
        for (guint i = 0, start = 0; i < ends->len; i++) {
            if (i + 1 == ends->len ||
                g_array_index(ends, double, i + 1) != g_array_index(ends, double, i)) {
                own->spines++;
                own->least = MIN(own->least, (int)(i + 1 - start));
                own->most = MAX(own->most, (int)(i + 1 - start));
                start = i + 1;
            }
        }
    }
    return uplinks;
}

static void find_uneven_uplinks(FcSurvey *survey, const FcWiring *wiring) {
    g_autofree Uplinks *uplinks = count_uplinks(wiring);
    g_autoptr(GArray) cables = new_doubles();
    g_autoptr(GArray) spines = new_doubles();
    int fullest = 0;
    for (int s = 0; s < (int)wiring->switches->len; s++) {
        g_array_append_vals(cables, &(double){uplinks[s].cables}, 1);
        g_array_append_vals(spines, &(double){uplinks[s].spines}, 1);
        fullest = MAX(fullest, fc_wired_switch(wiring, s)->adapters);
    }
    const int usual_cables = (int)fc_commonest(cables);
    const int usual_spines = (int)fc_commonest(spines);
    for (int s = 0; s < (int)wiring->switches->len; s++) {
        const Uplinks *own = &uplinks[s];
        const FcWiredSwitch *leaf = fc_wired_switch(wiring, s);
        /* A leaf that is part full may have fewer by design, if it still reaches every spine. */
        const bool in_proportion = own->spines >= usual_spines && own->least == own->most &&
                                   own->cables * fullest >= usual_cables * leaf->adapters;
        if (own->cables > 0 && own->cables < usual_cables && !in_proportion) {
            fc_survey_add_fault(survey, leaf->place, "uneven-uplinks", leaf->name,
                                "%d uplinks to %d spines, where most leaves have %d to %d",
                                own->cables, own->spines, usual_cables, usual_spines);
        } else if (own->cables > 0 &&
                   (own->most > own->least + 1 ||
                    (own->cables == usual_cables && own->spines < usual_spines))) {
            fc_survey_add_fault(survey, leaf->place, "uneven-uplinks", leaf->name,
                                "%d to %d cables to each of %d spines, where most leaves reach %d",
                                own->least, own->most, own->spines, usual_spines);
        }
    }
}

static bool reaches(const FcWiring *wiring, const int *islands, guint host, int island) {
    bool reached = false;
    for (int rail = 0; rail < wiring->rails; rail++) {
        const int leaf = fc_wired_plug(wiring, host, rail)->leaf;
        reached |= leaf >= 0 && islands[leaf] == island;
    }
    return reached;
}

/* Rails that no spine joins are a design, since each reaches all the nodes. */
static void find_islands(FcSurvey *survey, const FcWiring *wiring) {
    const int count = (int)wiring->switches->len;
    g_autofree int *islands = fc_wiring_islands(wiring);
    g_autofree int *hosts = g_new0(int, count + 1);
    int largest = 0;
    for (int s = 0; s < count; s++) {
        for (guint h = 0; islands[s] == s && h < wiring->hosts->len; h++) {
            hosts[s] += reaches(wiring, islands, h, s);
        }
        largest = hosts[s] > hosts[largest] ? s : largest;
    }
    for (int s = 0; s < count; s++) {
        int apart = 0;
        for (guint h = 0; hosts[s] > 0 && h < wiring->hosts->len; h++) {
            apart += reaches(wiring, islands, h, s) && !reaches(wiring, islands, h, largest);
        }
        if (2 * apart > hosts[s]) {
            fc_survey_add_fault(survey, fc_wired_switch(wiring, s)->place, "no-root",
                                name_of(wiring, s),
                                "nothing joins its %d nodes to those of %s; a job cannot span both",
                                apart, name_of(wiring, largest));
        }
    }
}

void fc_find_miswiring(FcSurvey *survey, const FcWiring *wiring) {
    static void (*const RULES[])(FcSurvey *, const FcWiring *) = {
        find_islands,   find_wrong_rails, find_missing_nics,
        find_slow_nics, find_slow_trunks, find_uneven_uplinks};
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
        RULES[i](survey, wiring);
    }
}
