#pragma once

#include "base/xml.h"
#include "models/training/job.h"

/* Private to the job reader: the two kinds of job, and what their readers share. */

bool fc_job_read_transformer(const FcXml *xml, FcJob *job, GError **error);
bool fc_job_read_phases(const FcXml *xml, xmlNode *element, FcJob *job, GError **error);

/* Both leave their output alone when the attribute is absent. */
bool fc_job_read_name(const FcXml *xml, const xmlNode *element, char name[FC_NAME_ROOM],
                      GError **error);
bool fc_job_read_size(const FcXml *xml, const xmlNode *element, const char *attribute,
                      int64_t *bytes, GError **error);
