#include "library/error.h"

struct fabricast_error {
    fabricast_status status;
    char *message;
};

G_DEFINE_QUARK(fabricast_misuse, fc_misuse)

fabricast_error *fc_public_error(GError *cause) {
    if (cause == NULL) {
        return NULL;
    }
    fabricast_error *error = g_new0(fabricast_error, 1);
    error->status = cause->domain == fc_misuse_quark()                 ? FABRICAST_MISUSE
                    : g_error_matches(cause, FC_ERROR, FC_ERROR_INPUT) ? FABRICAST_BAD_INPUT
                                                                       : FABRICAST_SYSTEM;
    error->message = g_utf8_make_valid(cause->message, -1);
    g_error_free(cause);
    return error;
}

fabricast_status fabricast_error_status(const fabricast_error *error) {
    return error != NULL ? error->status : FABRICAST_OK;
}

const char *fabricast_error_message(const fabricast_error *error) {
    return error != NULL ? error->message : "";
}

void fabricast_error_free(fabricast_error *error) {
    if (error != NULL) {
        g_free(error->message);
        g_free(error);
    }
}
