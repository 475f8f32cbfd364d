#include "diagnose/logs/line.h"

#include "diagnose/findings/findings.h"

#include <string.h>

/* How far before the level the origin may stand, and how far into a line its date. */
enum { ORIGIN_REACH = 160, DATE_REACH = 200 };

static int read_number(const char *digits) {
    if (!g_ascii_isdigit(*digits)) {
        return -1;
    }
    int64_t number = 0;
    for (; g_ascii_isdigit(*digits); digits++) {
        number = MIN(10 * number + (*digits - '0'), G_MAXINT);
    }
    return (int)number;
}

static const char *digits_before(const char *line, const char *end) {
    while (end > line && g_ascii_isdigit(end[-1])) {
        end--;
    }
    return end;
}

/* Steps back over ":123"; NULL if that is not there. */
static const char *field_before(const char *line, const char *end) {
    const char *digits = digits_before(line, end);
    return digits < end && digits > line && digits[-1] == ':' ? digits - 1 : NULL;
}

static bool is_of_host(char c) {
    return g_ascii_isalnum(c) || c == '-' || c == '.' || c == '_';
}

FcOrigin fc_line_origin(const char *line, const char *level) {
    const char *limit = level - MIN(level - line, ORIGIN_REACH);
    FcOrigin origin = {0};
    for (const char *c = level - 1; c > limit && origin.start == NULL; c--) {
        const char *thread = c[0] == '[' && c[-1] == ' ' ? field_before(line, c - 1) : NULL;
        const char *process = thread != NULL ? field_before(line, thread) : NULL;
        const char *host = process;
        while (host != NULL && host > line && process - host < FC_LONGEST_HOST &&
               is_of_host(host[-1])) {
            host--;
        }
        if (host != process) {
            memcpy(origin.host, host, (size_t)(process - host));
            origin.pid = read_number(process + 1);
            origin.thread = read_number(thread + 1);
            origin.device = MAX(0, read_number(c + 1));
            origin.start = host;
        }
    }
    return origin;
}

bool fc_origin_stands_clear(const char *line, const FcOrigin *origin) {
    const char *end = origin->start;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    if (end == line) {
        return true;
    }
    /* A message that was cut after its device, as in " [3] ", ends like a prefix. */
    if (end - line > 4 && end[-4] == ' ' && end[-3] == '[' && end[-1] == ']') {
        return false;
    }
    return strchr(":])|>Z", end[-1]) != NULL;
}

static bool follows_a_word(const char *line, const char *level) {
    return level - line >= 2 && (g_ascii_isalpha(level[-2]) || strchr("`'\"", level[-1]) != NULL);
}

char *fc_line_find_level(const char *line, char *from) {
    /* Few words have an N, and strchr() starts several times sooner than strstr(). */
    for (char *at = strchr(from, 'N'); at != NULL; at = strchr(at + 1, 'N')) {
        if (at[1] == 'C' &&
            (strncmp(at, "NCCL INFO ", FC_LEVEL_LENGTH) == 0 ||
             strncmp(at, "NCCL WARN ", FC_LEVEL_LENGTH) == 0) &&
            (!follows_a_word(line, at) || fc_line_origin(line, at).start != NULL)) {
            return at;
        }
    }
    return NULL;
}

int fc_number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    return at != NULL ? read_number(at + strlen(label)) : -1;
}

int fc_line_rank(const char *line) {
    static const char *const LABELS[] = {"[rank", "[Rank ", "RankID:"};
    const bool labelled = strstr(line, "ank") != NULL;
    for (size_t i = 0; labelled && i < G_N_ELEMENTS(LABELS); i++) {
        const int rank = fc_number_after(line, LABELS[i]);
        if (rank >= 0) {
            return rank;
        }
    }
    const char *tag = strstr(line, "]<std");
    const char *digits = tag != NULL ? digits_before(line, tag) : line;
    return digits > line && digits[-1] == ',' ? read_number(digits) : -1;
}

int fc_line_task(const char *line) {
    line += strspn(line, " ");
    return strncmp(line + strspn(line, "0123456789"), ": ", 2) == 0 ? read_number(line) : -1;
}

static bool has_form(const char *text, const char *form) {
    for (; *form != '\0'; form++, text++) {
        if (*form == '0'   ? !g_ascii_isdigit(*text)
            : *form == '?' ? *text == '\0'
                           : *text != *form) {
            return false;
        }
    }
    return true;
}

/* As 131 for the last of January, from what stands before a time of day; or 0. */
static int date_before(const char *line, const char *time) {
    enum { LONG_FORM = sizeof "2025-01-31 " - 1, SHORT_FORM = sizeof "01-31 " - 1 };
    if (time - line >= LONG_FORM && has_form(time - LONG_FORM, "0000-00-00?")) {
        return 100 * read_number(time - SHORT_FORM) + read_number(time - 3);
    }
    const char *digits = time > line && time[-1] == ' ' ? digits_before(line, time - 1) : line;
    const bool of_glog = digits > line && strchr("IWEF", digits[-1]) != NULL &&
                         (time - digits == 4 || time - digits == 5);
    return of_glog ? read_number(digits) : 0;
}

double fc_line_time(const char *line) {
    enum { DAYS_PER_MONTH = FC_DAYS_ON_CLOCK / 12 };
    for (const char *colon = strchr(line, ':'); colon != NULL && colon - line < DATE_REACH;
         colon = strchr(colon + 1, ':')) {
        const int date =
            colon - line >= 2 && has_form(colon - 2, "00:00:00") ? date_before(line, colon - 2) : 0;
        if (date <= 100) {
            continue;
        }
        const int day = (date / 100 - 1) * DAYS_PER_MONTH + date % 100;
        const double minutes = (day * 24.0 + read_number(colon - 2)) * 60 + read_number(colon + 1);
        /* CANN writes 57.070.463 for 57.070463 s. */
        const char *seconds = colon + 4;
        const double micros = has_form(seconds, "00.000.000") ? read_number(seconds + 7) : 0;
        return minutes * 60 + MIN(g_ascii_strtod(seconds, NULL), 60) + micros * 1e-6;
    }
    return 0;
}
