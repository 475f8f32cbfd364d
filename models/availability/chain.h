#pragma once

#include "base/error.h"

/* A sparse continuous-time Markov chain. Rates are per second. Every answer keeps its relative
 * precision, however small it is. */
typedef struct FcChain FcChain;

FcChain *fc_chain_new(int states);
void fc_chain_free(FcChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcChain, fc_chain_free)

int fc_chain_states(const FcChain *chain);

/* Rates between the same states add up. A rate of 0, or from a state to itself, is ignored. */
void fc_chain_add(FcChain *chain, int from, int to, double rate);

/* The long-run probability of each state, which the caller frees. States that the chain leaves for
 * good, or never reaches from `start`, get 0. It fails where `start` leads to more than one closed
 * set of states. */
double *fc_chain_steady_state(const FcChain *chain, int start, GError **error);
