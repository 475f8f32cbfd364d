#pragma once

#include "platforms/import/nics.h"
#include "platforms/import/sheet.h"

/* Fills in the accelerators and their scale-up links, as far as the node files allow, and reports
 * a GPU with fewer links or lanes than its fellows. */
void fc_settle_accelerators(FcSurvey *survey, FcSheet *sheet);

/* Fills in what the fabric has not said of the NICs. A lone node that shows none, and is not
 * `wired` to a switch, gets none. */
void fc_settle_nics(const FcNicChoice *choice, bool wired, FcSheet *sheet);
