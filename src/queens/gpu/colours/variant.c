/* Names the variants, and says what each needs of a device. */
#include "queens/gpu/colours/variant.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* A whole warp's stacks fit beside the counters in this much local memory. */
enum { WARP_MEMORY = 32 << 10 };

static const struct {
    const char *name, *macro;
    unsigned needs;
} TEAMS[BT_TEAMS] = {[BT_TEAM_PTX] = {"ptx", "TEAM_PTX", BT_SUB_GROUP_PTX},
                     [BT_TEAM_BALLOT] = {"ballot", "TEAM_BALLOT", BT_SUB_GROUP_BALLOT},
                     [BT_TEAM_SCAN] = {"scan", "TEAM_SCAN", BT_SUB_GROUP_SCAN},
                     [BT_TEAM_ITEM] = {"item", "TEAM_ITEM", 0},
                     [BT_TEAM_GROUP] = {"group", "TEAM_GROUP", 0}},
  TALLIES[BT_TALLIES] = {[BT_TALLY_LOOP] = {"loop", "TALLY_LOOP", 0},
                         [BT_TALLY_UNROLLED] = {"unrolled", "TALLY_UNROLLED", 0}};

bt_variant_name bt_variant_name_of(bt_variant variant)
{
    assert(variant.team < BT_TEAMS && variant.tally < BT_TALLIES);
    bt_variant_name name;
    snprintf(name.text, sizeof name.text, "%s-%s-%zu", TEAMS[variant.team].name,
             TALLIES[variant.tally].name, variant.items);
    return name;
}

bool bt_variant_find(const char *name, bt_variant *variant)
{
    for (bt_team team = 0; team < BT_TEAMS; team++)
        for (bt_tally_method tally = 0; tally < BT_TALLIES; tally++)
            for (size_t items = BT_WARP; items <= BT_VARIANT_ITEMS_MAX; items *= 2) {
                *variant = (bt_variant){team, tally, items};
                if (strcmp(bt_variant_name_of(*variant).text, name) == 0)
                    return true;
            }
    return false;
}

const char *bt_team_macro(bt_team team)
{
    return TEAMS[team].macro;
}

const char *bt_tally_macro(bt_tally_method tally)
{
    return TALLIES[tally].macro;
}

const char *bt_team_language(bt_team team, const bt_device *device)
{
    return team == BT_TEAM_BALLOT || team == BT_TEAM_SCAN ? device->sub_group_language : "CL1.2";
}

bool bt_team_suits(bt_team team, const bt_device *device)
{
    return !(TEAMS[team].needs & ~device->sub_groups) &&
           (team != BT_TEAM_PTX ||
            (device->group >= BT_WARP && device->local_memory >= WARP_MEMORY));
}
