#include "models/collectives/algorithms/patterns.h"

#include "base/integers.h"
#include "base/sample.h"

enum { FEWEST_SAMPLED_STEPS = 16, ENOUGH_SAMPLED_STEPS = 128, MOST_NEAR_STEPS = 64 };

static void open_steps(FcSchedule *schedule, FcPattern pattern, FcGroup group) {
    pattern.shape = FC_PATTERN_STEPS;
    fc_schedule_add_pattern(schedule, pattern, group.ranks, group.count);
}

/* Of the `steps` of a call that has so many `messages`. */
static int steps_to_list(const FcCommunicator *comm, int steps, double messages) {
    if (messages <= comm->limits.messages) {
        return steps;
    }
    const int affordable = (int)(steps * (comm->limits.messages / messages));
    return MIN(steps, CLAMP(affordable, FEWEST_SAMPLED_STEPS, ENOUGH_SAMPLED_STEPS));
}

static void open_sampled_steps(FcSchedule *schedule, FcPattern pattern, FcGroup group, int steps,
                               int listed) {
    pattern.steps_left_out = listed < steps ? (double)steps / listed - 1 : 0;
    open_steps(schedule, pattern, group);
}

static void send(FcSchedule *schedule, FcGroup group, int from, int to, int step, FcShares shares,
                 bool sums) {
    fc_schedule_add_edge(schedule, fc_edge(group.ranks[from], group.ranks[to], step, shares, sums));
}

void fc_add_mesh(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op) {
    const bool gathers = op == FC_OP_ALL_GATHER || op == FC_OP_GATHER;
    open_steps(schedule, pattern, group);
    for (int from = 0; from < (op == FC_OP_SCATTER ? 1 : group.count); from++) {
        for (int to = 0; to < (op == FC_OP_GATHER ? 1 : group.count); to++) {
            if (from != to) {
                send(schedule, group, from, to, 0, fc_one_share(gathers ? from : to),
                     op == FC_OP_REDUCE_SCATTER);
            }
        }
    }
}

void fc_open_ring(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op) {
    pattern.shape = FC_PATTERN_RING;
    pattern.summing_steps = op == FC_OP_ALL_GATHER ? 0 : group.count - 1;
    pattern.copying_steps = op == FC_OP_REDUCE_SCATTER ? 0 : group.count - 1;
    fc_schedule_add_pattern(schedule, pattern, group.ranks, group.count);
}

void fc_add_ring(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op, int nic) {
    fc_open_ring(schedule, pattern, group, op);
    for (int i = 0; i < group.count && group.count > 1; i++) {
        FcEdge edge =
            fc_edge(group.ranks[i], group.ranks[(i + 1) % group.count], 0, fc_one_share(i), false);
        edge.from_nic = edge.to_nic = (int16_t)nic;
        fc_schedule_add_edge(schedule, edge);
    }
}

void fc_add_chain(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op) {
    const int last = group.count - 1;
    const int listed =
        steps_to_list(schedule->comm, last, op == FC_OP_REDUCE ? last : last * (last + 1.0) / 2);
    open_sampled_steps(schedule, pattern, group, last, listed);
    for (int index = 0; index < listed; index++) {
        const int step = fc_sample(last, listed, 0, index).number;
        if (op == FC_OP_REDUCE) {
            send(schedule, group, last - step, last - step - 1, index,
                 (FcShares){0, group.count, 1}, true);
            continue;
        }
        /* The farthest member's share leaves first. */
        for (int from = 0; from <= step; from++) {
            send(schedule, group, from, from + 1, index, fc_one_share(last - step + from), false);
        }
    }
}

/* A share that is d members from its owner moves at the step of each bit of d, lowest first. */
static FcShares bruck_shares(int count, int to, int distance, int way) {
    return (FcShares){to, (count - 1 + distance) / (2 * distance),
                      fc_wrap(2 * distance * way, count)};
}

void fc_add_bruck(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op, int way) {
    const int rounds = fc_ceil_log2(group.count);
    const bool from_root = op == FC_OP_SCATTER || op == FC_OP_BROADCAST;
    const bool gathers = op != FC_OP_REDUCE_SCATTER && op != FC_OP_SCATTER;
    open_steps(schedule, pattern, group);
    for (int round = 0; round < rounds; round++) {
        const int distance = 1 << round;
        for (int i = 0; i < group.count; i++) {
            const int from = fc_wrap(i * way, group.count);
            const int to = fc_wrap((i + distance) * way, group.count);
            const FcShares shares = bruck_shares(group.count, to, distance, way);
            if (gathers) {
                send(schedule, group, to, from, 2 * rounds - 1 - round, shares, false);
            }
            if (!from_root && op != FC_OP_ALL_GATHER) {
                send(schedule, group, from, to, round, shares, true);
            } else if (from_root && i < distance && i + distance < group.count) {
                const int left = fc_ceil_div(group.count - i - distance, 2 * distance);
                send(schedule, group, from, to, round, (FcShares){to, left, shares.stride}, false);
            }
        }
    }
}

/* Beyond a power of two, the first members pair up and the first of each pair stands for both. */
static int standing_member(int extra, int index) {
    return index < extra ? 2 * index : index + extra;
}

/* With `even` the data is cut in as many slices as there are standing members. */
static FcShares standing_shares(int extra, int first, int count, bool even) {
    const int start = even ? first : standing_member(extra, first);
    return (FcShares){start, even ? count : standing_member(extra, first + count) - start, 1};
}

