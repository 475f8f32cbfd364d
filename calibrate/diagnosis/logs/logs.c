#include "calibrate/diagnosis/logs/logs.h"

#include <string.h>

static bool recognises(const char *path G_GNUC_UNUSED, const char *head,
                       size_t length G_GNUC_UNUSED) {
    return strstr(head, "NCCL INFO") != NULL || strstr(head, "NCCL WARN") != NULL;
}

static bool examine(const FcExamination *examination, const char *const *paths G_GNUC_UNUSED,
                    GError **error G_GNUC_UNUSED) {
    fc_lines_add(examination->report->warnings, "NCCL's own lines are not examined");
    return true;
}

const FcExaminer FC_LOG_EXAMINER = {"NCCL, PyTorch or HCCL log", recognises, examine};
