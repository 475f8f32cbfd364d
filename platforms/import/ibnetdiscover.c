/* ibnetdiscover's records of a node and its ports, and its -p layout of one line a port. */
#include "platforms/import/readers.h"

#include <string.h>

#define HEAD "^\\s*(?:Switch|Ca|Hca|Rt)\\s+\\d+\\s+\"([SHR])-([0-9a-f]+)\""
#define SPEED "(?:(?<width>\\d{1,2})x\\s*(?<rate>[A-Z]DR(?:10)?)?)"
#define EXTRAS "(?:\\s*\\[ext \\d+\\]|\\s*\\([0-9a-f]+\\))*"
#define RECORD_PORT                                                                                \
    "^\\s*\\[(?<port>\\d{1,3})\\]" EXTRAS "\\s*\"(?<far_kind>[SHR])-(?<far_guid>[0-9a-f]+)\""      \
    "\\[(?<far_port>\\d{1,3})\\](?:[^\"]*\"(?<far_name>.*)\")?(?:[^\"]*?\\s" SPEED ")?"
#define LISTED_END "^\\s*(?<kind>CA|SW|RT)\\s+\\d+\\s+(?<port>\\d{1,3})\\s+0x(?<guid>[0-9a-f]+)\\s"
#define LISTED_PORT                                                                                \
    LISTED_END                                                                                     \
    "\\s*" SPEED "?[^'-]*(?:-\\s+(?<far_kind>CA|SW|RT)\\s+\\d+\\s+(?<far_port>\\d{1,3})"           \
    "\\s+0x(?<far_guid>[0-9a-f]+)\\s*(?:\\(\\s*'(?<name>.*)'\\s+-\\s+'(?<far_name>.*)')?"          \
    "|'(?<alone>.*)')"

/* Data rates of one lane in Gb/s, after the line code. */
static const struct {
    const char *name;
    double gbps;
} RATES[] = {{"SDR", 2},  {"DDR", 4},  {"QDR", 8},   {"FDR10", 10}, {"FDR", 13.64},
             {"EDR", 25}, {"HDR", 50}, {"NDR", 100}, {"XDR", 200}};

/* What firmware calls an adapter until its host gives it a name. */
#define FACTORY_NAME                                                                               \
    "^(MT\\d{4,5}|Mellanox|NVIDIA|QLogic|Intel|ConnectX\\S*|BlueField\\S*|localhost\\S*|@|"        \
    "\\(none\\)|HCA-\\d+|mlx\\d_\\d+)(\\s|$)|Mellanox Technologies$"

typedef struct {
    FcSurvey *survey;
    GRegex *factory_name;
    json_t *counts;
    GHashTable *devices; /* the indices + 1 of those in this file */
    GHashTable *ends;    /* the "GUID/port" that have a line in this file */
    GArray *cables;      /* FcSeenCable, each once */
    int unconnected;
} Dump;

static const char *field(const Dump *dump, const GMatchInfo *match, const char *name) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return fc_survey_text(dump->survey, "%s", text != NULL ? g_strstrip(text) : "");
}

static int number_field(const Dump *dump, const GMatchInfo *match, const char *name) {
    return (int)g_ascii_strtoll(field(dump, match, name), NULL, 10);
}

static FcDevice *device_at(const Dump *dump, int index) {
    return &g_array_index(dump->survey->devices, FcDevice, index);
}

static void describe(const Dump *dump, FcDevice *device, const char *description) {
    device->description = description;
    if (device->kind != FC_ADAPTER_DEVICE) {
        return;
    }
    if (strstr(description, "Aggregation Node") != NULL) {
        device->kind = FC_SHARP_DEVICE;
    } else if (!g_regex_match(dump->factory_name, description, 0, NULL)) {
        const int word = (int)strcspn(description, " \t");
        /* Slurm knows a host without its domain. */
        const int host = g_ascii_isdigit(*description) ? word : (int)strcspn(description, " \t.");
        device->host = host > 0 ? fc_survey_text(dump->survey, "%.*s", host, description) : NULL;
        device->label = fc_survey_text(dump->survey, "%s",
                                       description + word + strspn(description + word, " \t"));
    }
}

