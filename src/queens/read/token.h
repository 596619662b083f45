/* The tokeniser of board files, which every form and every test of a line goes through. */
#ifndef BT_QUEENS_READ_TOKEN_H
#define BT_QUEENS_READ_TOKEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A cell is a number, or one of these. */
enum {
    BT_CELL_QUEEN = -1,
    BT_CELL_BLOCKED = -2,
    BT_CELL_FREE = -3, /* marked as free, by a dot or the like */
    BT_CELL_GAP = -4,  /* nothing between two separators */
    /* From here down, a cell has a meaning only in some forms. */
    BT_CELL_MINUS_ONE = -5,
    BT_CELL_SQUARE = -6,  /* less BT_FILES * rank + file, for a square such as c4 */
    BT_CELL_MARK = -4096, /* less a hash, for any other word or character */
    BT_FILES = 26,
};

typedef enum bt_token_kind {
    BT_TOKEN_END, /* of the line, or a comment that ends it */
    BT_TOKEN_WORD,
    BT_TOKEN_SEPARATOR, /* , ; | */
    BT_TOKEN_TAB,
    BT_TOKEN_OPEN,
    BT_TOKEN_CLOSE,
    BT_TOKEN_EQUALS, /* = : */
} bt_token_kind;

typedef struct bt_token {
    bt_token_kind kind;
    int32_t cell; /* what a word is as a whole */
    const char *text;
    size_t length;
} bt_token;

/* The first token of a text, past spaces and quotes. */
bt_token bt_token_first(const char *text);
bt_token bt_token_next(bt_token token);
/* The same, but past tabs too. */
bt_token bt_token_next_visible(bt_token token);

/* Whatever the case of the token's letters. `words` has a space before and after each. */
bool bt_token_is_among(bt_token token, const char *words);
bool bt_token_is_made_of(bt_token token, const char *characters);

/* Takes the first character off a word, and gives it as a cell. */
int32_t bt_token_take_character(bt_token *word);

/* Such as 2Q1/Q3/3Q/1Q2. */
bool bt_token_is_fen(bt_token word);

static inline bool bt_cell_is_square(int32_t cell)
{
    return cell <= BT_CELL_SQUARE && cell > BT_CELL_MARK;
}

/* Counts a row's marks, to tell whether there are just two and one of them occurs once. */
typedef struct bt_marks {
    int32_t cells[2];
    size_t counts[2], others;
} bt_marks;

void bt_marks_add(bt_marks *marks, int32_t cell);

/* Which of the two occurs once, or -1. */
int bt_marks_single(const bt_marks *marks);

#endif
