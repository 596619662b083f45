/* What all the game solvers share: the checks on a game, the copying and hashing of positions, and
 * the list of a position's children. */
#ifndef BT_GAME_GAME_H
#define BT_GAME_GAME_H

#include "base/fail.h"
#include "game/rating.h"
#include "run/progress.h"

#include <backtrack/solver.h>

#include <string.h>

/* Without a key, a position is its own. */
static inline size_t bt_game_key_words(const bt_game *game)
{
    return game->hints.key ? game->hints.key_words : game->words;
}

static inline void bt_game_progress_start(const bt_game *game, bt_progress_tracker *progress,
                                          const bt_run *run)
{
    bt_progress_start(progress, run);
    progress->fault = game->fault;
    progress->rules = game->rules;
}

/* Whether the game is over by its `result` or its `score`, which then gives the rating. */
bool bt_game_is_over(const bt_game *game, const bt_word *position, bt_rating *rating);

/* For a position that has no move to make. */
bt_status bt_game_final_rating(const bt_game *game, const bt_word *position, bt_rating *rating,
                               bt_error *error);

/* Whether it has the functions and sizes that it needs. */
bt_status bt_game_validate(const bt_game *game, bt_error *error);

/* Checks the game. Gives a copy of the position, or the start for NULL, for the caller to free().
 */
bt_status bt_game_root(const bt_game *game, const bt_word *position, bt_word **root,
                       bt_error *error);

static inline void bt_words_copy(bt_word *to, const bt_word *from, size_t words)
{
    memcpy(to, from, words * sizeof *to);
}

static inline bool bt_words_equal(const bt_word *a, const bt_word *b, size_t words)
{
    bt_word differences = 0;
    for (size_t i = 0; i < words; i++)
        differences |= a[i] ^ b[i];
    return !differences;
}

/* The high bits are the best mixed. */
static inline uint64_t bt_words_hash(const bt_word *words, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash * UINT64_C(0xbf58476d1ce4e5b9);
}

/* A place below `count`, from the high bits of a hash. */
static inline size_t bt_hash_place(uint64_t hash, size_t count)
{
    __extension__ typedef unsigned __int128 product;
    return (size_t)((product)hash * count >> 64);
}

/* One position's moves, with the positions that they make. */
typedef struct bt_children {
    size_t count;
    bt_value result; /* if there are none */
    bt_move *moves;
    bool *again;
    bt_word *positions; /* end to end; also the block to free() */
} bt_children;

bt_status bt_children_new(const bt_game *game, bt_children *children, bt_error *error);
void bt_children_fill(bt_children *children, const bt_game *game, const bt_word *position);

#endif
