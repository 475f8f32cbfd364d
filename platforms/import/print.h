#pragma once

#include "platforms/import/sheet.h"
#include "platforms/import/wiring.h"

/* The cluster file, with its sources, assumptions and faults in comments. It has a graph if the
 * sheet has that element. The caller frees it. */
GString *fc_print_cluster(const FcSurvey *survey, const FcSheet *sheet, const FcWiring *wiring);
