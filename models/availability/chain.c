#include "models/availability/chain.h"

#include "models/availability/chain/elimination.h"

#include <math.h>

/* Multiplications: about two seconds. */
#define ELIMINATION_BUDGET 2e9

struct FcChain {
    int states;
    GArray *transitions; /* FcTransition */
};

FcChain *fc_chain_new(int states) {
    g_assert(states > 0);
    FcChain *chain = g_new0(FcChain, 1);
    chain->states = states;
    chain->transitions = g_array_new(FALSE, FALSE, sizeof(FcTransition));
    return chain;
}

void fc_chain_free(FcChain *chain) {
    g_array_unref(chain->transitions);
    g_free(chain);
}

int fc_chain_states(const FcChain *chain) {
    return chain->states;
}

void fc_chain_add(FcChain *chain, int from, int to, double rate) {
    g_assert(from >= 0 && from < chain->states && to >= 0 && to < chain->states);
    g_assert(rate >= 0 && isfinite(rate));
    if (rate > 0 && from != to) {
        const FcTransition transition = {from, to, rate};
        g_array_append_val(chain->transitions, transition);
    }
}

static FcRates *rates_of(const FcChain *chain) {
    return fc_rates_new(chain->states, (const FcTransition *)chain->transitions->data,
                        (int)chain->transitions->len);
}

double *fc_chain_steady_state(const FcChain *chain, int start, GError **error) {
    g_autoptr(FcRates) rates = rates_of(chain);
    int sets = 0;
    g_autofree int *number = fc_rates_closed_sets(rates, start, &sets);
    if (sets > 1) {
        (void)fc_fail(error,
                      "the chain has no single steady state, as it can end in %d sets of states "
                      "that it never leaves; add transitions that lead out of them",
                      sets);
        return NULL;
    }
    int kept = 0;
    for (int s = 0; s < rates->states; s++) {
        number[s] = number[s] == 0 ? kept++ : -1;
    }
    g_autoptr(FcRates) closed = fc_rates_renumbered(rates, number, kept);
    g_autofree double *within = fc_eliminate(closed, MAX(number[start], 0), ELIMINATION_BUDGET);
    if (within == NULL) {
        (void)fc_fail(error, "the chain is too densely connected to solve; merge alike states");
        return NULL;
    }
    double *probability = g_new0(double, rates->states);
    for (int s = 0; s < rates->states; s++) {
        probability[s] = number[s] >= 0 ? within[number[s]] : 0;
    }
    return probability;
}
