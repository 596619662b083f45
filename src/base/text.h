/* Reads a text file as people save it, a line at a time.
 *
 * Lines come out without their endings, which may be LF, CRLF or CR. A byte-order mark names the
 * encoding, and iconv turns that into UTF-8. Without a mark the bytes pass through, so a title in a
 * legacy encoding does no harm. */
#ifndef BT_BASE_TEXT_H
#define BT_BASE_TEXT_H

#include "base/character.h"
#include "base/fail.h"

#include <iconv.h>
#include <stdio.h>

enum { BT_TEXT_CHUNK = 256 };

/* The bytes of a file, as UTF-8 if a mark names another encoding. */
typedef struct bt_text_source {
    bool begun;
    const struct bt_text_mark *mark; /* NULL if the bytes pass through */
    iconv_t converter;
    char raw[BT_TEXT_CHUNK], ready[2 * BT_TEXT_CHUNK];
    size_t raw_length, ready_length, ready_used;
    bool undecodable, after_return;
} bt_text_source;

typedef struct bt_text {
    const char *name;
    char *line;      /* the current line; the caller may change it in place */
    uint64_t number; /* of the current line, from 1 */
    bool numbered;   /* whether messages name the line; not for a command-line value */
    bool failed;     /* a line could not be read as text */

    FILE *file;
    size_t length, capacity;
    bt_text_source source;

    /* For going back: the place in a file that can seek, or else the lines so far. */
    long start;
    bool keeps;
    char *kept;
    size_t kept_length, kept_capacity, kept_used;
} bt_text;

bt_text bt_text_open(FILE *file, const char *name);
void bt_text_close(bt_text *text);

/* A stream over a string that outlives it, for the caller to fclose. NULL without memory. */
FILE *bt_text_stream(const char *string);

/* Moves to the next line. BT_END after the last. */
bt_status bt_text_next(bt_text *text, bt_error *error);

/* The first is called before any line is read. The second then goes back to that point. */
void bt_text_allow_rewind(bt_text *text);
bt_status bt_text_rewind(bt_text *text, bt_error *error);

/* Rewrites chess queens, box lines, and typographic quotes, dashes and spaces as ASCII, in place.
 */
void bt_text_simplify(char *line);

/* BT_BAD_INPUT, with a message that starts "NAME:LINE: ". */
__attribute__((format(printf, 4, 5))) bt_status
bt_text_fail(const bt_text *text, uint64_t line, bt_error *error, const char *format, ...);

#endif
