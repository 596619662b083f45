/* The characters of UTF-8 text, as libc knows them. Nothing here depends on the user's locale. */
#ifndef BT_BASE_CHARACTER_H
#define BT_BASE_CHARACTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The character at `start`, which may end in a terminator before `available` bytes. A byte that
 * begins none is one broken character. */
enum { BT_BROKEN_CHARACTER = 0xfffd };
typedef struct bt_character {
    uint32_t code;
    size_t length;
    bool printable;
} bt_character;
bt_character bt_text_character(const char *start, size_t available);

/* The columns that a text takes in a font of fixed width. What cannot be printed takes one. */
size_t bt_text_width(const char *text);

/* Puts a question mark on each byte of whatever cannot be printed. */
void bt_text_make_printable(char *text);

/* A piece of input, cut short and without control characters, to quote in a message. */
typedef struct bt_excerpt {
    char text[40];
} bt_excerpt;
bt_excerpt bt_text_excerpt(const char *start, size_t length);
/* The same, of a whole string. */
bt_excerpt bt_text_quote(const char *text);

#endif
