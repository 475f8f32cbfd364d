#include "tuner/table.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LINE_ROOM = 1024, MOST_LINES = 100000, MOST_CHANNELS = 64 };
enum { COLLECTIVE, RANKS, NODES, LEAST, MOST, ALGORITHM, PROTOCOL, CHANNELS, FIELD_COUNT };

#define SEPARATORS " \t\r\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *const COLLECTIVES[] = {"broadcast",      "reduce",     "all_gather",
                                          "reduce_scatter", "all_reduce", NULL};
static const char *const ALGORITHMS[] = {"Tree", "Ring",     "CollNetDirect", "CollNetChain",
                                         "NVLS", "NVLSTree", "PAT",           NULL};
static const char *const PROTOCOLS[] = {"LL", "LL128", "Simple", NULL};

static bool read_name(const char *word, const char *const *names, int *index) {
    for (*index = 0; names[*index] != NULL && strcasecmp(word, names[*index]) != 0; (*index)++) {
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

static void read_lines(FILE *file, size_t ranks, size_t nodes, FcTunerTable *table) {
    char line[LINE_ROOM];
    bool titled = false;
    while (table->fault == NULL && fgets(line, sizeof line, file) != NULL) {
        const bool cut = strchr(line, '\n') == NULL && !feof(file);
        const size_t mark = strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0
                                ? strlen(BYTE_ORDER_MARK)
                                : 0;
        char *words[FIELD_COUNT] = {NULL};
        const int count = split(line + mark, words);
        size_t format = 0;
        if (++table->fault_line > MOST_LINES || cut) {
            table->fault = "too many lines, or one that is too long or not plain text";
        } else if (count > 0 && !titled) {
            titled = count == 2 && strcasecmp(words[0], FC_TUNER_TITLE) == 0 &&
                     read_number(words[1], FC_TUNER_FORMAT, &format) && format > 0;
            table->fault = titled ? NULL : "no title of a format that this plugin reads";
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
