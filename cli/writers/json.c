#include "cli/writers/writers.h"

#include <stdlib.h>

enum { SCHEMA = 1, PRINTED_DIGITS = 9 };

void fc_write_json(const FcReport *report, GString *out) {
    json_t *document = json_pack("{s:i,s:s,s:O}", "schema", SCHEMA, "command", report->command,
                                 "inputs", report->inputs);
    for (guint t = 0; t < report->tables->len; t++) {
        const FcTable *table = report->tables->pdata[t];
        json_object_set(document, table->key, table->rows);
    }
    json_t *warnings = json_array();
    for (guint i = 0; i < report->warnings->len; i++) {
        json_array_append_new(warnings, json_string(report->warnings->pdata[i]));
    }
    json_object_set_new(document, "warnings", warnings);
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(PRINTED_DIGITS));
    g_string_append_printf(out, "%s\n", text);
    free(text);
    json_decref(document);
}
