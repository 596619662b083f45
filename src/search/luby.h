/*
 * The lengths of restarts of Luby, Sinclair and Zuckerman (1993): 1, 1, 2, 1,
 * 1, 2, 4 and so on. They come from Knuth's reluctant doubling.
 */
#ifndef BT_SEARCH_LUBY_H
#define BT_SEARCH_LUBY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bt_luby {
    uint64_t turn, length;
} bt_luby;

#define BT_LUBY_START ((bt_luby){.turn = 1, .length = 1})

static inline void bt_luby_advance(bt_luby *luby)
{
    bool begins_again = (luby->turn & -luby->turn) == luby->length;
    luby->turn += begins_again;
    luby->length = begins_again ? 1 : 2 * luby->length;
}

#endif
