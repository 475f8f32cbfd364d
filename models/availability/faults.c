#include "models/availability/faults.h"

const char *const FC_FAULTY_PART_NAMES[] = {"gpu",    "node", "nic", "cable",
                                            "switch", "rack", "job", NULL};
const char *const FC_TAKEN_NAMES[] = {"nothing", "node", "rack", NULL};

G_STATIC_ASSERT(G_N_ELEMENTS(FC_FAULTY_PART_NAMES) == FC_PER_COUNT + 1);
