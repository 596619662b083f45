/* A replay of choices or moves, with a state of its own to name, explain and draw. It can follow
 * the steps either way. Following is cheap: the rules are asked only when it is settled. */
#ifndef BT_VIEW_MODEL_REPLAY_H
#define BT_VIEW_MODEL_REPLAY_H

#include "search/state.h"
#include "view/model/stepper.h"

typedef struct replay_level {
    bt_choice wanted, applied;
} replay_level;

typedef struct replay {
    const view *shown;
    replay_level *levels; /* from 1 */
    size_t height;
    size_t applied;  /* levels that the state has taken */
    size_t agreeing; /* levels that have not changed since */
    bool rejected;   /* once settled: the top level is illegal */
    char reason[BT_TEXT_SIZE], name[BT_TEXT_SIZE];
    bt_drawing *drawing, *earlier;

    bt_state state;     /* of a problem */
    bt_word *positions; /* of a game: one for each level, and the first */
    size_t levels_capacity, positions_capacity;
} replay;

/* Close it even if it fails to open. */
bt_status replay_open(replay *self, const view *shown, bt_error *error);
void replay_close(replay *self);

/* Makes `depth` the top level, holding `choice`. At depth 0 it empties the replay. */
bt_status replay_set(replay *self, size_t depth, bt_choice choice, bt_error *error);
bt_status replay_follow(replay *self, const step *next, bt_error *error);
bt_status replay_take_back(replay *self, const step *last, bt_error *error);

bt_status replay_settle(replay *self, bt_error *error);

/* Settles the replay, and fills in `drawing`, and `earlier` for the replay without its top level.
 * Both are empty where there is nothing to draw. */
bt_status replay_draw(replay *self, bt_error *error);

/* The rest need a settled replay. A text is valid until the next call. */

/* The name of a choice at a level, up to one above the top. */
const char *replay_name(replay *self, size_t depth, bt_choice choice);
/* Games only: the position after the moves, and the name of the player to move after `depth`. */
const char *replay_position(replay *self);
const char *replay_mover(const replay *self, size_t depth);

/* `player` is 1 or 2. */
const char *player_name(const bt_game *game, int player);

#endif
