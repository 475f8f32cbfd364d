#include "cli/flags/sizes.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_MIN = 8, DEFAULT_FACTOR = 2, MOST_SIZES = 10000 };
#define DEFAULT_MAX ((int64_t)8 << 30)

const FcFlag FC_FLAG_SIZE = {"size", 0, "A,B,...", "sizes as nccl-tests' size column, like 64K,1G",
                             FC_ONCE};
const FcFlag FC_FLAG_MIN = {"min", 0, "SIZE", "first size of a sweep (default: 8)", FC_ONCE};
const FcFlag FC_FLAG_MAX = {"max", 0, "SIZE", "its last size (default: 8G)", FC_ONCE};
const FcFlag FC_FLAG_FACTOR = {"factor", 0, "X", "from one size to the next (default: 2)", FC_ONCE};

static bool sweep_given(const FcArguments *arguments) {
    return fc_flag_given(arguments, &FC_FLAG_MIN) || fc_flag_given(arguments, &FC_FLAG_MAX) ||
           fc_flag_given(arguments, &FC_FLAG_FACTOR);
}

bool fc_sizes_given(const FcArguments *arguments) {
    return fc_flag_given(arguments, &FC_FLAG_SIZE) || sweep_given(arguments);
}

static bool read_list(const char *text, GArray *sizes, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word != NULL; word++) {
        int64_t bytes = 0;
        if (*g_strstrip(*word) == '\0') {
            continue;
        }
        if (word != words && (*word)[0] == '0' && g_ascii_isdigit((*word)[1])) {
            return fc_fail(
                error,
                "commas part one size from the next; write '%s' with nothing between thousands",
                text);
        }
        if (!fc_parse_size(*word, &bytes, error)) {
            return false;
        }
        if (bytes < 1) {
            return fc_fail(error, "a message has at least one byte; give a larger size");
        }
        g_array_append_val(sizes, bytes);
    }
    return sizes->len > 0 || fc_fail(error, "the list is empty; give sizes like 64K,1G");
}

static bool read_sweep(const FcArguments *arguments, GArray *sizes, GError **error) {
    int64_t least = 0;
    int64_t most = 0;
    double factor = DEFAULT_FACTOR;
    if (!fc_flag_size(arguments, &FC_FLAG_MIN, &least, error) ||
        !fc_flag_size(arguments, &FC_FLAG_MAX, &most, error) ||
        !fc_flag_quantity(arguments, &FC_FLAG_FACTOR, FC_NUMBER, &factor, error)) {
        return false;
    }
    most = most > 0 ? most : MAX(DEFAULT_MAX, least);
    least = least > 0 ? least : MIN(DEFAULT_MIN, most);
    if (least > most) {
        return fc_fail(error, "--min %" PRId64 " is above --max %" PRId64 "; swap them", least,
                       most);
    }
    const double steps =
        factor > 1 ? floor(log((double)most / (double)least) / log(factor) + 1e-9) : INFINITY;
    if (steps >= MOST_SIZES) {
        return fc_fail(error, "--factor %g makes more than %d sizes; give a larger one, like 2",
                       factor, MOST_SIZES);
    }
    for (int step = 0; step <= (int)steps; step++) {
        const int64_t bytes = llround((double)least * pow(factor, step));
        if (step == 0 || bytes > g_array_index(sizes, int64_t, sizes->len - 1)) {
            g_array_append_val(sizes, bytes);
        }
    }
    return true;
}

GArray *fc_read_sizes(const FcArguments *arguments, GError **error) {
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const char *list = fc_flag_text(arguments, &FC_FLAG_SIZE);
    if (list != NULL && sweep_given(arguments)) {
        (void)fc_fail(error, "--size lists the sizes, and --min, --max and --factor make a sweep; "
                             "give one or the other");
        return NULL;
    }
    const bool read = list != NULL
                          ? read_list(list, sizes, error) || fc_flag_blame(&FC_FLAG_SIZE, error)
                          : read_sweep(arguments, sizes, error);
    return read ? g_steal_pointer(&sizes) : NULL;
}
