#include "calibrate/readers/log_text.h"
#include "diagnose/logs/log_parts.h"

#include <string.h>

/* NCCL's own INFO and WARN lines. */

enum { MOST_PROCESSES = 1 << 15 }; /* beyond these the log is reviewed, and begins afresh */

typedef struct {
    FcLog *log;
    const char *line; /* these five as in FcMessageText */
    const char *level;
    int64_t number;
    bool follows;
    bool cut;
    const char *text; /* after the level */
    FcOrigin origin;  /* set by process_of() */
    FcProcess *process;
} Message;

static FcProcess *find_process(FcLog *log, const FcOrigin *origin, FcOriginTrust trust) {
    if (g_hash_table_size(log->processes.by_name) >= MOST_PROCESSES) {
        fc_log_review(log, FC_LOG_GROWING);
        g_hash_table_remove_all(log->gpudirect_hosts);
        fc_processes_clear(&log->processes);
        log->processes = fc_processes_new();
        log->starting = 0;
    }
    return fc_processes_find(&log->processes, origin, trust);
}

FcProcess *fc_log_script(FcLog *log) {
    return find_process(log, &(FcOrigin){0}, FC_ORIGIN_SPLICED);
}

/* Most lines never need it. */
static FcProcess *process_of(Message *message) {
    if (message->process != NULL) {
        return message->process;
    }
    FcLog *log = message->log;
    FcOrigin *origin = &message->origin;
    *origin = fc_line_origin(message->line, message->level);
    origin->device %= FC_MOST_DEVICES;
    const FcOriginTrust trust = message->follows || origin->start == NULL ? FC_ORIGIN_SPLICED
                                : fc_origin_stands_clear(message->line, origin)
                                    ? FC_ORIGIN_CLEAR
                                    : FC_ORIGIN_DOUBTFUL;
    message->process = find_process(log, origin, trust);
    const char *spelling = message->process->spelling;
    log->spliced |= spelling != NULL ? !g_str_equal(spelling, origin->host)
                                     : g_hash_table_size(log->processes.by_pid) > 0;
    return message->process;
}

static FcEvidence evidence_of(Message *message) {
    const FcProcess *process = process_of(message);
    int rank = process->spelling != NULL ? process->ranks[message->origin.device] : -1;
    rank = rank >= 0 ? rank : fc_line_rank(message->line);
    rank = rank >= 0 ? rank : fc_line_task(message->line);
    const char *start = message->origin.start;
    return (FcEvidence){message->log->path, message->number, fc_log_host(message->log, process),
                        rank, start != NULL ? start : fc_lead_to(message->line, message->level)};
}

static void keep_clue(Message *message, FcClueKind kind) {
    FcClue *clue = &process_of(message)->clues[kind];
    if (clue->text == NULL) {
        *clue = (FcClue){g_strndup(fc_lead_to(message->line, message->level), FC_LONGEST_CLUE),
                         message->number, message->origin.device, false};
    }
}

static void drop_clue(FcProcess *process, FcClueKind kind) {
    g_clear_pointer(&process->clues[kind].text, g_free);
}

static void set_starting(FcLog *log, FcProcess *process, unsigned devices) {
    log->starting += (devices != 0) - (process->starting != 0);
    process->starting = devices;
    if (devices == 0) {
        drop_clue(process, FC_CLUE_INIT);
    }
}

static void note_rank(Message *message, const char *width_label) {
    FcProcess *process = process_of(message);
    const int width = fc_number_after(message->text, width_label);
    const char *id = strstr(message->text, "commId 0x");
    int *rank = &process->ranks[message->origin.device];
    /* A torn line may have another's digits in its numbers. */
    if (message->cut && process->width > 0) {
        return;
    }
    if (!message->cut) {
        message->log->most_ranks = MAX(message->log->most_ranks, width);
    }
    if (width > process->width || (width == process->width && *rank < 0)) {
        *rank = fc_number_after(message->text, " rank ");
        process->width = width;
        process->communicator = id != NULL ? g_ascii_strtoull(id + strlen("commId "), NULL, 16) : 0;
    }
}

static void on_init_start(Message *message) {
    note_rank(message, " nranks ");
    keep_clue(message, FC_CLUE_INIT);
    message->log->last_start_line = message->number;
    set_starting(message->log, message->process,
                 message->process->starting | 1U << message->origin.device);
}

