/*
 * A game's positions and keys, between Lua's values and a fixed number of
 * words. An integer is the first word. A string lies in the words themselves
 * if there are several and it fits. Any other string is a symbol, which lasts
 * for ever.
 */
#ifndef BT_SCRIPT_POSITIONS_H
#define BT_SCRIPT_POSITIONS_H

#include "script/interpreter.h"

enum { POSITIONS_WORDS_MAX = 512 };

/* The words that hold a string of this length. */
size_t positions_words_for(size_t length);

void positions_push(interpreter *self, const bt_word *position, size_t words);

/* Takes what `source` returned from the top of the stack. False after a failure. */
bool positions_read(interpreter *self, function source, bt_word *position, size_t words);

/* Writes a position of one word as one of several. */
void positions_widen(script *shared, bt_word narrow, bt_word *position, size_t words);

#endif
