#pragma once

#include <glib.h>
#include <libxml/tree.h>

/* What an XSD says about names, so that advice on a misspelling needs no second list of them.
 * Arrays are of strings owned by the schema document, and end with NULL. */

GPtrArray *fc_schema_elements(const xmlDoc *schema);
GPtrArray *fc_schema_children(const xmlDoc *schema, const char *element);
GPtrArray *fc_schema_attributes(const xmlDoc *schema, const char *element);

/* NULL for the root. */
const char *fc_schema_parent(const xmlDoc *schema, const char *element);
