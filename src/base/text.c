/* Splits a stream into lines. It never reads past the end of the line that it is asked for, so a
 * program at the other end of a pipe can wait for each answer. */
#include "base/text.h"

#include "base/array.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_MAX_BYTES = 1 << 30, /* the longest row of columns that a board can have, and a bit */
    DOS_END = 0x1a,
};

/* A mark is one code unit long. One that begins with another comes before it. */
static const struct bt_text_mark {
    const char *bytes, *encoding;
    size_t length;
} MARKS[] = {{"\xff\xfe\0\0", "UTF-32LE", 4},
             {"\0\0\xfe\xff", "UTF-32BE", 4},
             {"\xff\xfe", "UTF-16LE", 2},
             {"\xfe\xff", "UTF-16BE", 2}};

bt_text bt_text_open(FILE *file, const char *name)
{
    return (bt_text){.file = file, .name = name, .numbered = true};
}

static void close_source(bt_text_source *source)
{
    if (source->mark)
        iconv_close(source->converter);
    *source = (bt_text_source){0};
}

void bt_text_close(bt_text *text)
{
    close_source(&text->source);
    free(text->line);
    free(text->kept);
}

FILE *bt_text_stream(const char *string)
{
    /* POSIX lets fmemopen refuse an empty buffer. */
    const char *bytes = *string ? string : "\n";
    return fmemopen((void *)bytes, strlen(bytes), "r");
}

static bt_status fail_to_read(const bt_text *text, bt_error *error)
{
    return bt_fail(error, BT_SYSTEM_ERROR, "cannot read %s: %s", text->name, strerror(errno));
}

/* --- Bytes --- */

/* What has been read of a mark that is not there stays in `ready`. */
static bool has_mark(bt_text *text, const struct bt_text_mark *mark)
{
    bt_text_source *source = &text->source;
    for (size_t at = 0; at < mark->length; at++) {
        int byte = at < source->ready_length ? EOF : getc_unlocked(text->file);
        if (byte != EOF)
            source->ready[source->ready_length++] = (char)byte;
        if (at == source->ready_length || source->ready[at] != mark->bytes[at])
            return false;
    }
    return true;
}

static bt_status begin(bt_text *text, bt_error *error)
{
    bt_text_source *source = &text->source;
    source->begun = true;
    for (const struct bt_text_mark *mark = MARKS; mark < MARKS + BT_LENGTH(MARKS); mark++) {
        if (!has_mark(text, mark))
            continue;
        source->converter = iconv_open("UTF-8", mark->encoding);
        if ((intptr_t)source->converter == -1)
            return fail_to_read(text, error);
        source->mark = mark;
        memcpy(source->raw, source->ready, source->raw_length = source->ready_length);
        source->ready_length = 0;
        break;
    }
    return BT_OK;
}

/* Converts whole code units, up to one that may end a line. False at the end. */
static bool convert_more(bt_text *text)
{
    assert(text->source.mark && text->source.ready_used == text->source.ready_length);
    bt_text_source *source = &text->source;
    int byte = 0;
    for (bool enough = false; source->raw_length < sizeof source->raw &&
                              (!enough || source->raw_length % source->mark->length) &&
                              (byte = getc_unlocked(text->file)) != EOF;) {
        source->raw[source->raw_length++] = (char)byte;
        enough |= byte == '\n';
    }
    char *in = source->raw, *out = source->ready;
    size_t room = sizeof source->ready;
    bool whole = iconv(source->converter, &in, &source->raw_length, &out, &room) != SIZE_MAX;
    memmove(source->raw, in, source->raw_length);
    source->ready_used = 0;
    source->ready_length = sizeof source->ready - room;
    source->undecodable = !whole && !source->ready_length && (errno == EILSEQ || byte == EOF);
    return source->ready_length || (byte != EOF && !source->undecodable);
}

static inline int next_byte(bt_text *text)
{
    bt_text_source *source = &text->source;
    while (source->ready_used == source->ready_length) {
        if (!source->mark)
            return getc_unlocked(text->file);
        if (!convert_more(text))
            return EOF;
    }
    return (unsigned char)source->ready[source->ready_used++];
}

/* --- Lines --- */

static bt_status take(bt_text *text, int byte, bt_error *error)
{
    if (!byte && !text->source.mark)
        return bt_text_fail(text, text->number, error,
                            "this is not a text file, or it is UTF-16 or UTF-32 without a "
                            "byte-order mark; save it as UTF-8, or with the mark");
    if (byte < ' ' && !(byte && strchr("\t\v\f\x1a\x1b", byte)))
        return bt_text_fail(text, text->number, error,
                            "this is not a text file; save it as plain text");
    if (text->length >= LINE_MAX_BYTES)
        return bt_text_fail(text, text->number, error, "the line is over the limit of 1 GiB");
    BT_TRY(BT_RESERVE(text->line, text->capacity, text->length + 2, error));
    if (byte != DOS_END)
        text->line[text->length++] = (char)byte;
    return BT_OK;
}

/* A mark may open any line, since files get joined. */
static void end_line(bt_text *text)
{
    assert(text->length < text->capacity);
    text->line[text->length] = '\0';
    if (strncmp(text->line, "\xef\xbb\xbf", 3) == 0)
        memmove(text->line, text->line + 3, (text->length -= 3) + 1);
}

static bt_status read_line(bt_text *text, bt_error *error)
{
    int byte = next_byte(text);
    if (byte == '\n' && text->source.after_return)
        byte = next_byte(text);
    bool any = byte != EOF || text->source.undecodable;
    text->number += any;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(text))
        BT_TRY(take(text, byte, error));
    text->source.after_return = byte == '\r';
    if (byte == EOF && ferror(text->file))
        return fail_to_read(text, error);
    if (text->source.undecodable)
        return bt_text_fail(text, text->number, error,
                            "the byte-order mark says %s, but this line is not; save the file "
                            "again, as UTF-8",
                            text->source.mark->encoding);
    return any ? BT_OK : BT_END;
}

static bt_status keep_line(bt_text *text, bt_error *error)
{
    BT_TRY(BT_RESERVE(text->kept, text->kept_capacity, text->kept_used + text->length + 1, error));
    memcpy(text->kept + text->kept_used, text->line, text->length + 1);
    text->kept_length = text->kept_used += text->length + 1;
    return BT_OK;
}

bt_status bt_text_next(bt_text *text, bt_error *error)
{
    if (text->kept_used < text->kept_length) { /* the line has room, having held it before */
        text->length = (size_t)(stpcpy(text->line, text->kept + text->kept_used) - text->line);
        text->kept_used += text->length + 1;
        text->number++;
        return BT_OK;
    }
    if (!text->source.begun)
        BT_TRY(begin(text, error));
    BT_TRY(BT_RESERVE(text->line, text->capacity, 1, error));
    text->length = 0;
    bt_status status = read_line(text, error);
    end_line(text);
    text->failed = status != BT_OK && status != BT_END;
    return status == BT_OK && text->keeps ? keep_line(text, error) : status;
}

void bt_text_allow_rewind(bt_text *text)
{
    assert(!text->source.begun);
    text->start = ftell(text->file);
    text->keeps = text->start < 0;
}

bt_status bt_text_rewind(bt_text *text, bt_error *error)
{
    text->number = text->kept_used = 0;
    if (text->keeps)
        return BT_OK;
    close_source(&text->source);
    return fseek(text->file, text->start, SEEK_SET) == 0 ? BT_OK : fail_to_read(text, error);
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
