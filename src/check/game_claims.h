/* Holds what a game's `parse`, `horizon` and `key` claim against the positions that have been met.
 */
#ifndef BT_CHECK_GAME_CLAIMS_H
#define BT_CHECK_GAME_CLAIMS_H

#include "check/game_graph.h"

bt_status bt_check_parse(bt_game_graph *graph, uint32_t number, bt_error *error);
bt_status bt_check_horizons(bt_game_graph *graph, bt_error *error);

/* The positions that have been solved, one for each key. All zeros is none. */
typedef struct bt_solved_keys {
    bt_intern_table keys;
    struct bt_solved_key {
        uint32_t position;
        bt_rating rating;
    } * solved;
    size_t capacity;
    bt_word *room; /* for a key */
} bt_solved_keys;

/* For a position whose rating has been found without the keys. */
bt_status bt_check_game_key(bt_game_graph *graph, bt_solved_keys *known, uint32_t number,
                            bt_rating rating, bt_error *error);
void bt_solved_keys_close(bt_solved_keys *known);

#endif
