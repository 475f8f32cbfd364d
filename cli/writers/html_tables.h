#pragma once

#include "base/report.h"

void fc_html_tables(const FcReport *report, GString *out);
void fc_html_inputs(const FcReport *report, GString *out);
