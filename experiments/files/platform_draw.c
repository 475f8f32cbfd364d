#include "experiments/files/picture.h"
#include "experiments/request/command.h"
#include "experiments/subjects/calls.h"
#include "models/calibration/trust.h"

#define DEFAULT_BYTES ((int64_t)1 << 30)

static const FcField FORMAT = {
    "format", 0, "FORMAT", "svg or dot (default: by the ending of -o, else svg)", FC_INTO(format)};
static const FcField SIZE = {"size", 0, "SIZE",
                             "of the collective, which decides its algorithm (default: 1G)",
                             FC_INTO(bytes)};

static void free_picture(FcPicture *picture) {
    fc_link_load_clear(&picture->load);
    g_clear_pointer(&picture->calls, g_array_unref);
    g_clear_pointer(&picture->setting, fc_setting_free);
    g_free(picture);
}

static bool draw_platform(const FcRequest *request, FcReport *report, GError **error) {
    FcPicture *picture = report->picture = g_new0(FcPicture, 1);
    report->free_picture = free_picture;
    picture->setting = fc_setting_load(request, report, error);
    if (picture->setting == NULL) {
        return false;
    }
    if (fc_first_given(request, FC_FIELDS(FC_TRAFFIC_FIELDS, &SIZE)) == NULL) {
        fc_warn_of_idle_fields(request, FC_FIELDS(&FC_FIELD_CALIBRATION, &FC_FIELD_SEED),
                               "in a picture without a collective; add --op", report->warnings);
        return true;
    }
    FcRequest sized = *request;
    sized.bytes = request->bytes > 0 ? request->bytes : DEFAULT_BYTES;
    picture->calls = fc_read_calls(&sized, picture->setting, report, error);
    if (picture->calls == NULL ||
        !fc_link_load(&g_array_index(picture->calls, FcCall, 0), picture->setting->parameters,
                      &picture->load, error)) {
        return false;
    }
    fc_warn_of_sampling(picture->load.traffic->sampled, &picture->load.choice, report->warnings);
    return true;
}

const FcCommand FC_PLATFORM_DRAW_COMMAND = {
    .name = "platform draw",
    .summary = "a picture of the node and the fabric, with a collective's rings and hot links",
    .example = "-p h200-fattree-1024 --op all_reduce --algo ring -o fabric.svg",
    .fields = FC_FIELDS(FC_SETTING_FIELDS, &SIZE, FC_TRAFFIC_FIELDS),
    .format = &FORMAT,
    .formats = (const char *const[]){"svg", "dot", NULL},
    .run = draw_platform,
};
