#include "models/availability/chain/file.h"

#include "base/embedded.h"
#include "base/names.h"
#include "base/report.h"
#include "base/units.h"
#include "models/availability/chain/stream.h"

#include <string.h>

extern const FcEmbeddedFile FC_CHAIN_SCHEMA[];

/* Per second. Within these, no sum or ratio of rates leaves a double's range. */
#define SLOWEST_RATE 1e-30
#define FASTEST_RATE 1e12
#define LARGEST_REWARD 1e30
#define REMEMBERED_RATES 4096
#define NAMED_IN_A_LIST 4
#define NONE (-1)

typedef struct {
    int line; /* of its <state>, or else of its first mention */
    bool declared;
} Mention;

typedef struct {
    FcChainFile *file;
    const char *origin;
    GHashTable *numbers; /* a state's name -> its number + 1 */
    GArray *mentions;    /* Mention, by state */
    GHashTable *rates;   /* text -> double; a large chain repeats a few rates */
    bool start_given;
    bool loop_seen;
} Reader;

static Mention *mention_of(const Reader *reader, int state) {
    return &g_array_index(reader->mentions, Mention, state);
}

static const char *name_of(const Reader *reader, int state) {
    return reader->file->state_names->pdata[state];
}

static bool blame(const char *attribute, GError **error) {
    g_prefix_error(error, "%s: ", attribute);
    return false;
}

/* A transition may name a state that is declared further down. */
static bool find_state(Reader *reader, const FcChainRecord *record, const char *attribute,
                       int *state, GError **error) {
    const char *name = fc_record_text(record, attribute);
    if (name == NULL || *name == '\0') {
        return fc_fail(error, "'%s' is missing; add it, like %s=\"working\"", attribute, attribute);
    }
    *state = GPOINTER_TO_INT(g_hash_table_lookup(reader->numbers, name)) - 1;
    if (*state != NONE) {
        return true;
    }
    FcChainFile *file = reader->file;
    if (fc_chain_states(file->chain) == FC_CHAIN_MOST_STATES) {
        return fc_fail(error,
                       "the chain is past the limit of %d states; count alike parts together, "
                       "rather than giving each its own states",
                       FC_CHAIN_MOST_STATES);
    }
    *state = fc_chain_add_state(file->chain);
    char *kept = g_strdup(name);
    g_ptr_array_add(file->state_names, kept);
    g_hash_table_insert(reader->numbers, kept, GINT_TO_POINTER(*state + 1));
    g_array_set_size(file->labels, *state + 1);
    g_array_set_size(reader->mentions, *state + 1);
    mention_of(reader, *state)->line = record->line;
    return true;
}

static bool read_flag(const FcChainRecord *record, const char *attribute, bool *value,
                      GError **error) {
    const char *text = fc_record_text(record, attribute);
    return text == NULL || fc_parse_bool(text, value, error) || blame(attribute, error);
}

static bool read_label(const FcChainRecord *record, FcStateLabel *label, GError **error) {
    label->up = true;
    if (!read_flag(record, "up", &label->up, error)) {
        return false;
    }
    label->reward = label->up;
    const char *reward = fc_record_text(record, "reward");
    if (reward != NULL && !fc_parse_quantity(reward, FC_NUMBER, &label->reward, error)) {
        return blame("reward", error);
    }
    return label->reward <= LARGEST_REWARD ||
           fc_fail(error, "reward: '%s' is above the limit of %g; use a larger unit", reward,
                   LARGEST_REWARD);
}

static bool read_state(Reader *reader, const FcChainRecord *record, GError **error) {
    FcChainFile *file = reader->file;
    int state = NONE;
    bool starts = false;
    if (!find_state(reader, record, "name", &state, error) ||
        !read_flag(record, "start", &starts, error)) {
        return false;
    }
    Mention *mention = mention_of(reader, state);
    if (mention->declared) {
        return fc_fail(error, "'%s' is already declared on line %d; rename or remove one",
                       name_of(reader, state), mention->line);
    }
    *mention = (Mention){record->line, true};
    if (starts && reader->start_given) {
        return fc_fail(error, "'%s' on line %d is already the start; keep one start=\"true\"",
                       name_of(reader, file->start), mention_of(reader, file->start)->line);
    }
    if (starts || file->start == NONE) {
        file->start = state;
        reader->start_given = starts;
    }
    return read_label(record, &g_array_index(file->labels, FcStateLabel, state), error);
}

