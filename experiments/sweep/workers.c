#include "experiments/sweep/workers.h"

#include "base/signals.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000, SYSTEM_FAILED = 3 };

#define WIPE_LINE "\r\033[K"

static void G_GNUC_NORETURN work_and_exit(const FcSweep *sweep, FcPointWork work, int point,
                                          int workers) {
#ifdef __linux__
    /* Unlike SIGKILL, this lets it remove a file that it has half written. */
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    omp_set_num_threads(MAX(1, omp_get_max_threads() / workers));
    GError *error = NULL;
    if (!work(sweep, point, &error)) {
        (void)fprintf(stderr, "%sfabricast: point %d: %s\n", isatty(STDERR_FILENO) ? WIPE_LINE : "",
                      point + 1, error->message);
    }
    _exit(error != NULL ? SYSTEM_FAILED : 0);
}

static void draw_progress(guint done, guint count, gint64 started, gint64 *drawn) {
    const gint64 now = g_get_monotonic_time();
    if (done < count && now - *drawn >= REDRAW_MICROSECONDS) {
        g_autofree char *bar = g_strnfill((gsize)((double)BAR_WIDTH * done / count), '#');
        (void)fprintf(stderr, "\r[%-*s] %u of %u points", BAR_WIDTH, bar, done, count);
        if (done > 0) {
            (void)fprintf(stderr, ", about %.0f s to go\033[K",
                          (double)(now - started) / G_USEC_PER_SEC * (count - done) / done);
        }
        *drawn = now;
    }
}

bool fc_run_workers(const FcSweep *sweep, FcPointWork work, const GArray *points, int workers,
                    GError **error) {
    const bool on_terminal = isatty(STDERR_FILENO);
    const gint64 started = g_get_monotonic_time();
    gint64 drawn = 0;
    workers = MIN(workers, (int)points->len);
    const FcSignalGuard guard = fc_signals_defer();
    guint wanted = points->len;
    bool fine = true;
    for (guint next = 0, done = 0; done < wanted && fc_signal_deferred() == 0;) {
        const bool has_room = next < wanted && (int)(next - done) < workers;
        const pid_t child = has_room ? fork() : -1;
        if (child == 0) {
            fc_signals_resume(&guard);
            work_and_exit(sweep, work, g_array_index(points, int, next), workers);
        }
        if (child < 0 && next == done) {
            fine = fc_fail_system(error, "cannot start a worker: %s", g_strerror(errno));
            break;
        }
        next += child > 0;
        int status = 0;
        /* Where children are not kept for waiting, the call fails once all have ended. */
        if (child < 0 && (wait(&status) > 0 || errno == ECHILD)) {
            done++;
        }
        if (fine && WIFEXITED(status) && WEXITSTATUS(status) == SYSTEM_FAILED) {
            fine = fc_fail_system(error, "the sweep has stopped; mend that and run it again, and "
                                         "it goes on from the finished points");
            wanted = next;
        }
        if (on_terminal) {
            draw_progress(done, points->len, started, &drawn);
        }
    }
    if (on_terminal) {
        (void)fputs(WIPE_LINE, stderr);
    }
    fc_signals_resume(&guard);
    return fine;
}
