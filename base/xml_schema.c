#include "base/xml_schema.h"

#include <stdbool.h>

static bool is_named(const xmlNode *node, const char *name) {
    return xmlStrEqual(node->name, BAD_CAST name);
}

static char *borrowed_value(const xmlNode *node, const char *attribute) {
    const xmlAttr *found = xmlHasProp(node, BAD_CAST attribute);
    return found != NULL ? (char *)found->children->content : NULL;
}

static void collect(xmlNode *under, const char *tag, const char *attribute, GPtrArray *values) {
    for (xmlNode *node = xmlFirstElementChild(under); node; node = xmlNextElementSibling(node)) {
        if (is_named(node, tag) && borrowed_value(node, attribute) != NULL) {
            g_ptr_array_add(values, borrowed_value(node, attribute));
        }
        collect(node, tag, attribute, values);
    }
}

static GPtrArray *values_under(xmlNode *under, const char *tag, const char *attribute) {
    GPtrArray *values = g_ptr_array_new();
    collect(under, tag, attribute, values);
    g_ptr_array_add(values, NULL);
    return values;
}

static xmlNode *declaration(const xmlDoc *schema, const char *element) {
    xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(schema));
    while (node != NULL &&
           !(is_named(node, "element") && g_strcmp0(borrowed_value(node, "name"), element) == 0)) {
        node = xmlNextElementSibling(node);
    }
    return node;
}

GPtrArray *fc_schema_elements(const xmlDoc *schema) {
    return values_under(xmlDocGetRootElement(schema), "element", "name");
}

GPtrArray *fc_schema_children(const xmlDoc *schema, const char *element) {
    return values_under(declaration(schema, element), "element", "ref");
}

GPtrArray *fc_schema_attributes(const xmlDoc *schema, const char *element) {
    return values_under(declaration(schema, element), "attribute", "name");
}

const char *fc_schema_parent(const xmlDoc *schema, const char *element) {
    g_autoptr(GPtrArray) elements = fc_schema_elements(schema);
    for (guint i = 0; i + 1 < elements->len; i++) {
        g_autoptr(GPtrArray) children = fc_schema_children(schema, elements->pdata[i]);
        if (g_strv_contains((const char *const *)children->pdata, element)) {
            return elements->pdata[i];
        }
    }
    return NULL;
}
