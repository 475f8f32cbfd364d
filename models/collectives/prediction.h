#pragma once

#include "models/collectives/libraries/choice.h"

enum { FC_BUSIEST_LINKS = 5 };

typedef enum { FC_LIMIT_LATENCY, FC_LIMIT_CHANNELS, FC_LIMIT_LINK, FC_LIMIT_IN_FLIGHT } FcLimit;

typedef struct {
    double bytes;           /* the most that its connections can have on one long link */
    double waiting_seconds; /* in the round trips that a connection's windows need */
    int from_site;          /* of that link */
    int to_site;
} FcInFlight;

typedef struct {
    int link;       /* of the platform */
    double seconds; /* that all calls together keep it busy */
    int alike;      /* links of the call that are of this kind and just as busy, itself included */
} FcBusyLink;

typedef struct {
    FcChoice choice;
    double seconds;
    double transfer_seconds; /* the rest is latency */
    int switches;            /* of the fabric, on its longest path */
    FcLimit limit;           /* a link is the first of `busiest` */
    FcBusyLink busiest[FC_BUSIEST_LINKS];
    int busiest_count;
    FcInFlight in_flight;
    bool sampled; /* some of its messages stand for the rest */
    bool rough;   /* ranks drift apart, and there are too many to follow one by one */
} FcPrediction;
