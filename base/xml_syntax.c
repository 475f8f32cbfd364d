#include "base/xml_syntax.h"

#include <libxml/SAX2.h>
#include <string.h>

enum { DEEPEST = 64, MOST_TAGS = 2000000, MOST_TREE_ATTRIBUTES = 10000000, MOST_ATTRIBUTES = 256 };

#define SPACES " \t\r\n"

typedef struct {
    FcXmlScan scan; /* first, so that each can stand for the other */
    const char *origin;
    const char *unread;
    const char *declaration_end;
    bool may_name_dtd;
    xmlParserCtxt *parser;
} Parse;

static Parse *parse_of(void *parser) {
    return ((xmlParserCtxt *)parser)->_private;
}

int fc_xml_scan_line(const FcXmlScan *scan) {
    return xmlSAX2GetLineNumber(((const Parse *)scan)->parser);
}

/* Later complaints are echoes of the first. */
void fc_xml_scan_refuse(FcXmlScan *scan, const char *message) {
    if (scan->error == NULL) {
        (void)fc_fail(&scan->error, "%s:%d: %s", ((Parse *)scan)->origin, fc_xml_scan_line(scan),
                      message);
    }
}

/* It comes before anything in the brackets is read. */
static void on_doctype(void *data, const xmlChar *name G_GNUC_UNUSED,
                       const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id) {
    Parse *parse = data;
    if (*parse->parser->input->cur == '[' || (system_id != NULL && !parse->may_name_dtd)) {
        fc_xml_scan_refuse(data, "entities and other DOCTYPE declarations are not read; remove "
                                 "the DOCTYPE and write the values in place");
        xmlStopParser(parse->parser);
    }
}

static void on_complaint(void *data, FcLibxmlError report) {
    /* Where a DTD is named, libxml2 drops an unknown entity from the text and goes on. */
    if (report->level >= XML_ERR_ERROR || report->code == XML_WAR_UNDECLARED_ENTITY) {
        g_autofree char *cause = g_strdelimit(g_strchomp(g_strdup(report->message)), "\n", ' ');
        const char *at = (const char *)((Parse *)data)->parser->input->cur;
        const bool curly = g_str_has_prefix(at, "“") || g_str_has_prefix(at, "”") ||
                           g_str_has_prefix(at, "„") || g_str_has_prefix(at, "‘");
        g_autofree char *message = g_strdup_printf(
            "malformed XML (%s); %s", cause,
            curly ? "make the curly quotes straight" : "check the tags and quotes up to this line");
        fc_xml_scan_refuse(data, message);
    }
}

/* The callbacks that build a tree must be given the parser. */
static void on_tree_doctype(void *parser, const xmlChar *name, const xmlChar *public_id,
                            const xmlChar *system_id) {
    on_doctype(parse_of(parser), name, public_id, system_id);
}

static void on_tree_complaint(void *parser, FcLibxmlError report) {
    /* A prefix that is not declared stays in the name, for the reader to judge. */
    if (report->domain != XML_FROM_NAMESPACE) {
        on_complaint(parse_of(parser), report);
    }
}

/* The declaration is blanked, keeping the line numbers: the text is UTF-8 by now, and pasted files
 * often have blank lines before it, which XML forbids. */
static int read_more(void *data, char *buffer, int room) {
    Parse *parse = data;
    const size_t length = parse->scan.error == NULL ? strnlen(parse->unread, room) : 0;
    memcpy(buffer, parse->unread, length);
    for (size_t i = 0; i < length && parse->unread + i < parse->declaration_end; i++) {
        buffer[i] = buffer[i] == '\n' ? '\n' : ' ';
    }
    parse->unread += length;
    return (int)length;
}

static int line_at(const char *text, const char *place) {
    int line = 1;
    for (; text < place; text++) {
        line += *text == '\n';
    }
    return line;
}

/* Steps from a '<' to the end of its tag, and counts the values in quotes. */
static const char *end_of_tag(const char *at, int *attributes) {
    if (strncmp(at, "<!--", strlen("<!--")) == 0) {
        const char *end = strstr(at + strlen("<!--"), "-->");
        return end != NULL ? end : at + strlen(at);
    }
    for (at++; *(at += strcspn(at, "<>\"'")) == '"' || *at == '\''; ++*attributes) {
        const char quote = *at++;
        at += strcspn(at, quote == '"' ? "\"<" : "'<");
        at += *at == quote;
    }
    return at;
}

