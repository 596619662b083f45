/* The tokeniser of cover files. It cuts a file into statements, and a statement into words. The
 * first statement lists the items, and each later one is an option. */
#ifndef BT_COVER_READ_STATEMENTS_H
#define BT_COVER_READ_STATEMENTS_H

#include "base/text.h"

/* What a form allows beyond Knuth's grammar. */
enum {
    BT_SLASH_COMMENTS = 1, /* from // on */
    BT_LOOSE = 2,          /* comments after #, lines that go on after \, A|B and name[1:2] */
    BT_ANGLES = 4,         /* < primary > [ secondary ], and a ; after each option */
    BT_COMMAS = 8,         /* commas or semicolons part the words, which may be quoted */
    BT_SPACED_NAMES = 16,  /* and blanks do not */
    BT_HASH_WORDS = 32,    /* # starts a comment even if a word is joined to it */
    BT_MATRIX = 64,        /* rows of 0s and 1s, perhaps in brackets; a word may be empty */
    BT_SIZE_FIRST = 128,   /* the first line is a size, even if it is made of 0s and 1s */
};

typedef struct bt_statements {
    bt_text *text;
    unsigned syntax;
    char *rest; /* of the statement */

    char *joined; /* a statement that is not just one line */
    size_t length, capacity;
    const char *unread; /* of the line, with BT_ANGLES or BT_MATRIX */
    size_t depth;       /* of a matrix's brackets */
    bool field_is_due;  /* a separator or the start of the statement awaits its word */
    enum { BT_BEFORE_ITEMS, BT_IN_PRIMARY, BT_AFTER_PRIMARY, BT_IN_SECONDARY, BT_IN_OPTIONS } part;
} bt_statements;

void bt_statements_close(bt_statements *self);

/* Moves to the next statement, which may be empty. BT_END after the last. */
bt_status bt_statements_next(bt_statements *self, bt_error *error);

/* Cuts the next word off the statement. NULL if there is none. */
char *bt_statements_word(bt_statements *self);

#endif
