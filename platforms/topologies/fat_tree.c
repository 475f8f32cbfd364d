/* Reads a fat tree's element, and sums the tree up. */
#include "platforms/topologies/fat_tree.h"

#include "base/integers.h"

#include <math.h>

enum { DEFAULT_RADIX = 64, LARGEST_RADIX = 4096 };

static const FcTopology RAILS_ONLY_TOPOLOGY;

/* "4" or "4:1". */
static bool read_ratio(const FcXml *xml, const xmlNode *element, const char *name, const char *part,
                       double *ratio, GError **error) {
    g_autofree char *text = fc_xml_text(element, name);
    if (text == NULL) {
        return true;
    }
    g_auto(GStrv) sides = g_strsplit(*text != '\0' ? text : " ", ":", 2);
    double down = 0;
    double up = 1;
    if (!fc_parse_quantity(sides[0], FC_NUMBER, &down, error) ||
        (sides[1] != NULL && !fc_parse_quantity(sides[1], FC_NUMBER, &up, error))) {
        return fc_xml_blame(xml, element, name, error);
    }
    if (up == 0 || down < up) {
        return fc_xml_fail(xml, element, name, error,
                           "'%s' is below 1; write a %s's downlinks per uplink, like 1 or 4", text,
                           part);
    }
    if (down / up >= LARGEST_RADIX) {
        return fc_xml_fail(xml, element, name, error,
                           "no switch has the ports for '%s'; write a %s's downlinks per uplink, "
                           "like 1 or 4",
                           text, part);
    }
    *ratio = down / up;
    return true;
}

static bool check_ports(const FcXml *xml, const xmlNode *element, const FcPlatform *platform,
                        GError **error) {
    const FcFatTree *tree = fc_fat_tree(platform);
    const int nics = platform->nics_per_node;
    if (tree->radix % 2 != 0) {
        return fc_xml_fail(xml, element, "radix", error,
                           "a switch cannot split %d ports evenly up and down; use an even radix",
                           tree->radix);
    }
    if (nics % tree->rails != 0) {
        return fc_xml_fail(xml, element, "rails", error,
                           "%d rails do not divide the %d NICs of a node; set fat-tree.rails to "
                           "%d (rail-optimised) or 1",
                           tree->rails, nics, nics);
    }
    if (!tree->spine && tree->rails == 1 && platform->nodes * nics > tree->radix) {
        return fc_xml_fail(xml, element, "spine", error,
                           "one rail of %d NICs needs spines to join its %d-port leaves; %s",
                           platform->nodes * nics, tree->radix,
                           nics > 1 ? "set fat-tree.rails to the NICs of a node, or drop it"
                                    : "drop it");
    }
    if (tree->pod_nodes == 0 && tree->pod_oversubscription > 1) {
        return fc_xml_fail(xml, element, "pod-oversubscription", error,
                           "a taper between pods needs their size; set fat-tree.pod-nodes, like %d",
                           fc_ceil_div(platform->nodes, 4));
    }
    return true;
}

static bool check_sharp(const FcXml *xml, const xmlNode *element, const FcPlatform *platform,
                        GError **error) {
    if (platform->sharp && platform->transport != FC_INFINIBAND) {
        return fc_xml_fail(xml, element, "sharp", error,
                           "SHARP needs InfiniBand; set nic.transport to infiniband, or drop it");
    }
    if (platform->sharp && fc_fat_tree(platform)->planes > 1 && !fc_routing_spreads(platform)) {
        return fc_xml_fail(xml, element, "sharp", error,
                           "SHARP in several planes is modelled only where packets are spread; set "
                           "fat-tree.routing to adaptive, or drop it");
    }
    return true;
}

static void warn_of_surprises(FcPlatform *platform) {
    const FcFatTree *tree = fc_fat_tree(platform);
    if (tree->pod_nodes == platform->nodes && tree->pod_oversubscription > 1) {
        g_ptr_array_add(platform->warnings,
                        g_strdup_printf("all %d nodes are in one pod, so nothing crosses the taper "
                                        "of fat-tree.pod-oversubscription",
                                        platform->nodes));
    }
    const int rail_nics = platform->nodes * tree->leaf_nics;
    if (!tree->spine && tree->pod_nodes == platform->nodes && tree->level_count == 1) {
        g_ptr_array_add(platform->warnings,
                        g_strdup_printf("a rail of %d NICs does not fit a switch of %d ports, so "
                                        "each rail has spines of its own; one switch holds a rail "
                                        "of at most %d nodes",
                                        rail_nics, tree->radix, tree->radix / tree->leaf_nics));
    }
}