static bool check_rate(const char *text, double rate, GError **error) {
    return (rate >= SLOWEST_RATE && rate <= FASTEST_RATE) ||
           fc_fail(error, "'%s' is out of range; keep the mean time between %g s and %g s", text,
                   1 / FASTEST_RATE, 1 / SLOWEST_RATE);
}

/* A number, a slash, and a unit of time or a duration. */
static bool parse_rate(const char *text, double *rate, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "/", 2);
    const bool split = g_strv_length(sides) == 2;
    double count = 0;
    if (!fc_parse_quantity(split ? sides[0] : text, FC_NUMBER, &count, NULL)) {
        return fc_fail(error, "'%s' %s; write a rate like 0.001/h, or give a mean-time like 100h",
                       text, text[0] == '-' ? "is negative" : "is not a rate");
    }
    if (!split) {
        return fc_fail(error, "'%s' has no unit; write it like %s/h", text, text);
    }
    g_autofree char *single = g_strconcat("1 ", sides[1], NULL);
    double seconds = 0;
    if ((!fc_parse_quantity(single, FC_DURATION, &seconds, NULL) &&
         !fc_parse_quantity(sides[1], FC_DURATION, &seconds, NULL)) ||
        seconds == 0) {
        return fc_fail(error, "'%s' has no unit of time; end it with /s, /min, /h, /d or /1000d",
                       text);
    }
    *rate = count / seconds;
    return count == 0 || check_rate(text, *rate, error);
}

static bool read_rate(Reader *reader, const char *text, double *rate, GError **error) {
    const double *known = g_hash_table_lookup(reader->rates, text);
    if (known != NULL) {
        *rate = *known;
        return true;
    }
    if (!parse_rate(text, rate, error)) {
        return blame("rate", error);
    }
    if (g_hash_table_size(reader->rates) < REMEMBERED_RATES) {
        g_hash_table_insert(reader->rates, g_strdup(text), g_memdup2(rate, sizeof *rate));
    }
    return true;
}

static bool read_mean_time(const char *text, double *rate, GError **error) {
    double seconds = 0;
    if (!fc_parse_quantity(text, FC_DURATION, &seconds, error)) {
        return blame("mean-time", error);
    }
    *rate = seconds > 0 ? 1 / seconds : DBL_MAX;
    return check_rate(text, *rate, error) || blame("mean-time", error);
}

static bool read_transition(Reader *reader, const FcChainRecord *record, GError **error) {
    int from = NONE;
    int to = NONE;
    if (!find_state(reader, record, "from", &from, error) ||
        !find_state(reader, record, "to", &to, error)) {
        return false;
    }
    const char *rate_text = fc_record_text(record, "rate");
    const char *time_text = fc_record_text(record, "mean-time");
    if ((rate_text == NULL) == (time_text == NULL)) {
        return fc_fail(error, "give exactly one of a rate and a mean time, like rate=\"0.001/h\" "
                              "or mean-time=\"100h\"");
    }
    double rate = 0;
    if (rate_text != NULL ? !read_rate(reader, rate_text, &rate, error)
                          : !read_mean_time(time_text, &rate, error)) {
        return false;
    }
    if (from == to && !reader->loop_seen) {
        reader->loop_seen = true;
        fc_lines_add(reader->file->warnings,
                     "%s:%d: a transition from a state to itself, as from '%s', has no effect",
                     reader->origin, record->line, name_of(reader, from));
    }
    fc_chain_add(reader->file->chain, from, to, rate);
    return true;
}

static bool read_root(Reader *reader, const FcChainRecord *record, GError **error) {
    const char *text = fc_record_text(record, "format");
    int format = 0;
    if (text == NULL) {
        return fc_fail(error, "'format' is missing; add it, like format=\"1\"");
    }
    if (!fc_parse_int(text, 1, G_MAXINT, &format, error)) {
        return blame("format", error);
    }
    reader->file->name = g_strdup(fc_record_text(record, "name"));
    return format <= FC_CHAIN_FORMAT ||
           fc_fail(error, "this release reads up to format %d, not %d; upgrade Fabricast",
                   FC_CHAIN_FORMAT, format);
}

static bool read_record(const FcChainRecord *record, void *reader, GError **error) {
    if (strcmp(record->element, "transition") == 0) {
        return read_transition(reader, record, error);
    }
    return strcmp(record->element, "state") == 0 ? read_state(reader, record, error)
                                                 : read_root(reader, record, error);
}

