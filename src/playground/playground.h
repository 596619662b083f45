/* How `watch` and `play` talk to the page, whose side is web/playground/worker.js.
 *
 * A worker cannot wait for a message. So each of these verbs leaves `main` in the middle, with its
 * stack kept, and the worker then calls one of the functions here for each request. */
#ifndef BT_PLAYGROUND_PLAYGROUND_H
#define BT_PLAYGROUND_PLAYGROUND_H

#include <stdbool.h>

/* A request leaves its answer in this file, as JSON. It gives false if it has failed, and then has
 * said why on standard error. */
#define PLAYGROUND_REPLY "/reply"

/* The next steps, as bt_recorder_write gives them. */
bool playground_record(unsigned most);

/* `move` is a place in the list of moves, or one of these. The answer describes the position. */
enum { PLAYGROUND_LOOK = -1, PLAYGROUND_SOLVER_MOVES = -2, PLAYGROUND_TAKE_BACK = -3 };
bool playground_move(int move);

/* Emscripten's. */
__attribute__((noreturn)) void emscripten_exit_with_live_runtime(void);

#endif