static void add_binomial_tree(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op) {
    const int rounds = fc_ceil_log2(group.count);
    const FcShares all = {0, group.count, 1};
    open_steps(schedule, pattern, group);
    for (int round = 0; round < rounds; round++) {
        const int distance = 1 << round;
        for (int i = 0; i + distance < group.count; i += 2 * distance) {
            if (op == FC_OP_REDUCE) {
                send(schedule, group, i + distance, i, round, all, true);
            } else {
                send(schedule, group, i, i + distance, rounds - 1 - round, all, false);
            }
        }
    }
}

/* A reduce is an all-reduce whose second half keeps only the messages on their way to the root.
 * On a torus, where halving would crowd the cables, it is a broadcast's tree in reverse. */
void fc_add_halving_doubling(FcSchedule *schedule, FcPattern pattern, FcGroup group, FcOp op) {
    if (op == FC_OP_BROADCAST || (op == FC_OP_REDUCE && schedule->comm->platform->grid.axes > 0)) {
        add_binomial_tree(schedule, pattern, group, op);
        return;
    }
    const int rounds = fc_floor_log2(group.count);
    const int standing = 1 << rounds;
    const int extra = group.count - standing;
    const bool even = op == FC_OP_ALL_REDUCE || op == FC_OP_REDUCE;
    if (even) {
        pattern.axes &= ~(unsigned)FC_AXES_NODE;
        pattern.divisor /= group.count;
        pattern.slices = standing;
    }
    open_steps(schedule, pattern, group);
    const FcShares all = standing_shares(extra, 0, standing, even);
    for (int pair = 0; pair < extra; pair++) {
        const FcShares own = fc_one_share(2 * pair + 1);
        send(schedule, group, 2 * pair + 1, 2 * pair, 0, op == FC_OP_ALL_GATHER ? own : all,
             op != FC_OP_ALL_GATHER);
        if (op != FC_OP_REDUCE) {
            send(schedule, group, 2 * pair, 2 * pair + 1, 2 * rounds + 1,
                 op == FC_OP_REDUCE_SCATTER ? own : all, false);
        }
    }
    for (int round = 0; round < rounds; round++) {
        const int distance = standing >> (round + 1);
        for (int i = 0; i < standing; i++) {
            const int from = standing_member(extra, i);
            const int to = standing_member(extra, i ^ distance);
            const FcShares half =
                standing_shares(extra, (i ^ distance) & -distance, distance, even);
            if (op != FC_OP_ALL_GATHER) {
                send(schedule, group, from, to, 1 + round, half, true);
            }
            if (op == FC_OP_REDUCE ? i % (2 * distance) == 0 : op != FC_OP_REDUCE_SCATTER) {
                send(schedule, group, to, from, 2 * rounds - round, half, false);
            }
        }
    }
}

static void add_shift(FcSchedule *schedule, FcGroup group, int distance, int step) {
    for (int from = 0; from < group.count; from++) {
        const int to = (from + distance) % group.count;
        send(schedule, group, from, to, step, fc_one_share(to), false);
    }
}

/* The members after the first that are in its island, up to `most`. */
static int count_near(const FcCommunicator *comm, FcGroup group, int most) {
    int near = 0;
    while (near < most && group.ranks[near + 1] < comm->island_start[1]) {
        near++;
    }
    return near;
}

void fc_add_pairwise(FcSchedule *schedule, FcPattern pattern, FcGroup group) {
    const FcCommunicator *comm = schedule->comm;
    const int steps = group.count - 1;
    const int listed = steps_to_list(comm, steps, (double)comm->ranks * steps);
    /* Only the first and last few steps use the links inside an island, so a sample would miss a
     * slow one or count it many times. They go whole, in a phase before. */
    const int near = count_near(comm, group, MIN(MOST_NEAR_STEPS, (steps - listed) / 2));
    if (near > 0) {
        open_steps(schedule, pattern, group);
        for (int step = 0; step < 2 * near; step++) {
            add_shift(schedule, group, step < near ? 1 + step : group.count - 2 * near + step,
                      step);
        }
        pattern.phase++;
    }
    open_sampled_steps(schedule, pattern, group, steps - 2 * near, listed);
    for (int step = 0; step < listed; step++) {
        add_shift(schedule, group, 1 + near + fc_sample(steps - 2 * near, listed, 0, step).number,
                  step);
    }
}

void fc_add_node_meshes(FcSchedule *schedule, FcPattern pattern, FcOp op) {
    const FcPlacement *placement = &schedule->comm->placement;
    g_autofree int *ranks = fc_all_ranks(schedule->comm);
    for (int node = 0; node < placement->node_count; node++) {
        fc_add_mesh(schedule, pattern,
                    (FcGroup){ranks + node * placement->per_node, placement->per_node}, op);
    }
}

int *fc_ranks_at(const FcCommunicator *comm, int local) {
    int *ranks = g_new0(int, comm->placement.node_count);
    for (int node = 0; node < comm->placement.node_count; node++) {
        ranks[node] = node * comm->placement.per_node + local;
    }
    return ranks;
}

int *fc_all_ranks(const FcCommunicator *comm) {
    int *ranks = g_new0(int, comm->ranks);
    for (int rank = 0; rank < comm->ranks; rank++) {
        ranks[rank] = rank;
    }
    return ranks;
}
