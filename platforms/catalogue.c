#include "platforms/catalogue.h"

#include <stddef.h>

const char *const FC_GENERATION_NAMES[] = {"ampere", "hopper", "blackwell", "ascend", NULL};

const char *const FC_CATALOGUE_NAMES[] = {"a100",  "h100",        "h800",        "h200", "b200",
                                          "gb200", "ascend-910b", "ascend-910c", NULL};

/* NVIDIA: the datasheets as collected in github.com/stas00/ml-engineering; the H800 from trade
 * articles. Huawei: a third party's transcription of the Atlas 800T A2 (910B3) and A3
 * specifications, with their two-way link rates halved. A 910C is one package of two dies. */
const FcAccelerator FC_CATALOGUE[] = {
    {FC_AMPERE, 312e12, 0, 80e9, 2.0e12, FC_SCALE_UP_SWITCH, 300e9},
    {FC_HOPPER, 989e12, 1979e12, 80e9, 3.35e12, FC_SCALE_UP_SWITCH, 450e9},
    {FC_HOPPER, 989e12, 1979e12, 80e9, 3.35e12, FC_SCALE_UP_SWITCH, 200e9},
    {FC_HOPPER, 989e12, 1979e12, 141e9, 4.8e12, FC_SCALE_UP_SWITCH, 450e9},
    {FC_BLACKWELL, 2250e12, 4500e12, 180e9, 8.0e12, FC_SCALE_UP_SWITCH, 900e9},
    {FC_BLACKWELL, 2500e12, 5000e12, 186e9, 8.0e12, FC_SCALE_UP_SWITCH, 900e9},
    {FC_ASCEND, 313e12, 0, 64e9, 1.6e12, FC_SCALE_UP_MESH, 196e9},
    {FC_ASCEND, 752e12, 0, 128e9, 3.2e12, FC_SCALE_UP_SWITCH, 392e9},
};
