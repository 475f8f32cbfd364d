#pragma once

#include "base/error.h"

#include <libxml/parser.h>

/* The one place where libxml2 parses. No entity can be declared, and nothing that a document names
 * is ever opened. */

#if LIBXML_VERSION >= 21200
typedef const xmlError *FcLibxmlError;
#else
typedef xmlError *FcLibxmlError;
#endif

/* `text` is UTF-8, whatever it declares. Errors begin "ORIGIN:LINE: ". */
xmlDoc *fc_xml_parse_tree(const char *text, const char *origin, bool may_name_dtd, GError **error);

/* Hands a document to the element and text callbacks of `handler`, and builds no tree. Their first
 * argument is an FcXmlScan. One that sets its `error` ends the scan. */
typedef struct {
    void *data;
    GError *error;
} FcXmlScan;

bool fc_xml_scan(const char *text, const char *origin, const xmlSAXHandler *handler, void *data,
                 GError **error);

int fc_xml_scan_line(const FcXmlScan *scan);

/* Sets the error, with the place before it, unless there is one. */
void fc_xml_scan_refuse(FcXmlScan *scan, const char *message);
