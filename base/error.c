#include "base/error.h"

G_DEFINE_QUARK(fabricast_error, fc_error)
