#include "experiments/sweep/workers.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000 };

static void G_GNUC_NORETURN work_and_exit(const FcSweep *sweep, FcPointWork work, int point,
                                          int workers) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    omp_set_num_threads(MAX(1, omp_get_max_threads() / workers));
    GError *error = NULL;
    if (!work(sweep, point, &error)) {
        (void)fprintf(stderr, "fabricast: point %d: %s\n", point + 1, error->message);
    }
    _exit(error != NULL);
}

static void draw_progress(guint done, guint count, gint64 started, gint64 *drawn) {
    const gint64 now = g_get_monotonic_time();
    if (done >= count) {
        (void)fputs("\r\033[K", stderr);
    } else if (now - *drawn >= REDRAW_MICROSECONDS) {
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
    for (guint next = 0, done = 0; done < points->len;) {
        const bool has_room = next < points->len && (int)(next - done) < workers;
        const pid_t child = has_room ? fork() : -1;
        if (child == 0) {
            work_and_exit(sweep, work, g_array_index(points, int, next), workers);
        }
        if (child < 0 && next == done) {
            return fc_fail_system(error, "cannot start a worker: %s", g_strerror(errno));
        }
        next += child > 0;
        /* Where children are not kept for waiting, the call fails once all have ended. */
        if (child < 0 && (wait(NULL) > 0 || errno == ECHILD)) {
            done++;
        }
        if (on_terminal) {
            draw_progress(done, points->len, started, &drawn);
        }
    }
    return true;
}
