#pragma once

#include "models/collectives/calls/communicator.h"

/* An algorithm, written once as the transfers that it makes. It holds fractions of the message and
 * no sizes or times. Streams, chunks and the tests' values all come from it.
 *
 * The message has one block per rank. A pattern works on the same part of every block, and moves it
 * in shares: a member's share is the blocks of all ranks that agree with it on the pattern's axes.
 */

typedef enum {
    FC_AXIS_LOCAL = 1, /* the rank's place in its node */
    FC_AXIS_X = 2,     /* its node's place on a torus; elsewhere the three are just its node */
    FC_AXIS_Y = 4,
    FC_AXIS_Z = 8,
    FC_AXIS_IN_SITE = 16, /* its node's place among the job's nodes in its site */
    FC_AXIS_HALF = 32,    /* its node's half of a twisted torus's last long axis */
    FC_AXIS_SERVER = 64,  /* its node's place among the fc_servers_together() */
    FC_AXES_NODE = FC_AXIS_X | FC_AXIS_Y | FC_AXIS_Z,
    FC_AXES_ALL = FC_AXIS_LOCAL | FC_AXES_NODE,
} FcAxis;

typedef enum {
    FC_PATTERN_RING,     /* every edge carries a share at every step */
    FC_PATTERN_PIPELINE, /* small chunks follow one another through the edges, step by step */
    FC_PATTERN_STEPS, /* each edge is one message, sent when both ends have done their earlier steps
                       */
    FC_PATTERN_ALL_PAIRS, /* one step with an edge from every rank to every other, never listed */
} FcPatternShape;

typedef enum {
    FC_HOP_PLAIN,
    FC_HOP_RELAYED, /* PXN: first to the GPU of this node that is on the receiver's rail */
    FC_HOP_TO_ISLAND_SWITCH,
    FC_HOP_FROM_ISLAND_SWITCH,
    FC_HOP_SHARP_UP,
    FC_HOP_SHARP_DOWN,
} FcHop;

enum { FC_HOME_NIC = -1 };

/* The shares of members first, first + stride, ..., modulo their number. */
typedef struct {
    int first;
    int count;
    int stride;
} FcShares;

/* Vertices are the ranks, then the islands' switches, then the fabric's SHARP switches. */
typedef struct {
    int from;
    int to;
    int step;
    FcShares shares;
    int16_t from_nic;
    int16_t to_nic;
    FcHop hop;
    bool sums; /* on arrival; else it overwrites */
} FcEdge;

/* The fat-tree switch of this tier above a NIC. */
typedef struct {
    int nic;
    int tier;
} FcSharpSwitch;

typedef struct {
    double low;
    double high;
} FcPart;

typedef struct {
    FcPatternShape shape;
    int phase;   /* a rank starts a phase when it has done the one before */
    int channel; /* tells its connections from those of other patterns between the same ranks */
    int copies;  /* channels with these same edges, which split the part evenly */
    FcPart part;
    unsigned axes;
    int slices;     /* when not 0, shares are instead this many even slices of a member's share */
    double divisor; /* the message over one share of the whole part */
    int summing_steps; /* of a ring; `copying_steps` follow them */
    int copying_steps;
    FcHop pair_hop;        /* of all pairs */
    int peers_at_once;     /* likewise: the other nodes that a rank serves in a round; 0 for all */
    int meeting_steps[2];  /* where islands are folded: all start these steps together */
    double steps_left_out; /* for each that is listed, where those are a sample */
    int first_member;
    int member_count;
    int first_edge;
    int edge_count;
} FcPattern;

/* How many are alike; 1 where each must be listed. */
typedef struct {
    int rails;
    int islands; /* in the edges inside them */
} FcAlike;

#define FC_NOTHING_ALIKE ((FcAlike){1, 1})

typedef struct {
    const FcCommunicator *comm;
    GArray *patterns;       /* FcPattern, in order of phase */
    GArray *members;        /* int, ranks */
    GArray *edges;          /* FcEdge, by pattern and then by step */
    GArray *sharp_switches; /* FcSharpSwitch */
    int queue_pairs;        /* in use on a connection */
    FcAlike may_fold;
    FcAlike folded; /* for which the listed rail and island stand */
} FcSchedule;

FcSchedule *fc_schedule_new(const FcCommunicator *comm);
void fc_schedule_free(FcSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSchedule, fc_schedule_free)

/* Opens a pattern; the edges added next are its own. A ring's first edges go from each member to
 * the next. Any after them join member `shares.first` to a rank outside the ring, at every step. */
void fc_schedule_add_pattern(FcSchedule *schedule, FcPattern pattern, const int *members,
                             int count);
void fc_schedule_add_edge(FcSchedule *schedule, FcEdge edge);
int fc_schedule_add_sharp_switch(FcSchedule *schedule, FcSharpSwitch added);

/* Of `rails` that differ in nothing else, how many to list. */
int fc_schedule_fold_rails(FcSchedule *schedule, int rails);

/* Puts edges and patterns in order, and drops patterns with nothing to do. */
void fc_schedule_finish(FcSchedule *schedule);

/* A plain edge between home NICs. */
static inline FcEdge fc_edge(int from, int to, int step, FcShares shares, bool sums) {
    return (FcEdge){from, to, step, shares, FC_HOME_NIC, FC_HOME_NIC, FC_HOP_PLAIN, sums};
}

static inline FcShares fc_one_share(int member) {
    return (FcShares){member, 1, 1};
}

static inline FcPart fc_part(int first, int count, int of) {
    return (FcPart){(double)first / of, (double)(first + count) / of};
}

static inline const FcPattern *fc_schedule_pattern(const FcSchedule *schedule, int pattern) {
    return &g_array_index(schedule->patterns, FcPattern, pattern);
}

static inline const FcEdge *fc_pattern_edges(const FcSchedule *schedule, const FcPattern *pattern) {
    return pattern->edge_count == 0 ? NULL
                                    : &g_array_index(schedule->edges, FcEdge, pattern->first_edge);
}

static inline const int *fc_pattern_members(const FcSchedule *schedule, const FcPattern *pattern) {
    return &g_array_index(schedule->members, int, pattern->first_member);
}

static inline int fc_schedule_vertices(const FcSchedule *schedule) {
    return schedule->comm->ranks + schedule->comm->islands + (int)schedule->sharp_switches->len;
}

/* The fraction of the message in one share of one copy. */
double fc_pattern_share(const FcPattern *pattern);

int fc_pattern_steps(const FcSchedule *schedule, const FcPattern *pattern);

/* The steps that each listed one stands for. */
static inline double fc_steps_each(const FcPattern *pattern) {
    return 1 + pattern->steps_left_out;
}

/* An edge as it runs at one step. `index` is the same for every use of it within the pattern. */
typedef struct {
    FcEdge edge;
    int index;
} FcTransfer;

/* Replaces `transfers` with those of one step. */
void fc_pattern_list_step(const FcSchedule *schedule, const FcPattern *pattern, int step,
                          GArray *transfers);

static inline FcEdge fc_pair_edge(const FcPattern *pattern, int from, int to) {
    FcEdge edge = fc_edge(from, to, 0, fc_one_share(to), false);
    edge.hop = pattern->pair_hop;
    return edge;
}

/* How far on each other node is, in the order in which all pairs are served. The caller frees it.
 */
int *fc_peer_distances(const FcSchedule *schedule, const FcPattern *pattern);

/* The pattern after the last of the phase that starts at pattern `first`. */
int fc_schedule_phase_end(const FcSchedule *schedule, int first);
