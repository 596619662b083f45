/* A trail of choices or moves, with a state of its own to name, explain and draw. It can follow the
 * steps either way. Following is cheap: the rules are asked only when it is settled. */
#ifndef BT_VIEW_TRAIL_H
#define BT_VIEW_TRAIL_H

#include "search/state.h"
#include "view/stepper.h"

typedef struct trail_level {
    bt_choice wanted, applied;
} trail_level;

typedef struct trail {
    const view *shown;
    trail_level *levels; /* from 1 */
    size_t height;
    size_t applied;  /* levels that the state has taken */
    size_t agreeing; /* levels that have not changed since */
    bool rejected;   /* once settled: the top level is illegal */
    char reason[BT_TEXT_SIZE], name[BT_TEXT_SIZE];
    bt_drawing *drawing, *earlier;

    bt_state state;     /* of a problem */
    bt_word *positions; /* of a game: one for each level, and the first */
    size_t levels_capacity, positions_capacity;
} trail;

/* Close it even if it fails to open. */
bt_status trail_open(trail *self, const view *shown, bt_error *error);
void trail_close(trail *self);

/* Makes `depth` the top level, holding `choice`. At depth 0 it empties the trail. */
bt_status trail_set(trail *self, size_t depth, bt_choice choice, bt_error *error);
bt_status trail_follow(trail *self, const step *next, bt_error *error);
bt_status trail_take_back(trail *self, const step *last, bt_error *error);

bt_status trail_settle(trail *self, bt_error *error);

/* Settles the trail, and fills in `drawing`, and `earlier` for the trail without its top level.
 * Both are empty where there is nothing to draw. */
bt_status trail_draw(trail *self, bt_error *error);

/* The rest need a settled trail. A text is valid until the next call. */

/* The name of a choice at a level, up to one above the top. */
const char *trail_name(trail *self, size_t depth, bt_choice choice);
/* Games only: the position after the moves, and the name of the player to move after `depth`. */
const char *trail_position(trail *self);
const char *trail_mover(const trail *self, size_t depth);

/* `player` is 1 or 2. */
const char *player_name(const bt_game *game, int player);

#endif