static int find_device(Dump *dump, const char *kind, const char *guid, const char *description,
                       FcPlace place) {
    FcSurvey *survey = dump->survey;
    const char letter = g_ascii_toupper(*kind);
    const FcDeviceKind type = letter == 'S'   ? FC_SWITCH_DEVICE
                              : letter == 'R' ? FC_ROUTER_DEVICE
                                              : FC_ADAPTER_DEVICE;
    const char *id = fc_survey_text(survey, "%c%016" G_GINT64_MODIFIER "x", "shhr"[type],
                                    g_ascii_strtoull(guid, NULL, 16));
    int index = GPOINTER_TO_INT(g_hash_table_lookup(survey->device_ids, id)) - 1;
    if (index < 0) {
        const FcDevice device = {place, type, id + 1, "", NULL, ""};
        index = (int)survey->devices->len;
        g_array_append_val(survey->devices, device);
        g_hash_table_insert(survey->device_ids, (gpointer)id, GINT_TO_POINTER(index + 1));
    }
    /* The first wins: a node name map renames an adapter only where its switch lists it. */
    if (*device_at(dump, index)->description == '\0' && *description != '\0') {
        describe(dump, device_at(dump, index), description);
    }
    g_hash_table_add(dump->devices, GINT_TO_POINTER(index + 1));
    return index;
}

static gpointer end_id(const Dump *dump, const FcSeenCable *cable, int side) {
    return (gpointer)fc_survey_text(dump->survey, "%d/%d", cable->ends[side], cable->ports[side]);
}

static void add_cable(Dump *dump, int near, const GMatchInfo *match, FcPlace place) {
    const char *rate = field(dump, match, "rate");
    const int width = number_field(dump, match, "width");
    FcSeenCable cable = {
        .place = place,
        .ends = {near,
                 find_device(dump, field(dump, match, "far_kind"), field(dump, match, "far_guid"),
                             field(dump, match, "far_name"), place)},
        .ports = {number_field(dump, match, "port"), number_field(dump, match, "far_port")},
        .speed = "unknown"};
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++) {
        if (g_ascii_strcasecmp(rate, RATES[i].name) == 0) {
            cable.speed = fc_survey_text(dump->survey, "%dx%s", width, RATES[i].name);
            cable.bandwidth = fc_from_gbps(width * RATES[i].gbps);
        }
    }
    if (!g_hash_table_add(dump->ends, end_id(dump, &cable, 0))) {
        return;
    }
    fc_count_in(dump->counts, "ports_by_speed", cable.speed);
    if (!g_hash_table_contains(dump->ends, end_id(dump, &cable, 1))) {
        g_array_append_val(dump->cables, cable);
    }
    /* Dumps of one subnet from two hosts repeat each other. */
    if (g_hash_table_add(dump->survey->cable_ids, end_id(dump, &cable, 0)) &&
        g_hash_table_add(dump->survey->cable_ids, end_id(dump, &cable, 1))) {
        g_array_append_val(dump->survey->cables, cable);
    }
}

static void read_listed_port(Dump *dump, const GMatchInfo *match, FcPlace place) {
    const bool connected = *field(dump, match, "far_guid") != '\0';
    const char *kind = field(dump, match, "kind");
    dump->unconnected += !connected;
    if (connected || g_ascii_toupper(*kind) == 'S') {
        const int near = find_device(dump, kind, field(dump, match, "guid"),
                                     field(dump, match, connected ? "name" : "alone"), place);
        if (connected) {
            add_cable(dump, near, match, place);
        }
    }
}

static int read_head(Dump *dump, const GMatchInfo *match, FcPlace place) {
    g_autofree char *kind = g_match_info_fetch(match, 1);
    g_autofree char *guid = g_match_info_fetch(match, 2);
    const int device = find_device(dump, kind, guid, field(dump, match, "name"), place);
    device_at(dump, device)->place = place;
    return device;
}

static void read_lines(Dump *dump, const FcSurveyInput *input) {
    const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_OPTIMIZE;
    g_autoptr(GRegex) head = g_regex_new(HEAD "(?:[^\"]*\"(?<name>.*)\")?", flags, 0, NULL);
    g_autoptr(GRegex) port = g_regex_new(RECORD_PORT, flags, 0, NULL);
    g_autoptr(GRegex) listed = g_regex_new(LISTED_PORT, flags, 0, NULL);
    g_autoptr(GRegex) meant =
        g_regex_new("^\\s*(\\[\\d+\\]|(CA|SW|Switch)\\s+\\d)", flags, 0, NULL);
    int record = -1;
    int unread = 0;
    for (int i = 0; input->lines[i] != NULL; i++) {
        const char *line = input->lines[i];
        const FcPlace place = {input->file, i + 1};
        g_autoptr(GMatchInfo) as_head = NULL;
        g_autoptr(GMatchInfo) as_port = NULL;
        g_autoptr(GMatchInfo) as_listed = NULL;
        if (g_regex_match(head, line, 0, &as_head)) {
            record = read_head(dump, as_head, place);
        } else if (record >= 0 && g_regex_match(port, line, 0, &as_port)) {
            add_cable(dump, record, as_port, place);
        } else if (g_regex_match(listed, line, 0, &as_listed)) {
            read_listed_port(dump, as_listed, place);
        } else if (g_regex_match(meant, line, 0, NULL)) {
            /* Ports after a broken head must not go to the record before it. */
            record = line[strspn(line, " \t")] == '[' ? record : -1;
            if (unread++ == 0) {
                fc_lines_add(dump->survey->warnings,
                             "%s:%d: this line cannot be read; it and any like it are skipped",
                             input->file, i + 1);
            }
        }
    }
}

