/* Reads a text file as people save it, a line at a time.
 *
 * Lines come out as UTF-8 without their endings, whether the file is UTF-8, UTF-16 or UTF-32, with
 * or without a byte-order mark, and ends its lines with LF, CRLF or CR. Bytes that are not UTF-8
 * pass through, so a title in a legacy encoding does no harm. */
#ifndef BT_BASE_TEXT_H
#define BT_BASE_TEXT_H

#include "base/fail.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct bt_text {
    const char *name;
    char *line;      /* the current line; the caller may change it in place */
    uint64_t number; /* of the current line, from 1 */
    bool numbered;   /* whether messages name the line; not for a command-line value */

    FILE *file;
    size_t length, capacity;
    unsigned char head[4]; /* the first bytes, read to find the encoding */
    int head_length, head_used;
    int width; /* bytes in a code unit; 0 until known */
    bool big_endian, after_return, repeat;
} bt_text;

bt_text bt_text_open(FILE *file, const char *name);
void bt_text_close(bt_text *text);

/* A stream over a string that outlives it, for the caller to fclose. NULL without memory. */
FILE *bt_text_stream(const char *string);

/* Moves to the next line. BT_END after the last. */
bt_status bt_text_next(bt_text *text, bt_error *error);

/* Rewrites chess queens, box lines, and typographic quotes, dashes and spaces as ASCII, in place.
 */
void bt_text_simplify(char *line);

/* Makes the next call give the current line again. */
void bt_text_repeat(bt_text *text);

/* BT_BAD_INPUT, with a message that starts "NAME:LINE: ". */
__attribute__((format(printf, 4, 5))) bt_status
bt_text_fail(const bt_text *text, uint64_t line, bt_error *error, const char *format, ...);

/* The UTF-8 character at `start`, which may end in a terminator before `available` bytes. A byte
 * that begins none is one broken character. */
enum { BT_BROKEN_CHARACTER = 0xfffd };
typedef struct bt_character {
    uint32_t code;
    size_t length;
    bool printable;
} bt_character;
bt_character bt_text_character(const char *start, size_t available);

/* A piece of input, cut short and without control characters, to quote in a message. */
typedef struct bt_excerpt {
    char text[40];
} bt_excerpt;
bt_excerpt bt_text_excerpt(const char *start, size_t length);
/* The same, of a whole string. */
bt_excerpt bt_text_quote(const char *text);

#endif
