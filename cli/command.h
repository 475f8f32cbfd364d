#pragma once

#include "base/report.h"
#include "cli/flags/arguments.h"

/* To add a command, write its file under commands/, declare it here and list it in main.c. */
typedef struct {
    const char *name;     /* one word, or two */
    const char *operands; /* "FILE..." for at least one, "[FILE...]" for any, NULL for none */
    const char *summary;
    const char *example;        /* the words after its name */
    const FcFlag *const *flags; /* ends with NULL; --format and -o are added */
    const FcFlag *output;       /* its own -o, when that is not where the report goes; or NULL */
    /* For a command whose product is a document, not tables: its --format, and the formats, which
     * are also file endings. The first is the default, and NULL ends them. */
    const FcFlag *format;
    const char *const *formats;
    const FcFlag *live; /* with it the command prints as it goes, in place of its report; or NULL */
    bool (*run)(const FcArguments *arguments, FcReport *report, GError **error);
} FcCommand;

extern const FcCommand FC_PREDICT_COMMAND;
extern const FcCommand FC_TRAIN_COMMAND;
extern const FcCommand FC_AVAILABILITY_COMMAND;
extern const FcCommand FC_COMPARE_COMMAND;
extern const FcCommand FC_SWEEP_COMMAND;
extern const FcCommand FC_CHECK_COMMAND;
extern const FcCommand FC_VALIDATE_COMMAND;
extern const FcCommand FC_CALIBRATE_COMMAND;
extern const FcCommand FC_CAMPAIGN_COMMAND;
extern const FcCommand FC_TUNE_COMMAND;
extern const FcCommand FC_DIAGNOSE_COMMAND;
extern const FcCommand FC_PLATFORM_LIST_COMMAND;
extern const FcCommand FC_PLATFORM_SHOW_COMMAND;
extern const FcCommand FC_PLATFORM_IMPORT_COMMAND;
extern const FcCommand FC_PLATFORM_DRAW_COMMAND;
extern const FcCommand FC_PLATFORM_EXPORT_COMMAND;
extern const FcCommand FC_JOB_LIST_COMMAND;
extern const FcCommand FC_JOB_SHOW_COMMAND;
extern const FcCommand FC_JOB_IMPORT_COMMAND;
