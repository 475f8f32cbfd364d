#include "models/availability/workshop.h"

void fc_workshop_clear(FcWorkshop *workshop) {
    g_free(workshop->ends);
    *workshop = (FcWorkshop){0};
}

static void begin_repair(FcWorkshop *workshop, double end) {
    if (workshop->in_hand == workshop->room) {
        workshop->room = 2 * workshop->room + 16;
        workshop->ends = g_renew(double, workshop->ends, workshop->room);
    }
    int at = workshop->in_hand++;
    for (; at > 0 && workshop->ends[(at - 1) / 2] > end; at = (at - 1) / 2) {
        workshop->ends[at] = workshop->ends[(at - 1) / 2];
    }
    workshop->ends[at] = end;
}

static void end_first_repair(FcWorkshop *workshop) {
    double *ends = workshop->ends;
    const double last = ends[--workshop->in_hand];
    int at = 0;
    for (int child = 1; child < workshop->in_hand; at = child, child = 2 * at + 1) {
        child += child + 1 < workshop->in_hand && ends[child + 1] < ends[child];
        if (last <= ends[child]) {
            break;
        }
        ends[at] = ends[child];
    }
    ends[at] = last;
}

void fc_workshop_advance(FcWorkshop *workshop, const FcDraws *draws, double now) {
    while (workshop->in_hand > 0 && workshop->ends[0] <= now) {
        const double ended = workshop->ends[0];
        end_first_repair(workshop);
        if (--workshop->away > workshop->in_hand) {
            begin_repair(workshop, ended + fc_draw_repair(draws));
        }
    }
}

void fc_workshop_take(FcWorkshop *workshop, const FcDraws *draws, double now) {
    const int crews = draws->scenario->model.spares.crews;
    workshop->away++;
    if (crews == 0 || workshop->in_hand < crews) {
        begin_repair(workshop, now + fc_draw_repair(draws));
    }
}