/* Counted beforehand: libxml2 takes a time that grows with the square of a tag's attributes before
 * any callback sees them, and a tree takes thirty times the room of its text. */
static bool check_size(const char *text, const char *origin, bool as_tree, GError **error) {
    int tags = 0;
    int all_attributes = 0;
    int depth = 0;
    for (const char *tag = strchr(text, '<'); tag != NULL;) {
        int attributes = 0;
        const char *end = end_of_tag(tag, &attributes);
        depth += tag[1] == '/' ? -1 : strchr("!?", tag[1]) == NULL && end[-1] != '/';
        tags += as_tree;
        all_attributes += as_tree ? attributes : 0;
        if (attributes > MOST_ATTRIBUTES || depth > DEEPEST) {
            return fc_fail(error,
                           "%s:%d: a tag may have %d attributes and lie %d deep; check that each "
                           "ends, with '/>' or a closing tag",
                           origin, line_at(text, tag), MOST_ATTRIBUTES, DEEPEST);
        }
        if (tags > MOST_TAGS || all_attributes > MOST_TREE_ATTRIBUTES) {
            return fc_fail(error, "%s:%d: a file may have %d tags and %d attributes; shorten it",
                           origin, line_at(text, tag), MOST_TAGS, MOST_TREE_ATTRIBUTES);
        }
        tag = strchr(end, '<');
    }
    return true;
}

/* With no `document`, the handler's callbacks are given the scan. */
static bool run(Parse *parse, xmlSAXHandler *handler, xmlDoc **document, GError **error) {
    const char *text = parse->unread;
    const char *start = text + strspn(text, SPACES);
    const bool declared = strncmp(start, "<?xml", 5) == 0 && g_ascii_isspace(start[5]);
    const char *end = declared ? strstr(start, "?>") : NULL;
    parse->declaration_end = end != NULL ? end + 2 : text;
    if (parse->declaration_end[strspn(parse->declaration_end, SPACES)] == '\0') {
        return fc_fail(error, "%s:1: the file is empty; see docs/ for its format", parse->origin);
    }
    if (!check_size(text, parse->origin, document != NULL, error)) {
        return false;
    }
    handler->initialized = XML_SAX2_MAGIC;
    handler->internalSubset = document != NULL ? on_tree_doctype : on_doctype;
    handler->serror = document != NULL ? on_tree_complaint : on_complaint;
    handler->externalSubset = NULL;
    handler->resolveEntity = NULL;
    xmlInitParser();
    parse->parser = xmlCreateIOParserCtxt(handler, document != NULL ? NULL : parse, read_more, NULL,
                                          parse, XML_CHAR_ENCODING_NONE);
    parse->parser->_private = parse;
    /* No entity can be declared, so NOENT expands only the likes of &amp;. */
    xmlCtxtUseOptions(parse->parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_BIG_LINES);
    if (xmlParseDocument(parse->parser) != 0) {
        fc_xml_scan_refuse(&parse->scan,
                           "malformed XML; check the tags and quotes up to this line");
    }
    if (document != NULL && parse->scan.error == NULL) {
        *document = g_steal_pointer(&parse->parser->myDoc);
    }
    xmlFreeDoc(parse->parser->myDoc);
    xmlFreeParserCtxt(parse->parser);
    if (parse->scan.error != NULL) {
        g_propagate_error(error, parse->scan.error);
        return false;
    }
    return true;
}

xmlDoc *fc_xml_parse_tree(const char *text, const char *origin, bool may_name_dtd, GError **error) {
    xmlSAXHandler handler = {0};
    (void)xmlSAXVersion(&handler, 2);
    xmlDoc *document = NULL;
    (void)run(&(Parse){.origin = origin, .unread = text, .may_name_dtd = may_name_dtd}, &handler,
              &document, error);
    return document;
}

bool fc_xml_scan(const char *text, const char *origin, const xmlSAXHandler *handler, void *data,
                 GError **error) {
    xmlSAXHandler own = *handler;
    return run(&(Parse){.scan.data = data, .origin = origin, .unread = text}, &own, NULL, error);
}
