#include "tuner/table.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LINE_ROOM = 1024, MOST_LINES = 100000, MOST_CHANNELS = 64 };
enum { COLLECTIVE, RANKS, NODES, LEAST, MOST, ALGORITHM, PROTOCOL, CHANNELS, FIELD_COUNT };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define SEPARATORS " \t" NO_BREAK_SPACE BYTE_ORDER_MARK

static const char *const COLLECTIVES[] = {"broadcast",      "reduce",     "all_gather",
                                          "reduce_scatter", "all_reduce", NULL};
static const char *const ALGORITHMS[] = {"Tree", "Ring",     "CollNetDirect", "CollNetChain",
                                         "NVLS", "NVLSTree", "PAT",           NULL};
static const char *const PROTOCOLS[] = {"LL", "LL128", "Simple", NULL};

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* strcasecmp() follows the job's locale, and in Turkish "RING" is not "ring". */
static bool same_word(const char *a, const char *b) {
    for (; *a != '\0' && lower(*a) == lower(*b); a++, b++) {
    }
    return *a == *b;
}

static bool read_name(const char *word, const char *const *names, int *index) {
    for (*index = 0; names[*index] != NULL && !same_word(word, names[*index]); (*index)++) {
    }
    return names[*index] != NULL;
}

static bool read_number(const char *word, size_t most, size_t *number) {
    errno = 0;
    const unsigned long long value = strtoull(word, NULL, 10);
    *number = (size_t)value;
    return word[strspn(word, "0123456789")] == '\0' && errno == 0 && value <= most;
}

/* Returns how many words there are, of which it keeps the first FIELD_COUNT. */
static int split(char *line, char *words[FIELD_COUNT]) {
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    int count = 0;
    for (char *word = strtok_r(line, SEPARATORS, &rest); word != NULL;
         word = strtok_r(NULL, SEPARATORS, &rest), count++) {
        if (count < FIELD_COUNT) {
            words[count] = word;
        }
    }
    return count;
}

static const char *take_row(char *const words[FIELD_COUNT], size_t ranks, size_t nodes,
                            FcTunerTable *table) {
    FcTunerRow row;
    size_t own_ranks = 0;
    size_t own_nodes = 0;
    size_t channels = 0;
    if (!read_name(words[COLLECTIVE], COLLECTIVES, &row.collective) ||
        !read_name(words[ALGORITHM], ALGORITHMS, &row.algorithm) ||
        !read_name(words[PROTOCOL], PROTOCOLS, &row.protocol)) {
        return "an unknown collective, algorithm or protocol";
    }
    if (!read_number(words[RANKS], SIZE_MAX, &own_ranks) ||
        !read_number(words[NODES], SIZE_MAX, &own_nodes) ||
        !read_number(words[LEAST], SIZE_MAX, &row.least_bytes) ||
        !read_number(words[MOST], SIZE_MAX, &row.most_bytes) ||
        !read_number(words[CHANNELS], MOST_CHANNELS, &channels)) {
        return "a number that is not whole, or more than 64 channels";
    }
    if ((own_ranks != 0 && own_ranks != ranks) || (own_nodes != 0 && own_nodes != nodes)) {
        return NULL;
    }
    FcTunerRow *rows = realloc(table->rows, (table->count + 1) * sizeof *rows);
    if (rows == NULL) {
        return "no memory";
    }
    row.channels = (int)channels;
    rows[table->count++] = row;
    table->rows = rows;
    return NULL;
}

/* Up to an LF, a CRLF or a CR. False at the end of the file. */
static bool read_line(FILE *file, char line[LINE_ROOM], const char **fault) {
    size_t length = 0;
    int letter = getc(file);
    const bool any = letter != EOF;
    for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getc(file)) {
        if (letter == '\0' || length + 1 == LINE_ROOM) {
            *fault = letter == '\0' ? "UTF-16 or binary data; save it as UTF-8"
                                    : "a line that is too long";
            break;
        }
        line[length++] = (char)letter;
    }
    line[length] = '\0';
    if (letter == '\r' && (letter = getc(file)) != '\n' && letter != EOF) {
        (void)ungetc(letter, file);
    }
    return any;
}

static void read_lines(FILE *file, size_t ranks, size_t nodes, FcTunerTable *table) {
    char line[LINE_ROOM];
    bool titled = false;
    while (table->fault == NULL && read_line(file, line, &table->fault)) {
        char *words[FIELD_COUNT] = {NULL};
        const int count = split(line, words);
        size_t format = 0;
        if (++table->fault_line > MOST_LINES || table->fault != NULL) {
            table->fault = table->fault != NULL ? table->fault : "too many lines";
        } else if (count > 0 && !titled) {
            titled = count == 2 && same_word(words[0], FC_TUNER_TITLE) &&
                     read_number(words[1], SIZE_MAX, &format) && format > 0;
            table->fault = !titled ? "no title of a format that this plugin reads"
                           : format > FC_TUNER_FORMAT
                               ? "a later format than this plugin reads; upgrade Fabricast"
                               : NULL;
        } else if (count > 0) {
            table->fault = count == FIELD_COUNT ? take_row(words, ranks, nodes, table)
                                                : "a row without its eight fields";
        }
    }
    table->fault = titled || table->fault != NULL ? table->fault : "it is empty";
}

FcTunerTable fc_tuner_table_read(const char *path, size_t ranks, size_t nodes) {
    FcTunerTable table = {0};
    struct stat facts;
    /* Opening a pipe would hang the job. */
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "r") : NULL;
    if (file == NULL) {
        return (FcTunerTable){.fault = "no file that can be read"};
    }
    read_lines(file, ranks, nodes, &table);
    table.fault = ferror(file) ? "an error in reading" : table.fault;
    (void)fclose(file);
    table.count = table.fault == NULL ? table.count : 0;
    return table;
}
