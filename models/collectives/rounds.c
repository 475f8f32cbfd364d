#include "models/collectives/rounds.h"

#include "base/arrays.h"

/* A slot waits for its slowest message, but leaves the NIC to the other slots meanwhile. This much
 * of that wait is lost. It was chosen to match `chunk`, not any measurement. */
#define LOST_WAIT 0.5

typedef struct {
    FcRoundMessage message;
    guint end_link; /* in FcRound.links, where the one before ends is its start */
} Routed;

/* Of the messages that a rank sends, or receives, in one slot. */
typedef struct {
    float sum;
    float longest;
    int count;
} Times;

/* What a round puts on a link: subflows while it is open, and their time as it closes. */
typedef union {
    int load;
    float seconds;
} Use;

struct FcRound {
    const FcCommunicator *comm;
    int slots;      /* of a rank, with all copies */
    int first_nic;  /* the link after the GPUs' */
    int *home_nics; /* by place in a node */
    Use *uses;      /* by link */
    int *used;      /* the links whose use is not 0 */
    int used_count;
    GArray *routed; /* Routed */
    GArray *links;  /* int */
    guint routed_count;
    guint link_count;
    Times *times; /* [slot][FcDirection][rank] */
};

FcRound *fc_round_new(const FcSchedule *schedule, const FcPattern *pattern) {
    const FcCommunicator *comm = schedule->comm;
    const FcPlatform *platform = comm->platform;
    FcRound *round = g_new(FcRound, 1);
    const int slots = pattern->peers_at_once * pattern->copies;
    *round = (FcRound){comm,
                       slots,
                       fc_nic_link(platform, 0, FC_OUT),
                       .home_nics = g_new(int, comm->placement.per_node),
                       .uses = g_new0(Use, platform->link_count),
                       .used = g_new(int, platform->link_count),
                       .routed = g_array_new(FALSE, FALSE, sizeof(Routed)),
                       .links = g_array_new(FALSE, FALSE, sizeof(int)),
                       .times = g_new0(Times, (size_t)comm->ranks * slots * 2)};
    for (int rank = 0; rank < comm->placement.per_node; rank++) {
        round->home_nics[rank] = fc_rank_home_nic(comm, rank);
    }
    return round;
}

void fc_round_free(FcRound *round) {
    g_free(round->home_nics);
    g_free(round->uses);
    g_free(round->used);
    g_array_unref(round->routed);
    g_array_unref(round->links);
    g_free(round->times);
    g_free(round);
}

void fc_round_add(FcRound *round, FcRoundMessage message, int load, const FcPath *path) {
    int *const first =
        FC_ARRAY_SLOT(round->links, int, round->link_count + (guint)path->count) - path->count;
    int *next = first;
    for (int i = 0; i < path->count; i++) {
        const int link = path->links[i];
        if (round->uses[link].load == 0) {
            round->used[round->used_count++] = link;
        }
        round->uses[link].load += load;
        *next = link;
        next += link >= round->first_nic;
    }
    round->link_count += (guint)(next - first);
    *FC_ARRAY_SLOT(round->routed, Routed, round->routed_count) =
        (Routed){message, round->link_count};
    round->routed_count++;
}

static Times *times_of(const FcRound *round, int slot, FcDirection direction) {
    return &round->times[((size_t)slot * 2 + direction) * round->comm->ranks];
}

static void note(Times *times, float seconds) {
    *times = (Times){times->sum + seconds, MAX(times->longest, seconds), times->count + 1};
}

static void note_message(const FcRound *round, const FcRoundMessage *message, float seconds) {
    Times *sent = times_of(round, message->slot, FC_OUT);
    Times received = times_of(round, message->slot, FC_IN)[message->to];
    note(&sent[message->from], seconds);
    note(&received, seconds);
    const int per_node = message->relays ? round->comm->placement.per_node : 0;
    const int relay = message->relays ? fc_remainder(message->from, per_node) : 0;
    for (int place = 0; place < per_node; place++) {
        if (round->home_nics[place] != round->home_nics[relay]) {
            note(&sent[message->from - relay + place], seconds);
            note(&received, seconds);
        }
    }
    times_of(round, message->slot, FC_IN)[message->to] = received;
}

/* A rank's slots share its NIC, so it goes at their mean pace. */
static void add_rank_seconds(const FcRound *round, int stands_for, double *seconds) {
    const int ranks = round->comm->ranks;
    g_autofree double *sums = g_new0(double, ranks);
    g_autofree int *slots_used = g_new0(int, ranks);
    for (int slot = 0; slot < round->slots; slot++) {
        Times *sent = times_of(round, slot, FC_OUT);
        Times *received = times_of(round, slot, FC_IN);
        for (int rank = 0; rank < ranks; rank++) {
            const double out = sent[rank].sum / (double)MAX(1, sent[rank].count);
            const double in = received[rank].sum / (double)MAX(1, received[rank].count);
            const double usual = MAX(out, in);
            const double longest = MAX(sent[rank].longest, received[rank].longest);
            sums[rank] += usual + LOST_WAIT * (longest - usual);
            slots_used[rank] += longest > 0;
            sent[rank] = received[rank] = (Times){0};
        }
    }
    for (int rank = 0; rank < ranks; rank++) {
        seconds[rank] += stands_for * sums[rank] / MAX(1, slots_used[rank]);
    }
}

void fc_round_close(FcRound *round, int stands_for, int64_t *weights, double *seconds) {
    for (int i = 0; i < round->used_count; i++) {
        const int link = round->used[i];
        const int load = round->uses[link].load;
        weights[link] += (int64_t)load * stands_for;
        round->uses[link].seconds = (float)(load / fc_link_bandwidth(round->comm->platform, link));
    }
    for (guint index = 0, link = 0; index < round->routed_count; index++) {
        const Routed *routed = &g_array_index(round->routed, Routed, index);
        float slowest = 0;
        for (; link < routed->end_link; link++) {
            slowest = MAX(slowest, round->uses[g_array_index(round->links, int, link)].seconds);
        }
        note_message(round, &routed->message, slowest);
    }
    add_rank_seconds(round, stands_for, seconds);
    while (round->used_count > 0) {
        round->uses[round->used[--round->used_count]].load = 0;
    }
    round->routed_count = round->link_count = 0;
}