static void count_cables(const Dump *dump, const char *file) {
    g_autoptr(GHashTable) leaves = g_hash_table_new(NULL, NULL);
    int links[2] = {0, 0}; /* between switches, and on adapters */
    int one_sided = 0;
    for (guint i = 0; i < dump->cables->len; i++) {
        const FcSeenCable *cable = &g_array_index(dump->cables, FcSeenCable, i);
        const FcDeviceKind near = device_at(dump, cable->ends[0])->kind;
        const FcDeviceKind far = device_at(dump, cable->ends[1])->kind;
        one_sided += !g_hash_table_contains(dump->ends, end_id(dump, cable, 1));
        if (MAX(near, far) <= FC_ADAPTER_DEVICE) {
            links[MAX(near, far)]++;
            fc_count_in(dump->counts, "links_by_speed", cable->speed);
        }
        if (MAX(near, far) == FC_ADAPTER_DEVICE && near != far) {
            g_hash_table_add(leaves, GINT_TO_POINTER(cable->ends[far == FC_SWITCH_DEVICE] + 1));
        }
    }
    fc_put_whole(dump->counts, "leaf_switches", g_hash_table_size(leaves));
    fc_put_whole(dump->counts, "adapter_links", links[FC_ADAPTER_DEVICE]);
    fc_put_whole(dump->counts, "switch_links", links[FC_SWITCH_DEVICE]);
    fc_put_whole(dump->counts, "connected_ports", g_hash_table_size(dump->ends));
    fc_put_whole(dump->counts, "unconnected_ports", dump->unconnected);
    if (one_sided > 0) {
        fc_lines_add(dump->survey->warnings,
                     "%s: %d cables are listed from one end only, so the dump may be cut short",
                     file, one_sided);
    }
}

static void count_devices(const Dump *dump) {
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    int kinds[FC_ROUTER_DEVICE + 1] = {0};
    int unnamed = 0;
    int local = 0;
    for (int i = 0; i < (int)dump->survey->devices->len; i++) {
        const FcDevice *device = device_at(dump, i);
        if (g_hash_table_contains(dump->devices, GINT_TO_POINTER(i + 1))) {
            kinds[device->kind]++;
            const bool is_local = g_str_has_prefix(device->description, "localhost");
            local += device->kind == FC_ADAPTER_DEVICE && is_local;
            unnamed += device->kind == FC_ADAPTER_DEVICE && device->host == NULL && !is_local;
            if (device->host != NULL) {
                g_hash_table_add(hosts, (gpointer)device->host);
            }
        }
    }
    fc_put_whole(dump->counts, "switches", kinds[FC_SWITCH_DEVICE]);
    fc_put_whole(dump->counts, "adapters", kinds[FC_ADAPTER_DEVICE]);
    fc_put_whole(dump->counts, "unnamed_adapters", unnamed);
    fc_put_whole(dump->counts, "localhost_adapters", local);
    fc_put_whole(dump->counts, "hosts", g_hash_table_size(hosts));
    fc_put_whole(dump->counts, "aggregation_nodes", kinds[FC_SHARP_DEVICE]);
    g_autoptr(GString) summary = g_string_new(NULL);
    g_string_printf(summary, "%d switches, %d adapters (%d unnamed), %u hosts",
                    kinds[FC_SWITCH_DEVICE], kinds[FC_ADAPTER_DEVICE], unnamed,
                    g_hash_table_size(hosts));
    const char *speed = NULL;
    json_t *count = NULL;
    json_object_foreach (json_object_get(dump->counts, "links_by_speed"), speed, count) {
        g_string_append_printf(summary, ", %d links %s", (int)json_integer_value(count), speed);
    }
    fc_put_text(dump->counts, "summary", summary->str);
}

static bool read_dump(FcSurvey *survey, const FcSurveyInput *input, GError **error) {
    g_autoptr(GRegex) factory_name = g_regex_new(FACTORY_NAME, 0, 0, NULL);
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) cables = g_array_new(FALSE, FALSE, sizeof(FcSeenCable));
    Dump dump = {survey, factory_name, input->counts, devices, ends, cables, 0};
    read_lines(&dump, input);
    count_cables(&dump, input->file);
    count_devices(&dump);
    return cables->len > 0 ||
           fc_fail(error, "%s:1: it lists no cable; run ibnetdiscover on a port that is up",
                   input->file);
}

const FcTopologyReader FC_IBNETDISCOVER_READER = {"ibnetdiscover", HEAD "|" LISTED_END, read_dump};