static bool load(const FcXml *xml, xmlNode *element, FcPlatform *platform, GError **error) {
    FcFatTree *tree = platform->fabric = g_new(FcFatTree, 1);
    *tree = (FcFatTree){.radix = DEFAULT_RADIX,
                        .rails = platform->nics_per_node,
                        .planes = 1,
                        .spine = true,
                        .oversubscription = 1,
                        .pod_oversubscription = 1};
    int routing = FC_ROUTING_ADAPTIVE;
    if (!fc_xml_int(xml, element, "radix", 4, LARGEST_RADIX, &tree->radix, error) ||
        !fc_xml_int(xml, element, "rails", 1, LARGEST_RADIX, &tree->rails, error) ||
        !fc_xml_int(xml, element, "planes", 1, FC_MOST_PLANES, &tree->planes, error) ||
        !fc_xml_int(xml, element, "pod-nodes", 1, FC_MOST_GPUS, &tree->pod_nodes, error) ||
        !fc_xml_choice(xml, element, "routing", FC_ROUTING_NAMES, &routing, error) ||
        !fc_xml_bool(xml, element, "sharp", &platform->sharp, error) ||
        !fc_xml_bool(xml, element, "spine", &tree->spine, error) ||
        !read_ratio(xml, element, "oversubscription", "leaf", &tree->oversubscription, error) ||
        !read_ratio(xml, element, "pod-oversubscription", "pod", &tree->pod_oversubscription,
                    error) ||
        !check_ports(xml, element, platform, error)) {
        return false;
    }
    tree->leaf_nics = platform->nics_per_node / tree->rails;
    tree->pod_nodes = tree->pod_nodes > 0 ? MIN(tree->pod_nodes, platform->nodes) : platform->nodes;
    platform->routing = (FcRouting)routing;
    platform->switch_ports = tree->radix;
    platform->planes = tree->planes;
    platform->sprays = routing == FC_ROUTING_STATIC ? tree->planes : 1;
    if (!tree->spine && tree->rails > 1) {
        platform->separate_rails = tree->rails;
        platform->topology = &RAILS_ONLY_TOPOLOGY;
    }
    if (!fc_fat_tree_size(xml, element, platform, error) ||
        !check_sharp(xml, element, platform, error)) {
        return false;
    }
    warn_of_surprises(platform);
    return true;
}

static void free_tree(gpointer fabric) {
    FcFatTree *tree = fabric;
    for (int level = 0; level < tree->level_count; level++) {
        g_free(tree->levels[level].parent);
        g_free(tree->levels[level].first_child);
        g_free(tree->levels[level].ends);
        g_free(tree->levels[level].bundle_cables);
        g_free(tree->levels[level].has_dead_cable);
    }
    g_free(tree->leaf_of_nic);
    g_free(tree->port_worth);
    g_free(tree);
}

/* Half of what the narrowest level offers the nodes that are there. */
static double bisection(const FcPlatform *platform) {
    const FcFatTree *tree = fc_fat_tree(platform);
    const int nics = platform->nodes * platform->nics_per_node;
    double narrowest = 0;
    for (int nic = 0; nic < nics; nic++) {
        narrowest += fc_link_bandwidth(platform, fc_nic_link(platform, nic, FC_OUT));
    }
    for (int l = 0; l < tree->level_count && platform->nodes > platform->leaf_nodes; l++) {
        const FcFatTreeLevel *level = &tree->levels[l];
        double total = 0;
        for (int link = level->first_cable_link; link < level->first_bundle_link; link += 2) {
            total += fc_link_bandwidth(platform, link);
        }
        narrowest = fmin(narrowest, total * nics / ((double)level->groups * level->nics));
    }
    const int half = platform->nodes / 2;
    return narrowest * half / platform->nodes;
}

