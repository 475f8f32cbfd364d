#include "diagnose/logs/signatures.h"

static const char *const HCCL_FAILURES[] = {"[ERROR] HCCL(",
                                            "HCCL error in: ",
                                            "HCCL function error",
                                            "ERR02200 DIST",
                                            "function error: Hccl",
                                            "hccl interface return err",
                                            "This is an error in init_hccl",
                                            NULL};

/* The program can meet these before NCCL does, and reports them in words of its own. */
static const char *const CUDA_FAILURES[] = {
    "driver version is insufficient", "uncorrectable ECC error encountered",
    "uncorrectable NVLink error detected", "802: system not yet initialized", NULL};

static const char *const HARMLESS[] = {
    "Plugin",
    "plugin",
    "NVLS multicast support is not available",
    "client reregistration",
    "GID table change",
    "port active",
    "communication established",
    "[Proxy Service",
    "Only EFA provider is supported",
    "Could not find real path of",
    NULL,
};

static const char *const RDMA_LACKING[] = {
    "No device found",
    "Failed to open libibverbs",
    "Unable to open device",
    "ibv_open_device failed",
    "ibv_get_device_list failed",
    "ofi-nccl initialization failed",
    NULL,
};

typedef struct {
    guint16 slots[3]; /* of the pairs of letters at the start, middle and end of its first part */
    const FcSignature *row;
    const char *const *parts;
} Cue;

/* Every line is held against a table, so its cues are laid out in one run when first needed. */
typedef struct {
    const FcSignature *rows;
    GArray *cues;
} Table;

static Table nccl_table = {.rows = FC_NCCL_SIGNATURES};
static Table cuda_table = {.rows = FC_CUDA_SIGNATURES};
static Table program_table = {.rows = FC_PROGRAM_SIGNATURES};
static Table hccl_table = {.rows = FC_HCCL_SIGNATURES};

static GArray *list_cues(const FcSignature *rows) {
    GArray *cues = g_array_new(FALSE, FALSE, sizeof(Cue));
    for (const FcSignature *row = rows; row->rule != NULL; row++) {
        for (int c = 0; c < FC_MOST_CUES && row->cues[c][0] != NULL; c++) {
            const char *text = row->cues[c][0];
            g_assert(strlen(text) >= 2);
            const size_t last = strlen(text) - 2;
            const Cue cue = {
                {fc_sieve_slot(text), fc_sieve_slot(text + last / 2), fc_sieve_slot(text + last)},
                row,
                row->cues[c]};
            g_array_append_val(cues, cue);
        }
    }
    return cues;
}

static FcMatch first_fit(Table *table, const FcSieve *line) {
    if (g_once_init_enter(&table->cues)) {
        g_once_init_leave(&table->cues, list_cues(table->rows));
    }
    const Cue *cue = &g_array_index(table->cues, Cue, 0);
    for (const Cue *end = cue + table->cues->len; cue < end; cue++) {
        if (line->has_pair[cue->slots[0]] && line->has_pair[cue->slots[1]] &&
            line->has_pair[cue->slots[2]] && fc_sieve_holds(line, cue->parts[0]) &&
            (cue->parts[1] == NULL || fc_sieve_holds(line, cue->parts[1]))) {
            return (FcMatch){cue->row, cue->row->rule};
        }
    }
    return (FcMatch){0};
}

/* CUDA's code says more than the caller's row does. */
static FcMatch by_cuda_code(const FcSieve *line, const char *callers_rule, FcMatch otherwise) {
    const FcMatch match = first_fit(&cuda_table, line);
    return match.row == NULL
               ? otherwise
               : (FcMatch){match.row, *match.rule != '\0' ? match.rule : callers_rule};
}

FcMatch fc_match_warning(const char *line) {
    FcSieve sieve;
    fc_sieve_fill(&sieve, line);
    const FcMatch match = first_fit(&nccl_table, &sieve);
    return fc_sieve_holds(&sieve, "Cuda failure") || fc_sieve_holds_one(&sieve, CUDA_FAILURES)
               ? by_cuda_code(&sieve, "cuda-failure", match)
               : match;
}

FcMatch fc_match_other(const FcSieve *line) {
    if ((fc_sieve_holds(line, "00") && fc_hccl_code(line->text) != NULL) ||
        fc_sieve_holds_one(line, HCCL_FAILURES)) {
        return first_fit(&hccl_table, line);
    }
    const FcMatch match = first_fit(&program_table, line);
    static const char CUDA_RULE[] = "program-cuda-error";
    const bool of_cuda = g_strcmp0(match.rule, CUDA_RULE) == 0 ||
                         fc_sieve_holds_one(line, CUDA_FAILURES) ||
                         (fc_sieve_holds(line, "system not yet initialized") &&
                          (fc_sieve_holds(line, "uda") || fc_sieve_holds(line, "CUDA")));
    return of_cuda ? by_cuda_code(line, CUDA_RULE, match) : match;
}

const char *fc_hccl_code(const char *line) {
    static const char *const STEMS[] = {"EI00", "EJ00"};
    enum { LENGTH = sizeof "EI0001" - 1 };
    for (size_t i = 0; i < G_N_ELEMENTS(STEMS); i++) {
        const char *at = strstr(line, STEMS[i]);
        if (at != NULL && (at == line || !g_ascii_isalnum(at[-1])) &&
            strspn(at + 2, "0123456789") == LENGTH - 2 && at[LENGTH] != '\0' &&
            strchr(":)] ", at[LENGTH]) != NULL) {
            return at;
        }
    }
    return NULL;
}

bool fc_warning_is_harmless(const char *message) {
    return fc_sieve_holds_any(message, HARMLESS);
}

bool fc_warning_is_of_teardown(const char *message) {
    return strstr(message, "[Service thread]") != NULL ||
           strstr(message, "driver shutting down") != NULL;
}

bool fc_line_lacks_rdma(const char *line) {
    return fc_sieve_holds_any(line, RDMA_LACKING);
}
