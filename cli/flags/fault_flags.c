#include "cli/flags/fault_flags.h"

const FcFlag FC_FLAG_MTBF = {"mtbf", 0, "TIME", "the job's mean time between faults", FC_ONCE};
const FcFlag FC_FLAG_NODE_MTBF = {"node-mtbf", 0, "TIME", "or one node's", FC_ONCE};
const FcFlag FC_FLAG_DETECTION = {"detection", 0, "TIME", "until a fault is noticed", FC_ONCE};
const FcFlag FC_FLAG_TIER = {"tier", 0, "TIME:SUCCESS",
                             "a recovery to try, like 30s:0.5; add :keep if it loses no work",
                             FC_REPEATED};
const FcFlag FC_FLAG_RESTART = {"restart", 0, "TIME", "from a checkpoint, when no tier succeeds",
                                FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_COST = {"checkpoint-cost", 0, "TIME",
                                        "for which a checkpoint stalls the job", FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_INTERVAL = {
    "checkpoint-interval", 0, "TIME", "of work between checkpoints, or best (default)", FC_ONCE};
const FcFlag FC_FLAG_CHECKPOINT_LAG = {"checkpoint-lag", 0, "TIME",
                                       "for which one is then written in the background", FC_ONCE};
const FcFlag FC_FLAG_SPARES = {"spares", 0, "N",
                               "cold spare nodes, or a share of the job's like 4%", FC_ONCE};
const FcFlag FC_FLAG_REPAIR = {"repair", 0, "TIME", "a node's mean time away", FC_ONCE};
const FcFlag FC_FLAG_CREWS = {"crews", 0, "N", "repairs at a time (default: no limit)", FC_ONCE};
const FcFlag FC_FLAG_INSTANCES = {
    "instances", 0, "N", "model an inference service of N instances, each with these nodes",
    FC_ONCE};
const FcFlag FC_FLAG_NEEDED = {"needed", 0, "K", "of them that must be up (default: all)", FC_ONCE};
const FcFlag FC_FLAG_REDUNDANT_EXPERTS = {
    "redundant-experts", 0, "N", "faults that the first tier can mask until they are repaired",
    FC_ONCE};
const FcFlag FC_FLAG_WEIBULL_SHAPE = {
    "weibull-shape", 0, "K", "Monte Carlo: of the time between faults; below 1 they cluster",
    FC_ONCE};
const FcFlag FC_FLAG_BURST = {"burst", 0, "X", "Monte Carlo: mean nodes that fail together",
                              FC_ONCE};
const FcFlag FC_FLAG_REPAIR_SIGMA = {"repair-sigma", 0, "X", "Monte Carlo: of lognormal repairs",
                                     FC_ONCE};

bool fc_read_fault_flags(const FcArguments *arguments, FcFaultOverrides *overrides,
                         GError **error) {
    static const FcFlag *const FLAGS[] = {FC_FAULT_FLAGS};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        for (const char *const *text = fc_flag_texts(arguments, FLAGS[i]); *text != NULL; text++) {
            if (!fc_fault_overrides_add(overrides, FLAGS[i]->name, *text, error)) {
                return false;
            }
        }
    }
    return true;
}
