#include "tests/support/steps.h"

#include "models/training/job_file.h"
#include "tests/support/checks.h"

FcJob make_training_job(const char *source, const char *changes) {
    g_auto(GStrv) words = g_strsplit(changes, " ", -1);
    const char *const *overrides = (const char *const *)words;
    GError *error = NULL;
    FcJob job = {0};
    (void)(source[0] == '<' ? fc_job_parse(source, "job.xml", overrides, &job, &error)
                            : fc_job_load(source, overrides, &job, &error));
    assert_no_error(error);
    return job;
}

FcStep *make_step(const FcPlatform *platform, const FcParameters *parameters, const FcJob *job,
                  int gpus, FcStepOptions options) {
    GError *error = NULL;
    FcStep *step = fc_step_new(platform, parameters, job, gpus, &options, &error);
    assert_no_error(error);
    return step;
}

FcStepTime run_step(FcStep *step, const FcSpeeds *speeds) {
    GError *error = NULL;
    FcStepTime time = {0};
    fc_step_run(step, speeds, 0, NULL, &time, &error);
    assert_no_error(error);
    return time;
}

FcSpeeds ideal_speeds(void) {
    FcSpeeds speeds;
    for (FcSpeedId id = 0; id < FC_SPEED_COUNT; id++) {
        speeds.value[id] = FC_SPEEDS[id].is_rate;
    }
    speeds.value[FC_S_MEMORY] = 1e12;
    return speeds;
}
