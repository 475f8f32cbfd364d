#include "platforms/import/wiring.h"

#include <string.h>

#define DIGITS "0123456789"

static void clear_host(gpointer data) {
    g_array_unref(((FcWiredHost *)data)->plugs);
}

FcWiring *fc_wiring_new(void) {
    FcWiring *wiring = g_new0(FcWiring, 1);
    wiring->hosts = g_array_new(FALSE, FALSE, sizeof(FcWiredHost));
    g_array_set_clear_func(wiring->hosts, clear_host);
    wiring->switches = g_array_new(FALSE, FALSE, sizeof(FcWiredSwitch));
    wiring->trunks = g_array_new(FALSE, FALSE, sizeof(FcTrunk));
    wiring->assumptions = g_ptr_array_new_with_free_func(g_free);
    return wiring;
}

void fc_wiring_free(FcWiring *wiring) {
    g_array_unref(wiring->hosts);
    g_array_unref(wiring->switches);
    g_array_unref(wiring->trunks);
    g_ptr_array_unref(wiring->assumptions);
    g_free(wiring);
}

FcWiredHost *fc_wiring_add_host(FcWiring *wiring, const char *name, FcPlace place) {
    const FcWiredHost host = {place, name, g_array_new(FALSE, FALSE, sizeof(FcPlug))};
    const FcPlug empty = {place, -1, "", "", 0};
    for (int rail = 0; rail < wiring->rails; rail++) {
        g_array_append_val(host.plugs, empty);
    }
    g_array_append_val(wiring->hosts, host);
    return fc_wired_host(wiring, wiring->hosts->len - 1);
}

int fc_wiring_add_switch(FcWiring *wiring, const char *name, FcPlace place) {
    const FcWiredSwitch added = {place, name, 0};
    g_array_append_val(wiring->switches, added);
    return (int)wiring->switches->len - 1;
}

void fc_wiring_settle_names(FcWiring *wiring, FcSurvey *survey) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int s = 0; s < (int)wiring->switches->len; s++) {
        FcWiredSwitch *device = fc_wired_switch(wiring, s);
        /* Spaces and slashes would get in the way of --degrade. */
        g_autoptr(GString) name = g_string_new(NULL);
        for (const char *c = device->name; *c != '\0'; c++) {
            if (g_ascii_isalnum(*c) || strchr("._-", *c) != NULL) {
                g_string_append_c(name, *c);
            } else if (name->len == 0 || name->str[name->len - 1] != '_') {
                g_string_append_c(name, '_');
            }
        }
        while (name->len == 0 || !g_hash_table_add(taken, g_ascii_strdown(name->str, -1))) {
            g_string_append_printf(name, "_%d", s);
        }
        device->name = fc_survey_text(survey, "%s", name->str);
    }
}

static int root_of(int *roots, int member) {
    while (roots[member] != member) {
        roots[member] = roots[roots[member]];
        member = roots[member];
    }
    return member;
}

int *fc_wiring_islands(const FcWiring *wiring) {
    const int count = (int)wiring->switches->len;
    int *roots = g_new0(int, count + 1);
    for (int s = 0; s < count; s++) {
        roots[s] = s;
    }
    for (guint i = 0; i < wiring->trunks->len; i++) {
        const FcTrunk *trunk = &g_array_index(wiring->trunks, FcTrunk, i);
        const int one = root_of(roots, trunk->ends[0]);
        const int other = root_of(roots, trunk->ends[1]);
        roots[MAX(one, other)] = MIN(one, other);
    }
    for (int s = 0; s < count; s++) {
        roots[s] = root_of(roots, s);
    }
    return roots;
}

const char *fc_host_family(FcSurvey *survey, const char *name) {
    g_autoptr(GString) family = g_string_new(NULL);
    for (; *name != '\0'; name++) {
        if (!g_ascii_isdigit(*name)) {
            g_string_append_c(family, *name);
        }
    }
    return fc_survey_text(survey, "%s", family->str);
}

int fc_compare_naturally(const char *a, const char *b) {
    while (*a != '\0' && *b != '\0') {
        const size_t digits = strspn(a, DIGITS);
        const size_t others = strspn(b, DIGITS);
        if (digits > 0 && others > 0 && digits != others) {
            return digits < others ? -1 : 1;
        }
        const size_t step = MAX(digits, 1);
        const int order = strncmp(a, b, step);
        if (order != 0) {
            return order;
        }
        a += step;
        b += step;
    }
    return strcmp(a, b);
}
