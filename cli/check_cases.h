#pragma once

#include "cli/flags/arguments.h"
#include "experiments/check/judge.h"

/* Runs and judges every case, once all their flags are known to be good and no output of
 * `arguments` would replace a file that they read. Their warnings go to the judgement's. */
bool fc_run_cases(const FcCheckFile *file, const FcArguments *arguments, FcJudgement *judgement,
                  GError **error);
