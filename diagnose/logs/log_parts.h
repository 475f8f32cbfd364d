#pragma once

#include "diagnose/logs/ending.h"
#include "diagnose/logs/log.h"
#include "diagnose/logs/processes.h"
#include "diagnose/logs/signatures.h"
#include "diagnose/logs/sweeps.h"
#include "diagnose/logs/watchdogs.h"

/* What log.c and messages.c gather, and review.c judges. */

struct FcLogs {
    FcFindings *findings;
    FcSettingChecks checks;
    FcWatchdogs *watchdogs;
    int stalled; /* ranks that never completed an Init, as each may have a file of its own */
};

struct FcLog {
    FcLogs *logs;
    char *path;
    FcProcesses processes;
    GHashTable *gpudirect_hosts; /* where some channel uses it */
    GHashTable *failed_ranks;
    FcEnding ending;
    FcSweeps sweeps;
    int version;             /* of NCCL: 224 for 2.24; 0 where unknown */
    int starting;            /* processes with an Init under way */
    int most_ranks;          /* of any communicator; 0 where unknown */
    int most_nodes;          /* likewise */
    int64_t last_error_line; /* of PyTorch's "Last error:"; or 0, as are the next three */
    int64_t last_start_line; /* on which an Init began */
    int64_t last_init_line;  /* on which an Init completed */
    int64_t last_work_line;  /* which shows a result or a step of training */
    bool known;
    bool is_script; /* it starts as one, and NCCL has not written to it */
    bool is_benchmark;
    bool has_nvlink;
    bool uses_p2p;
    bool uses_nvls;
    bool has_sharp;
    bool spliced;         /* some process's line was written into another's */
    bool failed;          /* some line showed an error */
    bool ended;           /* the launcher or the scheduler said so */
    bool timed_out;       /* the scheduler did, at its limit */
    FcClue first_timeout; /* the watchdog's, if it was of the first collective */
};

static inline const char *fc_log_host(const FcLog *log, const FcProcess *process) {
    return fc_processes_host(&log->processes, process, log->spliced);
}

/* Of review.c. */

/* For a process whose id another has taken. */
void fc_log_review_process(FcLog *log, FcProcess *process);

/* Reports a WARN of no signature. */
void fc_log_report_warning(const FcLog *log, FcEvidence evidence, bool fatal);

/* Reports what a signature shows. `line` may have a date. */
void fc_log_report(FcLog *log, FcMatch match, const char *subject, FcEvidence evidence,
                   const char *line);

/* Of messages.c. */

/* Takes one message of NCCL's. `line` holds no other level. */
typedef struct {
    const char *line; /* with what a launcher put before it */
    const char *level;
    int64_t number;
    bool follows; /* another message, on the same line */
    bool cut;     /* another follows, so its end may be missing */
} FcMessageText;

void fc_log_take_message(FcLog *log, const FcMessageText *text);

/* The process that stands for scripts, and for lines that name none. */
FcProcess *fc_log_script(FcLog *log);

/* Notes "NCCL version 2.27.3" if the text has it. */
void fc_log_note_version(FcLog *log, const char *text);

enum { FC_LONGEST_CLUE = 320 };

/* Of a long line, only so much is kept before the part that matters. */
static inline const char *fc_lead_to(const char *line, const char *part) {
    enum { LEAD_BYTES = 200 };
    return part - MIN(part - line, LEAD_BYTES);
}
