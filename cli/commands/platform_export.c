#include "base/file.h"
#include "cli/command.h"
#include "cli/flags/setting.h"
#include "platforms/simgrid/export.h"

static const FcFlag FORMAT = {"format", 0, "FORMAT", "xml, which is SimGrid's platform format 4.1",
                              FC_ONCE};
static const FcFlag HOSTFILE = {
    "hostfile", 0, "FILE", "also write the hosts in rank order, for smpirun -hostfile", FC_WRITTEN};

/* Those of the library's smallest messages, which come nearest to the wires' own. */
static FcSimgridLatencies latencies_of(const FcSetting *setting) {
    const double *value = setting->parameters->value;
    const bool nccl = setting->platform->library == FC_NCCL;
    return (FcSimgridLatencies){value[nccl ? FC_P_NVLINK_HOP_LL : FC_P_HCCL_MESH_STEP],
                                value[nccl ? FC_P_NETWORK_HOP_LL : FC_P_HCCL_NETWORK_STEP],
                                value[FC_P_SWITCH_LATENCY]};
}

static bool export_platform(const FcArguments *arguments, FcReport *report, GError **error) {
    g_autoptr(FcSetting) setting = fc_setting_load(arguments, report, error);
    if (setting == NULL) {
        return false;
    }
    g_autoptr(GString) hosts = g_string_new(NULL);
    report->document =
        fc_simgrid_export(setting->platform, latencies_of(setting), hosts, report->warnings, error);
    const char *hostfile = fc_flag_text(arguments, &HOSTFILE);
    return report->document != NULL && (hostfile == NULL || fc_file_write(hostfile, hosts, error));
}

const FcCommand FC_PLATFORM_EXPORT_COMMAND = {
    .name = "platform export",
    .summary = "a platform as SimGrid XML that smpirun runs",
    .example = "-p h200-fattree-1024 -o platform.xml --hostfile hosts.txt",
    .flags = (const FcFlag *const[]){&FC_FLAG_PLATFORM, &FC_FLAG_SET, &FC_FLAG_DEGRADE,
                                     &FC_FLAG_CALIBRATION, &HOSTFILE, NULL},
    .format = &FORMAT,
    .formats = (const char *const[]){"xml", NULL},
    .run = export_platform,
};
