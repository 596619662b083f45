/* A replay of choices or moves, with a state of its own to name, explain and draw. It can follow
 * the steps either way. Following is cheap: the rules are asked only when it is settled. */
#ifndef BT_VIEW_MODEL_REPLAY_H
#define BT_VIEW_MODEL_REPLAY_H

#include "search/restriction.h"
#include "view/model/stepper.h"

typedef struct bt_replay_level {
    bt_choice wanted, applied;
} bt_replay_level;

typedef struct bt_replay {
    const bt_view *shown;
    bt_replay_level *levels; /* from 1 */
    size_t height;
    size_t applied;  /* levels that the state has taken */
    size_t agreeing; /* levels that have not changed since */
    bool rejected;   /* once settled: the top level is illegal */
    char reason[BT_TEXT_SIZE], name[BT_TEXT_SIZE];
    bt_drawing *drawing, *earlier;

    bt_restriction simple_paths;
    bt_state state;     /* of a problem, under that restriction */
    bt_word *positions; /* of a game: one for each level, and the first */
    size_t levels_capacity, positions_capacity;
} bt_replay;

/* Close it even if it fails to open. */
bt_status bt_replay_open(bt_replay *self, const bt_view *shown, bt_error *error);
void bt_replay_close(bt_replay *self);

/* Makes `depth` the top level, holding `choice`. At depth 0 it empties the replay. */
bt_status bt_replay_set(bt_replay *self, size_t depth, bt_choice choice, bt_error *error);
bt_status bt_replay_follow(bt_replay *self, const bt_step *next, bt_error *error);
bt_status bt_replay_take_back(bt_replay *self, const bt_step *last, bt_error *error);

bt_status bt_replay_settle(bt_replay *self, bt_error *error);

/* Settles the replay, and fills in `drawing`, and `earlier` for the replay without its top level.
 * Both are empty where there is nothing to draw. */
bt_status bt_replay_draw(bt_replay *self, bt_error *error);

/* The rest need a settled replay. A text is valid until the next call. */

/* The name of a choice at a level, up to one above the top. */
const char *bt_replay_name(bt_replay *self, size_t depth, bt_choice choice);
/* Games only: the position after the moves, and the name of the player to move after `depth`. */
const char *bt_replay_position(bt_replay *self);
const char *bt_replay_mover(const bt_replay *self, size_t depth);

/* `player` is 1 or 2. */
const char *bt_view_player_name(const bt_game *game, int player);

#endif
