#include "base/signals.h"

#include <glib.h>

/* SIGXFSZ is only dropped, which makes a limit on file size look like a full disk. */
static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};

static volatile sig_atomic_t deferred;

static void note(int number) {
    if (number != SIGXFSZ) {
        deferred = number;
    }
}

FcSignalGuard fc_signals_defer(void) {
    FcSignalGuard guard;
    sigemptyset(&guard.caught);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING); i++) {
        struct sigaction old;
        if (sigaction(ENDING[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
            (void)sigaction(ENDING[i], &(struct sigaction){.sa_handler = note}, NULL);
            sigaddset(&guard.caught, ENDING[i]);
        }
    }
    return guard;
}

int fc_signal_deferred(void) {
    return deferred;
}

void fc_signals_resume(const FcSignalGuard *guard) {
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING); i++) {
        if (sigismember(&guard->caught, ENDING[i])) {
            (void)signal(ENDING[i], SIG_DFL);
        }
    }
    if (deferred != 0) {
        (void)raise(deferred);
    }
}
