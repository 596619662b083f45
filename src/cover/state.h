/* A partial solution, kept by lists and counts, so that a step costs no more than what it changes.
 *
 * An option is live until it is chosen, excluded, or at odds with one that is chosen. An item is
 * uncovered while it has fewer uses than it must. A node branches on an uncovered item: its Nth
 * child takes that item's Nth live option and excludes the earlier ones. If no item is uncovered,
 * the node is a solution, and branches in the same way on all the live options. */
#ifndef BT_COVER_STATE_H
#define BT_COVER_STATE_H

#include "cover/index.h"

/* Stands for all the options, where an item would stand for its own. */
#define BT_NO_ITEM UINT32_MAX
#define BT_NO_OPTION UINT32_MAX

typedef struct bt_cover_state {
    const bt_cover_index *index;
    uint64_t *live;
    uint32_t *used; /* by item */
    /* By item. For an uncovered one, the children that it would give: its live options, less its
     * need, plus one. For any other, its live options and a great deal more. */
    int32_t *scores;
    int32_t *lowest; /* by block of items: the least score, unless it is stale */
    uint8_t *stale;
    uint32_t *trail; /* the options that have been removed, in order */
    size_t trail_length, usable, uncovered;
    uint64_t needs; /* of all items together */
    bool avx2;      /* whether to use the loops that are built for it */
} bt_cover_state;

/* Close it even if it fails to open. */
bt_status bt_cover_state_open(bt_cover_state *state, const bt_cover_index *index, bt_error *error);
void bt_cover_state_close(bt_cover_state *state);
size_t bt_cover_state_bytes(const bt_cover_index *index);

static inline bool bt_cover_is_live(const bt_cover_state *state, uint32_t option)
{
    return state->live[option / 64] >> option % 64 & 1;
}

uint32_t bt_cover_need(const bt_cover_state *state, uint32_t item);
/* For a primary item. */
uint32_t bt_cover_live_count(const bt_cover_state *state, uint32_t item);

/* The first item with the lowest score, and that score, which is 0 or less at a dead end. */
uint32_t bt_cover_pick(bt_cover_state *state, int32_t *score);
/* The item's next live option. `*place` starts at 0. */
uint32_t bt_cover_next_option(const bt_cover_state *state, uint32_t item, size_t *place);

/* Each takes a live option, and returns false if that leads to a dead end. A choice that is not
 * `thorough` then stops halfway, and can only be taken back. */
bool bt_cover_exclude(bt_cover_state *state, uint32_t option);
bool bt_cover_choose(bt_cover_state *state, uint32_t option, bool thorough);

/* Strikes out all of an item's options, in order. If the item has room for just one, any one of
 * them may then be chosen, which saves doing this for each. */
void bt_cover_cover(bt_cover_state *state, uint32_t item);

/* Brings options back, until the trail has this length. A choice needs both, in either order. */
void bt_cover_restore(bt_cover_state *state, size_t trail_length);
void bt_cover_unchoose(bt_cover_state *state, uint32_t option);

/* A small state comes back faster from a copy, once the choices since then have been taken back.
 * The size is 0 if the state is not small. */
size_t bt_cover_copy_bytes(const bt_cover_state *state);
void bt_cover_copy(const bt_cover_state *state, char *copy);
void bt_cover_restore_from(bt_cover_state *state, size_t trail_length, const char *copy);

#endif