static bool refuse_unknown(const Reader *reader, int unknown, GError **error) {
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    for (int s = 0; s < (int)reader->mentions->len; s++) {
        if (mention_of(reader, s)->declared) {
            g_ptr_array_add(declared, reader->file->state_names->pdata[s]);
        }
    }
    g_ptr_array_add(declared, NULL);
    const char *name = name_of(reader, unknown);
    g_autofree char *advice = fc_name_advice(name, (const char *const *)declared->pdata);
    const bool near = g_str_has_suffix(advice, "?");
    return fc_fail(error, "%s:%d: <transition>: unknown state '%s'; %s", reader->origin,
                   mention_of(reader, unknown)->line, name,
                   near ? advice : "declare it with <state name=\"...\"/>");
}

static bool check_states(const Reader *reader, GError **error) {
    for (int s = 0; s < (int)reader->mentions->len; s++) {
        if (!mention_of(reader, s)->declared) {
            return refuse_unknown(reader, s, error);
        }
    }
    return reader->file->start != NONE ||
           fc_fail(error, "%s:1: the chain has no states; add some, like <state name=\"working\"/>",
                   reader->origin);
}

/* Appends "'a', 'b' and 7 more" for the states in one set. Returns the first one's line, or 0. */
static int list_set(const Reader *reader, const int *set, int which, GString *list) {
    int found = 0;
    int line = 0;
    for (int s = 0; s < (int)reader->mentions->len; s++) {
        if (set[s] == which && found++ < NAMED_IN_A_LIST) {
            g_string_append_printf(list, "%s'%s'", found > 1 ? ", " : "", name_of(reader, s));
            line = line > 0 ? line : mention_of(reader, s)->line;
        }
    }
    if (found > NAMED_IN_A_LIST) {
        g_string_append_printf(list, " and %d more", found - NAMED_IN_A_LIST);
    }
    return line;
}

static bool check_paths(const Reader *reader, GError **error) {
    const FcChainFile *file = reader->file;
    int sets = 0;
    g_autofree int *set = fc_chain_closed_sets(file->chain, file->start, &sets);
    g_autoptr(GString) list = g_string_new(NULL);
    int line = 0;
    if (sets > 1) {
        for (int which = 0; which < MIN(sets, NAMED_IN_A_LIST); which++) {
            g_string_append(list, which > 0 ? ", {" : "{");
            line = list_set(reader, set, which, list);
            g_string_append_c(list, '}');
        }
        return fc_fail(error,
                       "%s:%d: the chain has no single steady state, as it can end in %d sets of "
                       "states that it never leaves: %s%s; add transitions that lead out of them, "
                       "or merge them",
                       reader->origin, line, sets, list->str,
                       sets > NAMED_IN_A_LIST ? ", ..." : "");
    }
    line = list_set(reader, set, FC_UNREACHED, list);
    if (line > 0) {
        fc_lines_add(file->warnings, "%s:%d: no transitions lead from the start, '%s', to %s",
                     reader->origin, line, name_of(reader, file->start), list->str);
    }
    return true;
}

bool fc_chain_file_recognise(const char *text) {
    return fc_stream_has_root(text, "chain");
}

FcChainFile *fc_chain_file_parse(const char *text, const char *origin, GError **error) {
    g_autoptr(FcChainFile) file = g_new0(FcChainFile, 1);
    file->chain = fc_chain_new(0);
    file->start = NONE;
    file->state_names = g_ptr_array_new_with_free_func(g_free);
    file->labels = g_array_new(FALSE, TRUE, sizeof(FcStateLabel));
    file->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) mentions = g_array_new(FALSE, TRUE, sizeof(Mention));
    g_autoptr(GHashTable) rates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {file, origin, numbers, mentions, rates, false, false};
    if (!fc_stream_records(text, origin, FC_CHAIN_SCHEMA[0].text, read_record, &reader, error) ||
        !check_states(&reader, error) || !check_paths(&reader, error)) {
        return NULL;
    }
    return g_steal_pointer(&file);
}

void fc_chain_file_free(FcChainFile *file) {
    g_free(file->name);
    fc_chain_free(file->chain);
    g_ptr_array_unref(file->state_names);
    g_array_unref(file->labels);
    g_ptr_array_unref(file->warnings);
    g_free(file);
}
