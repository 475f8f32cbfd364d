#include "models/availability/chain/stream.h"

#include "base/names.h"
#include "base/xml_schema.h"
#include "base/xml_syntax.h"

#include <string.h>

#define SPACES " \t\r\n"

/* How libxml2 hands over an attribute. */
typedef struct {
    const char *name;
    const char *prefix;
    const char *uri;
    const char *value;
    const char *end;
} Attribute;

typedef struct {
    const char *origin;
    const char *const *elements;
    GPtrArray *attributes; /* for each element, a GPtrArray of names */
    GString *values[FC_RECORD_ATTRIBUTES];
    int depth;
    FcRecordVisitor *visit;
    void *data;
} Stream;

/* A large file makes tens of millions of these tests, and the first letter settles most. */
static bool same(const char *a, const char *b) {
    return *a == *b && strcmp(a, b) == 0;
}

const char *fc_record_text(const FcChainRecord *record, const char *attribute) {
    int index = 0;
    while (!same(record->names[index], attribute)) {
        index++;
    }
    return record->values[index];
}

static int find_name(const char *name, const char *const *names) {
    for (int i = 0; names[i] != NULL; i++) {
        if (same(name, names[i])) {
            return i;
        }
    }
    return fc_name_find(name, names);
}

static bool take_attribute(Stream *stream, const Attribute *given, FcChainRecord *record,
                           GError **error) {
    const int index = find_name(given->name, record->names);
    if (index < 0) {
        g_autofree char *advice = fc_name_advice(given->name, record->names);
        return fc_fail(error, "unknown attribute '%s'; %s", given->name, advice);
    }
    if (record->values[index] != NULL) {
        return fc_fail(error, "'%s' is given twice; keep one", record->names[index]);
    }
    GString *value = g_string_truncate(stream->values[index], 0);
    g_string_append_len(value, given->value, given->end - given->value);
    record->values[index] = g_strstrip(value->str);
    return true;
}

static bool take_element(Stream *stream, const char *name, int line, const xmlChar **attributes,
                         int count, GError **error) {
    const char *root = stream->elements[0];
    const int index = find_name(name, stream->elements);
    if (stream->depth == 0 && index != 0) {
        return fc_fail(error, "this is not a %s file, which starts with <%s format=\"1\">", root,
                       root);
    }
    if (stream->depth > 0 && index <= 0) {
        g_autofree char *advice = fc_name_advice(name, stream->elements + 1);
        return fc_fail(error, "unknown element inside <%s>; %s", root, advice);
    }
    if (stream->depth > 1) {
        return fc_fail(error, "it belongs directly in <%s>; end the element before it with '/>'",
                       root);
    }
    const GPtrArray *names = stream->attributes->pdata[index];
    FcChainRecord record = {
        stream->elements[index], line, (const char *const *)names->pdata, {NULL}};
    GError *refusal = NULL;
    for (int i = 0; i < count; i++) {
        Attribute given;
        memcpy(&given, (const char *)attributes + sizeof given * i, sizeof given);
        if (given.prefix == NULL) {
            (void)take_attribute(stream, &given, &record, refusal == NULL ? &refusal : NULL);
        }
    }
    /* A later format explains the root's unknown attributes, so its version is judged first. */
    if ((refusal == NULL || stream->depth == 0) && !stream->visit(&record, stream->data, error)) {
        g_clear_error(&refusal);
        return false;
    }
    if (refusal != NULL) {
        g_propagate_error(error, refusal);
    }
    return refusal == NULL;
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri, int namespace_count G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int count,
                     int defaulted G_GNUC_UNUSED, const xmlChar **attributes) {
    FcXmlScan *scan = data;
    Stream *stream = scan->data;
    const int line = fc_xml_scan_line(scan);
    if (uri != NULL) {
        fc_xml_scan_refuse(scan, "the format has no namespace; remove xmlns and any prefix");
    }
    if (scan->error == NULL &&
        !take_element(stream, (const char *)name, line, attributes, count, &scan->error)) {
        g_prefix_error(&scan->error, "%s:%d: <%s>: ", stream->origin, line, (const char *)name);
    }
    stream->depth++;
}

static void on_end(void *data, const xmlChar *name G_GNUC_UNUSED,
                   const xmlChar *prefix G_GNUC_UNUSED, const xmlChar *uri G_GNUC_UNUSED) {
    Stream *stream = ((FcXmlScan *)data)->data;
    stream->depth--;
}

static void on_text(void *data, const xmlChar *text, int length) {
    for (int i = 0; i < length; i++) {
        if (!g_ascii_isspace(text[i])) {
            fc_xml_scan_refuse(data,
                               "there is text between the tags; put it in a <!-- comment -->");
        }
    }
}

bool fc_stream_records(const char *text, const char *origin, const char *schema,
                       FcRecordVisitor *visit, void *data, GError **error) {
    xmlDoc *names = fc_xml_parse_tree(schema, "schema", false, NULL);
    g_autoptr(GPtrArray) elements = fc_schema_elements(names);
    g_autoptr(GPtrArray) attributes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; elements->pdata[i] != NULL; i++) {
        GPtrArray *known = fc_schema_attributes(names, elements->pdata[i]);
        g_assert(known->len <= FC_RECORD_ATTRIBUTES + 1);
        g_ptr_array_add(attributes, known);
    }
    Stream stream = {.origin = origin,
                     .elements = (const char *const *)elements->pdata,
                     .attributes = attributes,
                     .visit = visit,
                     .data = data};
    for (int i = 0; i < FC_RECORD_ATTRIBUTES; i++) {
        stream.values[i] = g_string_new(NULL);
    }
    const xmlSAXHandler handler = {
        .startElementNs = on_start, .endElementNs = on_end, .characters = on_text};
    const bool read = fc_xml_scan(text, origin, &handler, &stream, error);
    for (int i = 0; i < FC_RECORD_ATTRIBUTES; i++) {
        g_string_free(stream.values[i], TRUE);
    }
    xmlFreeDoc(names);
    return read;
}

bool fc_stream_has_root(const char *text, const char *name) {
    const char *tag = strchr(text, '<');
    while (tag != NULL && (tag[1] == '?' || tag[1] == '!')) {
        const char *end = strncmp(tag, "<!--", 4) == 0 ? strstr(tag, "-->") : tag + 1;
        tag = end != NULL ? strchr(end, '<') : NULL;
    }
    g_autofree char *root = tag != NULL ? g_strndup(tag + 1, strcspn(tag + 1, SPACES "/>")) : NULL;
    return root != NULL && fc_name_equal(root, name);
}
