#pragma once

#include <signal.h>

/* Puts off the signals that would end the process, so that work in hand can be tidied away first.
 * Those that are ignored or handled are left alone. A handler does it, since a mask would hold for
 * one thread only. While they are put off, a call that waits fails with EINTR. */
typedef struct {
    sigset_t caught;
} FcSignalGuard;

FcSignalGuard fc_signals_defer(void);

/* The signal that has come since, or 0. */
int fc_signal_deferred(void);

/* Ends the process if one has come. */
void fc_signals_resume(const FcSignalGuard *guard);
