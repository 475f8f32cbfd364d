#pragma once

#include "sim/plan.h"

/* Folding shrinks a plan without changing any task's start or end. */

/* Tasks that are alike in every respect (size, what they wait for, links of like capacity shared
 * with like tasks) become one task with all their loads. Fills `folded_task[task]`, with the
 * classes numbered in order of their first tasks. */
FcPlan *fc_fold_tasks(const FcPlan *plan, int *folded_task);

/* Drops links that have no weight on them and divides each link's weights by their common factor.
 * With `merge`, of links that the same tasks load in the same proportions only the tightest stays.
 */
void fc_fold_links(FcPlan *plan, bool merge);

/* Drops links that the plan's flows would not fill if all ran at once, each at its greatest rate.
 * No task may be added afterwards. */
void fc_drop_roomy_links(FcPlan *plan);

/* Drops links that cannot be full before the load sets' tightest links are. */
void fc_drop_implied_links(FcPlan *plan);

/* Also drops each link that can never be full before some other is. It takes longer, so it is for
 * plans that use few load sets many times. */
void fc_drop_outweighed_links(FcPlan *plan);

/* Unlike the above, this can shorten the plan's time. It keeps only the links that are among the
 * `most` that are likeliest to hold some load set back. */
void fc_keep_busiest_links(FcPlan *plan, int most);
