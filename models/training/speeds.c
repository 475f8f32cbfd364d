#include "models/training/speeds.h"

#include "base/embedded.h"

#include <jansson.h>

extern const FcEmbeddedFile FC_DEFAULT_SPEEDS[];

enum { PRINTED_DIGITS = 4 };

const FcSpeedInfo FC_SPEEDS[FC_SPEED_COUNT] = {
    [FC_S_MATMUL_AMPERE] = {"matmul.ampere", 0.82, 0.1, true, "share of peak in a large multiply"},
    [FC_S_MATMUL_HOPPER] = {"matmul.hopper", 0.7, 0.1, true, "likewise"},
    [FC_S_MATMUL_BLACKWELL] = {"matmul.blackwell", 0.62, 0, true, "likewise"},
    [FC_S_MATMUL_ASCEND] = {"matmul.ascend", 0.7, 0.15, true, "likewise"},
    [FC_S_ATTENTION_AMPERE] = {"attention.ampere", 0.5, 0, true,
                               "share of peak in fused attention, counting causal FLOPs"},
    [FC_S_ATTENTION_HOPPER] = {"attention.hopper", 0.4, 0.2, true, "likewise"},
    [FC_S_ATTENTION_BLACKWELL] = {"attention.blackwell", 0.38, 0, true, "likewise"},
    [FC_S_ATTENTION_ASCEND] = {"attention.ascend", 0.33, 0.3, true, "likewise"},
    [FC_S_MATMUL_EDGE] = {"matmul.edge", 50, 0.7, false,
                          "c in a multiply's factor 1 + c (1/M + 1/N + 1/K)"},
    [FC_S_FP8] = {"fp8", 0.88, 0.08, true, "share of its peak that FP8 reaches, against 16 bits"},
    [FC_S_MEMORY] = {"memory", 0.8, 0, true, "share of the memory's bandwidth"},
    [FC_S_SCORE_BYTES] = {"bytes.score", 13, 0.4, false,
                          "forward, for each score of unfused attention"},
    [FC_S_RESIDUAL_BYTES] =
        {"bytes.residual", 16, 0.5, false,
         "forward, for each token and hidden unit of a layer: norms, dropout, sums"},
    [FC_S_ACTIVATION_BYTES] =
        {"bytes.activation", 4, 0.4, false,
         "forward, for each output of the first MLP multiply and of the attention's inputs"},
    [FC_S_LOGIT_BYTES] = {"bytes.logit", 8, 0.5, false, "forward, for each logit of the loss"},
    [FC_S_ROUTING_BYTES] = {"bytes.routing", 12, 0.5, false,
                            "forward, for each hidden unit that is sent to an expert"},
    [FC_S_WEIGHT_BYTES] = {"bytes.weight", 2, 0.8, false,
                           "for each weight and micro-batch: adding up its gradient"},
    [FC_S_OPTIMIZER_BYTES] = {"bytes.optimizer", 30, 0.2, false,
                              "for each weight that a GPU updates"},
    [FC_S_LAYER_TIME] = {"layer.seconds", 1e-4, 0.8, false,
                         "forward, for each layer: small kernels and the gaps between them"},
    [FC_S_SHARDED_SLOWDOWN] = {"zero3.slowdown", 0.25, 0.5, false,
                               "share by which compute is longer under ZeRO-3"},
    [FC_S_TP_SHARE] = {"overlap.tp", 0.25, 0.5, false,
                       "share of the GPU that overlapped tensor-parallel traffic takes"},
    [FC_S_BACKGROUND_SHARE] = {"overlap.other", 0.15, 0.5, false, "likewise for other traffic"},
    [FC_S_JITTER] = {"jitter", 0.03, 0.6, false,
                     "share that the slowest of 1,024 GPUs adds to compute"},
};

FcSpeeds fc_speeds_before_fit(void) {
    FcSpeeds speeds;
    for (FcSpeedId id = 0; id < FC_SPEED_COUNT; id++) {
        speeds.value[id] = FC_SPEEDS[id].value;
    }
    return speeds;
}

static double number_in(const json_t *document, const char *group, const char *key,
                        double otherwise) {
    const json_t *value = json_object_get(json_object_get(document, group), key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

const FcSpeedFit *fc_default_speeds(void) {
    static FcSpeedFit fit;
    static gsize ready = 0;
    if (g_once_init_enter(&ready)) {
        json_t *document = json_loads(FC_DEFAULT_SPEEDS[0].text, 0, NULL);
        g_assert(document != NULL);
        for (FcSpeedId id = 0; id < FC_SPEED_COUNT; id++) {
            fit.speeds.value[id] =
                number_in(document, "fitted", FC_SPEEDS[id].name, FC_SPEEDS[id].value);
        }
        for (FcGeneration generation = 0; generation < FC_GENERATION_COUNT; generation++) {
            fit.most_gpus[generation] =
                (int)number_in(document, "most_gpus", FC_GENERATION_NAMES[generation], 0);
        }
        fit.blind_error = number_in(document, "held_out_error", "blind", 0);
        fit.anchored_error = number_in(document, "held_out_error", "anchored", 0);
        json_decref(document);
        g_once_init_leave(&ready, 1);
    }
    return &fit;
}

GString *fc_speed_fit_print(const FcSpeedFit *fit) {
    json_t *fitted = json_object();
    json_t *most_gpus = json_object();
    for (FcSpeedId id = 0; id < FC_SPEED_COUNT; id++) {
        if (FC_SPEEDS[id].spread > 0) {
            json_object_set_new(fitted, FC_SPEEDS[id].name, json_real(fit->speeds.value[id]));
        }
    }
    for (FcGeneration generation = 0; generation < FC_GENERATION_COUNT; generation++) {
        json_object_set_new(most_gpus, FC_GENERATION_NAMES[generation],
                            json_integer(fit->most_gpus[generation]));
    }
    json_t *document =
        json_pack("{so so s{sf sf}}", "fitted", fitted, "most_gpus", most_gpus, "held_out_error",
                  "blind", fit->blind_error, "anchored", fit->anchored_error);
    char *dumped = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(PRINTED_DIGITS));
    GString *text = g_string_append_c(g_string_new(dumped), '\n');
    free(dumped);
    json_decref(document);
    return text;
}
