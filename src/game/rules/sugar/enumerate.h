/* The part of the sugar-packet game's bt_game_sweep that counts and lists positions. It is for
 * sizes from BT_SUGAR_SWEEP_MIN to BT_SUGAR_SWEEP_MAX. */
#ifndef BT_GAME_RULES_SUGAR_ENUMERATE_H
#define BT_GAME_RULES_SUGAR_ENUMERATE_H

#include "game/sweep.h"

size_t bt_sugar_enumeration_bytes(const void *rules, bool listing);
bt_sweep_enumerate bt_sugar_enumerate;

#endif