static void on_init_end(Message *message) {
    note_rank(message, " nranks ");
    FcProcess *process = message->process;
    set_starting(message->log, process, process->starting & ~(1U << message->origin.device));
    process->started = true;
    message->log->last_init_line = message->number;
    fc_ending_outlive(&message->log->ending, message->log->logs->findings, message->log->path);
    process->unwound = false; /* whatever failed, NCCL found another way */
}

/* In a stream that many ranks share, the line that ends an Init may be torn. */
static void on_progress(Message *message) {
    if (message->log->starting > 0) {
        set_starting(message->log, process_of(message), 0);
    }
}

/* The start of an Init's line, without the word that says which. */
static void on_torn(Message *message) {
    message->log->spliced = true;
}

static void on_shape(Message *message) {
    static FcLinePattern whole = {.text = " nNodes \\d+ localRanks "};
    FcProcess *process = process_of(message);
    if (!fc_pattern_found(&whole, message->text)) {
        on_torn(message);
        return;
    }
    note_rank(message, " nRanks ");
    process->nodes = MAX(process->nodes, fc_number_after(message->text, " nNodes "));
    process->local_ranks = fc_number_after(message->text, " localRanks ");
    message->log->most_nodes = MAX(message->log->most_nodes, process->nodes);
}

/* As in "NET/IB/0(3)/Shared", to the end of the line. */
static bool is_whole_way(const Message *message, const char *way) {
    static FcLinePattern whole = {
        .text = "^NET/[^/]+/\\d+(?:\\(\\d+\\))?(?:/Shared)?(?: comm .*)?\\s*$"};
    return !message->cut && fc_pattern_found(&whole, way);
}

static void on_channel(Message *message) {
    const char *way = strstr(message->text, " via ") + strlen(" via ");
    if (g_str_has_prefix(way, "P2P")) {
        message->log->uses_p2p = true;
    } else if (g_str_has_prefix(way, "SHM") || g_str_has_prefix(way, "direct shared memory")) {
        keep_clue(message, FC_CLUE_SHARED_MEMORY);
    } else if (g_str_has_prefix(way, "COLLNET")) {
        message->log->has_sharp = true;
    } else if (g_str_has_prefix(way, "NET/")) {
        FcProcess *process = process_of(message);
        process->uses_network = true;
        if (g_str_has_prefix(way, "NET/Socket")) {
            keep_clue(message, FC_CLUE_SOCKETS);
        } else if (strstr(way, "GDRDMA") != NULL) {
            GHashTable *hosts = message->log->gpudirect_hosts;
            if (process->spelling != NULL && !g_hash_table_contains(hosts, process->spelling)) {
                g_hash_table_add(hosts, g_strdup(process->spelling));
            }
            process->uses_gpudirect = true;
        } else if (strstr(way, "Socket") == NULL && strstr(message->text, "[receive]") != NULL &&
                   process->clues[FC_CLUE_STAGED_CHANNEL].text == NULL &&
                   is_whole_way(message, way)) {
            /* Many healthy systems send from host memory, so only receiving tells. */
            keep_clue(message, FC_CLUE_STAGED_CHANNEL);
        }
    }
}

static void on_network(Message *message) {
    static FcLinePattern own = {.text = "network (?:IB|Socket)\\s*$"};
    process_of(message)->has_network = true;
    message->process->has_own_network |= !message->cut && fc_pattern_found(&own, message->text);
    if (strstr(message->text, "network Socket") != NULL) {
        keep_clue(message, FC_CLUE_SOCKETS);
    }
}

static void on_gpudirect(Message *message) {
    if (strstr(message->text, "Enabled for HCA") != NULL) {
        process_of(message)->uses_gpudirect = true;
    } else if (strstr(message->text, "Disabled for HCA") != NULL &&
               strstr(message->text, "Socket") == NULL) {
        keep_clue(message, FC_CLUE_GPUDIRECT_OFF);
    }
}

static void on_no_rdma(Message *message) {
    keep_clue(message, FC_CLUE_NO_RDMA);
}

static void on_provider(Message *message) {
    if (strstr(message->text, "rovider is tcp") != NULL ||
        strstr(message->text, "rovider is sockets") != NULL) {
        keep_clue(message, FC_CLUE_SOCKETS);
        message->process->ofi_on_tcp = true;
    }
}