static void summarise(const FcPlatform *platform, FcPlatformSummary *summary) {
    const FcFatTree *tree = fc_fat_tree(platform);
    summary->tiers = tree->level_count + 1;
    summary->cables = tree->planes * platform->nodes * platform->nics_per_node;
    summary->bisection = bisection(platform);
    g_autoptr(GString) words = g_string_new("fat tree, ");
    for (int tier = 0; tier < summary->tiers; tier++) {
        summary->switches += fc_fat_tree_switches(tree, tier);
        summary->cables += tree->planes * tree->levels[tier].groups * tree->levels[tier].width;
        g_string_append_printf(words, "%s%d", tier > 0 ? "+" : "",
                               fc_fat_tree_switches(tree, tier));
    }
    g_string_append(words, " switches");
    if (tree->planes > 1) {
        g_string_append_printf(words, " in %d planes", tree->planes);
    }
    g_string_append_printf(words, ", %d %srail%s, leaves %d down %d up", tree->rails,
                           platform->separate_rails > 0 ? "separate " : "",
                           tree->rails == 1 ? "" : "s", platform->leaf_nodes * tree->leaf_nics,
                           tree->levels[0].width);
    if (tree->pod_nodes < platform->nodes) {
        const FcFatTreeLevel *pods = &tree->levels[tree->pod_level];
        g_string_append_printf(words, ", %d pods of %d nodes at %.3g:1",
                               fc_ceil_div(platform->nodes, tree->pod_nodes), tree->pod_nodes,
                               (double)pods->nics / pods->width);
    }
    g_snprintf(summary->fabric, sizeof summary->fabric, "%s, %s%s", words->str,
               FC_ROUTING_NAMES[platform->routing], platform->sharp ? ", SHARP" : "");
}

static bool never_blocks(const FcPlatform *platform) {
    const FcFatTree *tree = fc_fat_tree(platform);
    bool never = fc_routing_spreads(platform);
    for (int index = 0; never && index < tree->level_count; index++) {
        const FcFatTreeLevel *level = &tree->levels[index];
        never = level->width >= level->nics;
    }
    for (int link = fc_first_fabric_link(platform);
         never && platform->link_loss != NULL && link < platform->link_count; link++) {
        never = fc_link_health(platform, link) >= 1;
    }
    return never;
}

/* The leaves of a row must all have one parent. */
static bool rails_are_alike(const FcPlatform *platform) {
    const FcFatTree *tree = fc_fat_tree(platform);
    bool alike = fc_routing_spreads(platform) && tree->spine && tree->planes == 1 &&
                 tree->leaf_nics * tree->rails == platform->nics_per_node;
    for (int leaf = 0; alike && tree->level_count > 0 && leaf < tree->leaves; leaf++) {
        alike = tree->levels->parent[leaf] == tree->levels->parent[leaf - leaf % tree->rails];
    }
    return alike;
}

static int first_rail_link(const FcPlatform *platform, int link, int *twins) {
    const FcFatTree *tree = fc_fat_tree(platform);
    const int leaf = (link - tree->levels->first_bundle_link) / 2;
    const bool of_leaf = link >= tree->levels->first_bundle_link && leaf < tree->leaves;
    *twins = of_leaf ? tree->rails : 1;
    return link - 2 * (leaf % *twins);
}

static int summing_switch(const FcPlatform *platform, int nic, int tier) {
    const FcFatTree *tree = fc_fat_tree(platform);
    return tier < tree->level_count ? fc_fat_tree_group(tree, fc_fat_tree_leaf(platform, nic), tier)
                                    : 0;
}

#define FAT_TREE_MEMBERS                                                                           \
    .element = "fat-tree", .part_examples = "leaf0, spine1, core2, leaf0/up3, leaf0-spine1",       \
    .load = load, .free = free_tree, .summarise = summarise,                                       \
    .list_cabling = fc_fat_tree_list_cabling, .route = fc_route_between_switched_nodes,            \
    .place_link = fc_fat_tree_place_link,                                                          \
    .link_tiers = {"leaf to spine", "spine to core", [FC_FAT_TREE_PORT_TIER] = "NIC port"},        \
    .join_nics = fc_fat_tree_join_nics, .link_bandwidth = fc_fat_tree_link_bandwidth,              \
    .link_name = fc_fat_tree_link_name, .degrade = fc_fat_tree_degrade,                            \
    .never_blocks = never_blocks, .summing_switch = summing_switch, .climb = fc_fat_tree_climb

const FcTopology FC_FAT_TREE_TOPOLOGY = {FAT_TREE_MEMBERS, .rails_are_alike = rails_are_alike,
                                         .first_rail_link = first_rail_link,
                                         .add_all_pairs = fc_fat_tree_add_all_pairs};

/* Its pairs are walked, as those on different rails take another NIC or have no way. */
static const FcTopology RAILS_ONLY_TOPOLOGY = {FAT_TREE_MEMBERS};
