#pragma once

#include <fenv.h>
#include <glib.h>
#include <locale.h>

/* A call's turn at the one engine. While it lasts, the thread is set up as the program's is. */
typedef struct {
    locale_t locale;
    fenv_t floating_point;
    int cancel_state;
    int openmp_threads;
} FcTurn;

FcTurn fc_turn_begin(void);
void fc_turn_end(FcTurn *turn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcTurn, fc_turn_end)

/* Holds the turn until the function returns. It comes first, so that all else is freed in it. */
#define FC_TAKE_TURN() G_GNUC_UNUSED g_auto(FcTurn) turn = fc_turn_begin()
