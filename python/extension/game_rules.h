/* A Game's methods as the rules of a bt_game. A position is one word: its number among the values.
 */
#ifndef BT_PYTHON_GAME_RULES_H
#define BT_PYTHON_GAME_RULES_H

#include "methods.h"

#include <backtrack/game.h>

/* It points into itself, so it must stay where it was opened. */
typedef struct game_rules {
    methods user;
    bt_game game;
    /* Borrowed. The wrappers of _game.py have made integers of what the four in the middle give. */
    PyObject *moves, *apply, *result, *score, *turn, *horizon, *key, *format, *parse, *show, *name;
    int64_t first;
    bt_choices offered;
} game_rules;

/* Close them even after a failure. */
bool game_rules_open(game_rules *self, call *owner, PyObject *table);
void game_rules_close(game_rules *self);

#endif
