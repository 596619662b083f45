/* The game interface: two players, no chance and nothing hidden.
 *
 * A value is for the player to move. A player with no result and no move loses. Positions may
 * repeat, and endless play is a draw. A pass is a move like any other. */
#ifndef BACKTRACK_GAME_H
#define BACKTRACK_GAME_H

#include <backtrack/drawing.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

BT_BEGIN_API

/* A position is a fixed number of these. Equal positions must have equal words. */
typedef uint64_t bt_word;
typedef int32_t bt_move;

typedef enum bt_value { BT_LOSS, BT_DRAW, BT_WIN, BT_UNDECIDED } bt_value;

/* A value with its distance, as one number that is higher when better: BT_WON - p is a win in p
 * plies, p - BT_WON a loss in p plies, and 0 a draw. In a bound, p stays below BT_WON / 2. */
typedef int32_t bt_score;
enum { BT_WON = 1 << 30 };

/* No margin is larger than this, either way. */
enum { BT_MARGIN_MAX = 1000000000 };

/* What a game knows of a position that lies ahead. */
typedef struct bt_outlook {
    bt_move move;       /* the first move towards it */
    uint16_t plies;     /* 1, and one more for each forced move after that */
    bool again;         /* the same player is to move there */
    bt_score low, high; /* bounds for the player to move there; equal if the game is over */
    int32_t promise;    /* the highest is searched first */
} bt_outlook;

/* Every hint is optional. Each makes a game faster, and none changes an answer. */
typedef struct bt_game_hints {
    /* No play from this position lasts longer. It also promises that no position repeats. */
    uint32_t (*horizon)(const void *rules, const bt_word *position);

    /* Move order and bounds, for a position that has no result. It is used only beside a horizon
     * under 2,000. Writes up to `most_moves`
     * positions end to end, with an outlook for each, and returns their number. It may leave out a
     * move that is no better than one that it gives, and may play on through forced moves. A
     * position whose bounds are equal need not be written. */
    size_t (*foresee)(const void *rules, const bt_word *position, bt_word *next,
                      bt_outlook *outlooks);

    /* Symmetry. Positions with equal keys must have equal values, plies and margins. */
    size_t key_words;
    void (*key)(const void *rules, const bt_word *position, bt_word *key);

    /* Numbers the positions below `ranks`, so that every move leads to a higher number. */
    uint64_t ranks;
    uint64_t (*rank)(const void *rules, const bt_word *position);
    void (*unrank)(const void *rules, uint64_t rank, bt_word *position);

    /* For the built-in games only; leave it NULL. */
    const struct bt_game_sweep *sweep;
    bt_reserved reserved[8];
} bt_game_hints;

/* Only front ends use these, and each is optional. A text has room for BT_TEXT_SIZE bytes. */
typedef struct bt_game_words {
    const char *players[2];
    /* A position's or a move's text has no white space. */
    void (*format)(const void *rules, const bt_word *position, char *text);
    bt_status (*parse)(const void *rules, const char *text, bt_word *position, bt_error *error);
    void (*name_move)(const void *rules, const bt_word *position, bt_move move, char *text);
    /* Why `name` is not a legal move here. */
    void (*object)(const void *rules, const bt_word *position, const char *name, char *text);
    void (*draw)(const void *rules, const bt_word *position, bt_drawing *drawing);
    bt_reserved reserved[4];
} bt_game_words;

/* A game's rules. Any number of threads may call them at once. */
typedef struct bt_game {
    const void *rules;
    size_t words;      /* in a position */
    size_t most_moves; /* from any position */
    void (*start)(const void *rules, bt_word *position);
    /* Called only where there is no result. */
    size_t (*moves)(const void *rules, const bt_word *position, bt_move *moves);
    void (*apply)(const void *rules, const bt_word *position, bt_move move, bt_word *next);
    /* Optional: BT_UNDECIDED while play goes on. */
    bt_value (*result)(const void *rules, const bt_word *position);
    /* Optional: 1 or 2. Without it, the players alternate. */
    int (*turn)(const void *rules, const bt_word *position);

    bt_game_words text;
    bt_game_hints hints;

    /* Optional, for rules that can fail: their first failure. From then on they may give anything
     * that is well formed. It is asked often, and before any answer is given. */
    bt_status (*fault)(const void *rules, bt_error *error);
    BT_EXTENSION union {
        bt_reserved reserved[8];
        struct {
            /* Optional, in place of `result`: true once the game is over, with the margin for the
             * player to move. Each side plays for the highest margin, and a value is its sign.
             * Endless play has the margin 0, and a position with no score must have a move. Of the
             * hints, such a game uses only `horizon` and `key`. */
            bool (*score)(const void *rules, const bt_word *position, int32_t *margin);
            bt_reserved still_reserved[7];
        };
    };
} bt_game;

/* Writes a position's moves and returns their number. If there are none, the game is over, and
 * `*result` is its value. */
size_t bt_game_moves(const bt_game *game, const bt_word *position, bt_move *moves,
                     bt_value *result);

/* Makes a legal move, and says whether the same player is to move again. */
bool bt_game_apply(const bt_game *game, const bt_word *position, bt_move move, bt_word *next);

/* Each calls the game's own function. Without one, a position is its words in decimal with commas
 * between them, a move is its number, and no fault has happened. */
void bt_game_format(const bt_game *game, const bt_word *position, char *text);
bt_status bt_game_parse(const bt_game *game, const char *text, bt_word *position, bt_error *error);
void bt_game_name_move(const bt_game *game, const bt_word *position, bt_move move, char *text);
bt_status bt_game_fault(const bt_game *game, bt_error *error);

/* --- The built-in games (docs/games.md), each for bt_game_free --- */

bt_status bt_sugar_new(int size, bt_game **game, bt_error *error);
bt_status bt_connect4_new(int width, int height, bt_game **game, bt_error *error);
/* Connect Four, with `line` stones in a line to win. */
bt_status bt_connect_new(int width, int height, int line, bt_game **game, bt_error *error);
bt_status bt_tictactoe_new(int width, int height, int line, bt_game **game, bt_error *error);
bt_status bt_dodgem_new(int size, bt_game **game, bt_error *error);
/* Only for what those made. A game of your own is yours to free. */
void bt_game_free(bt_game *game);

BT_END_API

#endif
