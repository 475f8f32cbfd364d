#pragma once

#include <glib.h>
#include <stdbool.h>

/* What one line of a log says about itself. All of it is done without patterns, for speed. */

enum { FC_LEVEL_LENGTH = sizeof "NCCL INFO " - 1 };
enum { FC_LONGEST_HOST = 64 };

/* Who wrote a line of NCCL's: "HOST:PID:TID [DEVICE]". */
typedef struct {
    char host[FC_LONGEST_HOST + 1]; /* "" where the line does not say */
    int pid;
    int thread;
    int device;
    const char *start; /* within the line; NULL where it does not say */
} FcOrigin;

/* The next "NCCL INFO" or "NCCL WARN" from `from` on, unless prose only speaks of it; or NULL. */
char *fc_line_find_level(const char *line, char *from);

/* Looks back from what fc_line_find_level() found. */
FcOrigin fc_line_origin(const char *line, const char *level);

/* Whether only a launcher's prefix or a date seems to stand before the origin. If not, the end of
 * another's text may have run into the host's name. */
bool fc_origin_stands_clear(const char *line, const FcOrigin *origin);

/* The rank that PyTorch, CANN or mpirun has put on the line; or -1. */
int fc_line_rank(const char *line);

/* The task that srun --label has put on it, which may be a node's launcher; or -1. */
int fc_line_task(const char *line);

/* FcSighting's `when`, for a date like 2025-01-31 23:59:59 or PyTorch's E131 23:59:59 early in the
 * line; or 0. */
double fc_line_time(const char *line);

/* The whole number that follows `label` in `text`; or -1. */
int fc_number_after(const char *text, const char *label);
