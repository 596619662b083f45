/* Decodes a stream into lines, holding one line at a time. */
#include "base/text.h"

#include "base/array.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_MAX_BYTES = 1 << 30, /* the longest row of columns that a board can have, and a bit */
    DOS_END = 0x1a,
    REPLACEMENT = 0xfffd,
};

bt_text bt_text_open(FILE *file, const char *name)
{
    return (bt_text){.file = file, .name = name, .numbered = true};
}

void bt_text_close(bt_text *text)
{
    free(text->line);
}

FILE *bt_text_stream(const char *string)
{
    /* POSIX lets fmemopen refuse an empty buffer. */
    const char *bytes = *string ? string : "\n";
    return fmemopen((void *)bytes, strlen(bytes), "r");
}

/* Wide text gives itself away by its mark, or by the zero bytes of its first character. */
static void find_encoding(bt_text *text)
{
    unsigned char *head = memset(text->head, 1, sizeof text->head);
    text->head_length = (int)fread(head, 1, 2, text->file);
    if (head[0] >= 0xfe || !head[0] || !head[1]) /* or else two bytes may be all that is typed */
        text->head_length += (int)fread(head + 2, 1, 2, text->file);
    text->big_endian = !head[0] || (head[0] == 0xfe && head[1] == 0xff);
    if ((!head[0] && !head[1]) || (!head[2] && !head[3]))
        text->width = 4;
    else if (text->big_endian || !head[1] || (head[0] == 0xff && head[1] == 0xfe))
        text->width = 2;
    else
        text->width = 1;
}

static int next_byte(bt_text *text)
{
    if (text->head_used < text->head_length)
        return text->head[text->head_used++];
    return getc_unlocked(text->file);
}

/* The next code unit, or EOF. One that the file cuts short is a replacement character. */
static long next_unit(bt_text *text)
{
    long unit = next_byte(text);
    for (int i = 1; i < text->width && unit != EOF; i++) {
        long byte = next_byte(text);
        if (byte == EOF)
            return REPLACEMENT;
        unit = text->big_endian ? unit << 8 | byte : unit | byte << 8 * i;
    }
    return unit;
}

static long next_character(bt_text *text)
{
    long unit = next_unit(text);
    if (text->width != 2 || unit < 0xd800 || unit > 0xdbff)
        return unit > 0x10ffff ? REPLACEMENT : unit;
    long low = next_unit(text);
    if (low < 0xdc00 || low > 0xdfff)
        return REPLACEMENT;
    return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
}

static void append(bt_text *text, long character)
{
    if (text->width == 1 || character < 0x80) {
        text->line[text->length++] = (char)character;
        return;
    }
    int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text->line[text->length++] = (char)(0xff80 >> more | character >> 6 * more);
    while (more--)
        text->line[text->length++] = (char)(0x80 | (character >> 6 * more & 0x3f));
}

static bt_status take(bt_text *text, long character, bt_error *error)
{
    if (character < ' ' && !(character && strchr("\t\v\f\x1a\x1b", (int)character)))
        return bt_text_fail(text, text->number, error,
                            "this is not a text file; save it as plain text");
    if (text->length >= LINE_MAX_BYTES)
        return bt_text_fail(text, text->number, error, "the line is over the limit of 1 GiB");
    BT_TRY(BT_RESERVE(text->line, text->capacity, text->length + 5, error));
    if (character != DOS_END)
        append(text, character);
    return BT_OK;
}

/* A mark may open any line, since files get joined. */
static void end_line(bt_text *text)
{
    text->line[text->length] = '\0';
    if (strncmp(text->line, "\xef\xbb\xbf", 3) == 0)
        memmove(text->line, text->line + 3, text->length - 2);
}

static bt_status read_line(bt_text *text, bt_error *error)
{
    long character = next_character(text);
    if (character == '\n' && text->after_return)
        character = next_character(text);
    bool any = character != EOF;
    text->number += any;
    for (; character != EOF && character != '\n' && character != '\r';
         character = next_character(text))
        BT_TRY(take(text, character, error));
    text->after_return = character == '\r';
    if (character == EOF && ferror(text->file))
        return bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s: %s", text->name, strerror(errno));
    return any ? BT_OK : BT_END;
}

bt_status bt_text_next(bt_text *text, bt_error *error)
{
    if (text->repeat) {
        text->repeat = false;
        return BT_OK;
    }
    if (!text->width)
        find_encoding(text);
    BT_TRY(BT_RESERVE(text->line, text->capacity, 1, error));
    text->length = 0;
    bt_status status = read_line(text, error);
    end_line(text);
    return status;
}

void bt_text_repeat(bt_text *text)
{
    text->repeat = true;
}

bt_status bt_text_fail(const bt_text *text, uint64_t line, bt_error *error, const char *format, ...)
{
    char reason[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!text->numbered)
        return bt_fail(error, BT_BAD_INPUT, "%.600s: %s", text->name, reason);
    return bt_fail(error, BT_BAD_INPUT, "%.600s:%" PRIu64 ": %s", text->name, line ? line : 1,
                   reason);
}

bt_character bt_text_character(const char *start, size_t available)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const bt_character broken = {BT_BROKEN_CHARACTER, 1, false};
    const unsigned char *bytes = (const unsigned char *)start;
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if ((length > 1 && (bytes[0] < 0xc2 || bytes[0] > 0xf4)) || length > available)
        return broken;
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return broken;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < LEAST[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return broken;
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff;
    return (bt_character){code, length, !control};
}

bt_excerpt bt_text_excerpt(const char *start, size_t length)
{
    bt_excerpt excerpt = {{0}};
    size_t used = 0;
    while (used < length && used < sizeof excerpt.text - 8) {
        bt_character next = bt_text_character(start + used, length - used);
        memcpy(excerpt.text + used, next.printable ? start + used : "????", next.length);
        used += next.length;
    }
    if (used < length)
        memcpy(excerpt.text + used, "...", 4);
    return excerpt;
}

bt_excerpt bt_text_quote(const char *text)
{
    return bt_text_excerpt(text, strlen(text));
}
