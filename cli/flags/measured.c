#include "cli/flags/measured.h"

#include "cli/flags/outputs.h"
#include "platforms/platform.h"

const FcFlag FC_FLAG_MEASURED_OP = {"op", 0, "NAME", "the collective, where a file does not say",
                                    FC_ONCE};
const FcFlag FC_FLAG_MEASURED_NODES = {"nodes", 0, "N", "the nodes, where a file does not say",
                                       FC_ONCE};
const FcFlag FC_FLAG_MEASURED_PER_NODE = {
    "per-node", 0, "G", "the ranks in each node, where a file does not say", FC_ONCE};

bool fc_read_hints(const FcArguments *arguments, FcMeasurementHints *hints, GError **error) {
    const char *op = fc_flag_text(arguments, &FC_FLAG_MEASURED_OP);
    *hints = (FcMeasurementHints){.has_op = op != NULL};
    return (op == NULL || fc_op_parse(op, &hints->op, error) ||
            fc_flag_blame(&FC_FLAG_MEASURED_OP, error)) &&
           fc_flag_int(arguments, &FC_FLAG_MEASURED_NODES, 1, FC_MOST_GPUS, &hints->nodes, error) &&
           fc_flag_int(arguments, &FC_FLAG_MEASURED_PER_NODE, 1, FC_MOST_GPUS, &hints->per_node,
                       error);
}

FcMeasurements *fc_read_measured(const FcArguments *arguments, FcReport *report, GError **error) {
    FcMeasurementHints hints;
    g_autoptr(FcMeasurements) measurements = fc_measurements_new();
    bool read = fc_read_hints(arguments, &hints, error);
    for (const char *const *path = fc_operands(arguments); *path != NULL && read; path++) {
        read = fc_measurements_read(measurements, *path, &hints, error);
    }
    /* The files of a folder are known only now. */
    for (guint i = 0; i < measurements->rows->len && read; i++) {
        read = fc_spare_input(arguments, g_array_index(measurements->rows, FcMeasurement, i).file,
                              error);
    }
    fc_put_texts(report->inputs, "files", fc_operands(arguments));
    fc_lines_add_all(report->warnings, measurements->warnings);
    return read ? g_steal_pointer(&measurements) : NULL;
}