static void on_interface(Message *message) {
    static FcLinePattern loopback = {.text = "Using (?:interface |\\[0\\])?lo:"};
    if (fc_pattern_found(&loopback, message->text)) {
        keep_clue(message, FC_CLUE_LOOPBACK);
    }
}

static void on_plugin(Message *message) {
    static const char *const MISSING[] = {"Could not find",  "No plugin found",
                                          "load returned",   "Plugin load (",
                                          "Using internal",  "using internal",
                                          "cannot open",     "undefined symbol",
                                          " is unsupported", NULL};
    const bool of_tuner =
        strstr(message->text, "TUNER") != NULL || strstr(message->text, " tuner plugin") != NULL;
    const bool of_net =
        strstr(message->text, "NET/") != NULL || strstr(message->text, "network plugin") != NULL;
    if (fc_sieve_holds_any(message->text, MISSING)) {
        if (of_tuner || of_net) {
            keep_clue(message, of_tuner ? FC_CLUE_NO_TUNER : FC_CLUE_NO_NET_PLUGIN);
        }
    } else if (of_tuner) {
        process_of(message)->has_tuner |= strstr(message->text, ": Using ") != NULL ||
                                          strstr(message->text, "Successfully") != NULL;
    }
}

/* Releases before 2.27 report the setting in these words. */
static void on_plugin_name(Message *message) {
    const char *name = strstr(message->text, " by env to ") + strlen(" by env to ");
    g_autofree char *report = g_strconcat("NCCL_NET_PLUGIN set by environment to ", name, NULL);
    const FcEvidence evidence = evidence_of(message);
    if (!message->cut && strstr(message->text, "NET/") != NULL) {
        fc_variables_take_report(&message->log->logs->checks, &message->process->settings, report,
                                 evidence);
    }
}

static void on_sharp(Message *message) {
    message->log->has_sharp = true;
}

static void on_no_nvls(Message *message) {
    keep_clue(message, FC_CLUE_NO_NVLS);
}

static void on_nvls_given_up(Message *message) {
    keep_clue(message, FC_CLUE_NVLS_GIVEN_UP);
}

static void on_channel_counts(Message *message) {
    enum { FEWEST_FOR_NVLS = 3 };
    keep_clue(message, FC_CLUE_CHANNELS);
    if (strstr(message->text, " 0 nvls channels") == NULL) {
        message->log->uses_nvls |= strstr(message->text, " nvls channels") != NULL;
    } else if (message->process->local_ranks >= FEWEST_FOR_NVLS) {
        keep_clue(message, FC_CLUE_NO_NVLS);
    }
}

static void on_nvlink(Message *message) {
    message->log->has_nvlink = true;
}

static void on_unwinding(Message *message) {
    const char *arrow = strstr(message->text, " -> ");
    const char *space = strchr(message->text, ' ');
    /* A healthy abort unwinds through the sockets too, but no further. */
    if (space == arrow && memchr(message->text, ':', (size_t)(arrow - message->text)) != NULL &&
        strstr(message->text, "socket.cc") == NULL) {
        FcProcess *process = process_of(message);
        process->unwound |= process->clues[FC_CLUE_WARNING].text != NULL &&
                            process->warned_thread == message->origin.thread;
    }
}

/* A process prints this once, so in a container that gives out the same ids a new run has begun. */
static void on_first_call(Message *message) {
    FcProcess *process = process_of(message);
    if (process->has_network && process->spelling != NULL) {
        fc_log_review_process(message->log, process);
        set_starting(message->log, process, 0);
        g_hash_table_remove(message->log->gpudirect_hosts, process->spelling);
        fc_process_reset(process);
    }
}

void fc_log_note_version(FcLog *log, const char *text) {
    const int minor = fc_number_after(text, "NCCL version 2.");
    log->version = minor >= 0 && minor < 100 ? 200 + minor : log->version;
    log->known |= minor >= 0;
}

static void on_version(Message *message) {
    fc_log_note_version(message->log, message->text);
}

static void on_setting(Message *message) {
    const FcEvidence evidence = evidence_of(message);
    if (!message->cut) {
        fc_variables_take_report(&message->log->logs->checks, &message->process->settings,
                                 message->text, evidence);
    }
}

