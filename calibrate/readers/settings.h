#pragma once

#include "calibrate/readers/source.h"

/* The environment variables that a log shows, as a table of name to value. */

GHashTable *fc_settings_new(void);
void fc_settings_set(GHashTable *settings, const char *name, const char *value);
void fc_settings_copy(GHashTable *to, GHashTable *from);

/* Takes each NAME=VALUE of an echoed command or a banner. */
void fc_settings_take_assignments(GHashTable *settings, const char *line);

/* Sets the algorithm, protocol and channels of `row` where the settings pin one value for its
 * collective, and warns of the settings that a row cannot carry. */
void fc_settings_apply(GHashTable *settings, FcSource *source, FcMeasurement *row);
