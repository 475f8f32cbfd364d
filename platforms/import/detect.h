#pragma once

#include "platforms/import/survey.h"

/* Adds what this machine's programs and files say. Each program gets `seconds`. `sysfs` is where
 * /sys is. Adds a row of `source`, `found` and `detail` to `attempts` for each thing tried, and
 * fails as the system's fault when none gives anything. */
bool fc_survey_detect(FcSurvey *survey, const char *sysfs, double seconds, json_t *attempts,
                      GError **error);