static void on_invalid_value(Message *message) {
    fc_variables_take_refusal(&message->log->logs->checks, message->text, evidence_of(message));
}

/* The first that fits is taken, so the commonest lead. Those are found sooner than a sieve is
 * filled. */
enum { COMMON_CUES = 3 };
static const struct {
    const char *cue;
    void (*take)(Message *message);
} INFORMATION[] = {
    {": opCount ", on_progress},
    {" Bytes -> ", on_progress},
    {" via ", on_channel},
    {" -> ", on_unwinding},
    {"Init START", on_init_start},
    {"Init COMPLETE", on_init_end},
    {"Init timings", on_init_end},
    {" COMPLETE", on_progress},
    {" nNodes ", on_shape},
    {" cudaDev ", on_torn},
    {" coll channels, ", on_channel_counts},
    {" set by environment to ", on_setting},
    {"Using network ", on_network},
    {"GPU Direct RDMA ", on_gpudirect},
    {"No device found", on_no_rdma},
    {"Failed to open libibverbs", on_no_rdma},
    {"NET/OFI Selected ", on_provider},
    {"Plugin name set by env to ", on_plugin_name},
    {"/Plugin", on_plugin},
    {"ternal network plugin", on_plugin},
    {"ternal tuner plugin", on_plugin},
    {"/SHARP", on_sharp},
    {"SHARP rank ", on_sharp},
    {"Connected CollNet", on_sharp},
    {"lo:", on_interface},
    {"Proceeding without NVLS", on_nvls_given_up},
    {"NVLS multicast support is not available", on_no_nvls},
    {"NVL[", on_nvlink},
    {"type NVL", on_nvlink},
    {"NVLS multicast support is available", on_nvlink},
    {"cudaDriverVersion", on_first_call},
    {"NCCL version ", on_version},
    {"Invalid value ", on_invalid_value},
};

static void take_warning(Message *message) {
    if (fc_warning_is_of_teardown(message->text)) {
        return;
    }
    /* The source file, which stands before the level, can be part of a signature. */
    FcProcess *process = process_of(message);
    const char *start = message->origin.start;
    const FcMatch match =
        fc_match_warning(start != NULL ? start : fc_lead_to(message->line, message->level));
    if (match.row != NULL) {
        process->unreachable |= g_str_equal(match.rule, "socket-unreachable");
        message->log->has_sharp |= g_str_equal(match.rule, "sharp-fallback");
        fc_log_report(message->log, match, NULL, evidence_of(message), message->line);
    } else if (fc_line_lacks_rdma(message->text)) {
        keep_clue(message, FC_CLUE_NO_RDMA);
        process->rdma_failed |= strstr(message->text, "device") != NULL;
    } else if (!fc_warning_is_harmless(message->text)) {
        FcClue *clue = &process->clues[FC_CLUE_WARNING];
        if (clue->text != NULL && process->unwound) {
            fc_log_report_warning(message->log, evidence_of(message), false);
            return;
        }
        /* The one before it did no harm. */
        if (clue->text != NULL && !clue->told && !process->warning_cut) {
            FcEvidence earlier = evidence_of(message);
            earlier.line = clue->line;
            earlier.text = clue->text;
            fc_log_report_warning(message->log, earlier, false);
        }
        drop_clue(process, FC_CLUE_WARNING);
        keep_clue(message, FC_CLUE_WARNING);
        process->warned_thread = message->origin.thread;
        process->warning_cut = message->cut;
    }
}

void fc_log_take_message(FcLog *log, const FcMessageText *text) {
    Message message = {log,
                       text->line,
                       text->level,
                       text->number,
                       text->follows,
                       text->cut,
                       .text = text->level + FC_LEVEL_LENGTH};
    log->known = true;
    log->is_script = false;
    log->spliced |= text->cut;
    if (text->level[strlen("NCCL ")] == 'W') {
        take_warning(&message);
        return;
    }
    FcSieve sieve;
    for (size_t i = 0; i < G_N_ELEMENTS(INFORMATION); i++) {
        if (i == COMMON_CUES) {
            fc_sieve_fill(&sieve, message.text);
        }
        if (i < COMMON_CUES ? strstr(message.text, INFORMATION[i].cue) != NULL
                            : fc_sieve_holds(&sieve, INFORMATION[i].cue)) {
            INFORMATION[i].take(&message);
            return;
        }
    }
}
