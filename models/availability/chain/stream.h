#pragma once

#include "base/error.h"

/* Reads an XML document that is a root and a list of empty elements, one element at a time. As the
 * tree that base/xml.h builds, a million transitions would take more than a gigabyte. Names are
 * read as loosely as there, and nothing in a document can reach the network or another file. */

#define FC_RECORD_ATTRIBUTES 4

typedef struct {
    const char *element; /* in the schema's spelling, as are `names` */
    int line;
    const char *const *names;
    const char *values[FC_RECORD_ATTRIBUTES];
} FcChainRecord;

/* Without surrounding spaces; NULL when absent. It lasts as long as the visit. */
const char *fc_record_text(const FcChainRecord *record, const char *attribute);

/* The file, line and element are put before its error. */
typedef bool FcRecordVisitor(const FcChainRecord *record, void *data, GError **error);

/* Visits the root, then its children. `schema` declares each element globally, the root first. */
bool fc_stream_records(const char *text, const char *origin, const char *schema,
                       FcRecordVisitor *visit, void *data, GError **error);

/* It looks no further than the root's name, so the rest may be malformed. */
bool fc_stream_has_root(const char *text, const char *name);
