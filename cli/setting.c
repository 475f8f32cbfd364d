#include "cli/setting.h"

#include "models/calibration_file.h"
#include "platforms/degrade.h"
#include "platforms/load.h"

enum { DEFAULT_SEED = 1 };

const FcFlag FC_FLAG_PLATFORM = {"platform", 'p', "NAME|FILE", "a stock platform or a cluster file",
                                 FC_READ};
const FcFlag FC_FLAG_SET = {"set", 0, "A.B=VALUE", "override the platform, like node.count=256",
                            FC_REPEATED};
const FcFlag FC_FLAG_DEGRADE = {"degrade", 0, "PART=FACTOR",
                                "scale a part's bandwidth, like node3/nic0=0.5; 0 is dead",
                                FC_REPEATED};
const FcFlag FC_FLAG_CALIBRATION = {"calibration", 0, "FILE",
                                    "fitted parameters, from 'fabricast calibrate'", FC_READ};
const FcFlag FC_FLAG_SEED = {"seed", 0, "N", "for ECMP hashes and random placement (default: 1)",
                             FC_ONCE};

static bool load_platform(const FcArguments *arguments, FcSetting *setting, GError **error) {
    const char *source = fc_flag_text(arguments, &FC_FLAG_PLATFORM);
    if (source == NULL) {
        return fc_fail(error, "no platform is given; add -p with a cluster file, or a name from "
                              "'fabricast platform list'");
    }
    setting->platform = fc_platform_load(source, fc_flag_texts(arguments, &FC_FLAG_SET), error);
    if (setting->platform == NULL) {
        return false;
    }
    for (const char *const *part = fc_flag_texts(arguments, &FC_FLAG_DEGRADE); *part != NULL;
         part++) {
        if (!fc_platform_degrade(setting->platform, *part, error)) {
            return false;
        }
    }
    return true;
}

static bool load_calibration(const char *path, FcSetting *setting, FcReport *report,
                             GError **error) {
    setting->calibration = fc_calibration_load(path, error);
    if (setting->calibration == NULL) {
        return false;
    }
    setting->parameters = &setting->calibration->parameters;
    g_autofree char *difference = fc_calibration_mismatch(setting->calibration, setting->platform);
    if (difference != NULL) {
        fc_lines_add(report->warnings,
                     "%s was fitted on other parts (%s), so it may not hold for %s", path,
                     difference, setting->platform->name);
    }
    return true;
}

FcSetting *fc_setting_load(const FcArguments *arguments, FcReport *report, GError **error) {
    g_autoptr(FcSetting) setting = g_new0(FcSetting, 1);
    const char *calibration = fc_flag_text(arguments, &FC_FLAG_CALIBRATION);
    int seed = DEFAULT_SEED;
    setting->parameters = &fc_default_calibration()->parameters;
    if (!fc_flag_int(arguments, &FC_FLAG_SEED, 0, G_MAXINT, &seed, error) ||
        !load_platform(arguments, setting, error) ||
        (calibration != NULL && !load_calibration(calibration, setting, report, error))) {
        return NULL;
    }
    setting->seed = (uint64_t)seed;
    fc_lines_add_all(report->warnings, setting->platform->warnings);
    fc_put_text(report->inputs, "version", FC_VERSION);
    fc_put_text(report->inputs, "platform", fc_flag_text(arguments, &FC_FLAG_PLATFORM));
    fc_put_texts(report->inputs, "set", fc_flag_texts(arguments, &FC_FLAG_SET));
    fc_put_texts(report->inputs, "degrade", fc_flag_texts(arguments, &FC_FLAG_DEGRADE));
    fc_put_text(report->inputs, "calibration", calibration);
    fc_put_whole(report->inputs, "seed", seed);
    return g_steal_pointer(&setting);
}

void fc_setting_free(FcSetting *setting) {
    g_clear_pointer(&setting->platform, fc_platform_free);
    g_clear_pointer(&setting->calibration, fc_calibration_free);
    g_free(setting);
}
