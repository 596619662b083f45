/* The variants of the colour split's kernels. They all give the same counts, and which is the
 * fastest depends on the device. */
#ifndef BT_QUEENS_GPU_COLOURS_VARIANT_H
#define BT_QUEENS_GPU_COLOURS_VARIANT_H

#include "device/device.h"

/* The work-items that search in step, as in team.cl. The likeliest to be fast on a GPU come first.
 */
typedef enum bt_team {
    BT_TEAM_PTX,
    BT_TEAM_BALLOT,
    BT_TEAM_SCAN,
    BT_TEAM_ITEM,
    BT_TEAM_GROUP,
    BT_TEAMS
} bt_team;

/* The way to tally the last queens, as in counters.cl. */
typedef enum bt_tally_method { BT_TALLY_LOOP, BT_TALLY_UNROLLED, BT_TALLIES } bt_tally_method;

enum { BT_WARP = 32, BT_VARIANT_ITEMS_MAX = 256 };

typedef struct bt_variant {
    bt_team team;
    bt_tally_method tally;
    size_t items; /* in a work-group, where they fit: a power of two from BT_WARP up */
} bt_variant;

/* Such as "ballot-loop-128". */
typedef struct bt_variant_name {
    char text[24];
} bt_variant_name;

bt_variant_name bt_variant_name_of(bt_variant variant);
/* False if no variant has the name. */
bool bt_variant_find(const char *name, bt_variant *variant);

/* The macros that select it, for the compiler. */
const char *bt_team_macro(bt_team team);
const char *bt_tally_macro(bt_tally_method tally);

/* The -cl-std under which the device offers what the team needs. */
const char *bt_team_language(bt_team team, const bt_device *device);

bool bt_team_suits(bt_team team, const bt_device *device);

#endif
