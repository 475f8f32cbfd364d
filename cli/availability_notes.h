#pragma once

#include "cli/fault_case.h"

/* Says in words what was modelled, and warns of what was left out or can have no effect. */
void fc_describe_fault_case(const FcArguments *arguments, const FcFaultCase *fault_case,
                            FcReport *report);
