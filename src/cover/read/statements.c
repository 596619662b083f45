/* Cuts a cover file into statements and words. In Knuth's grammar a statement is one line, whose
 * words are cut in place. The looser forms first copy a statement's lines into one buffer. */
#include "cover/read/statements.h"

#include "base/array.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void bt_statements_close(bt_statements *self)
{
    free(self->joined);
}

/* The bytes of the blank at `at`, or 0. Pasted text may have no-break spaces, joined files a
 * byte-order mark, and old ones a Ctrl-Z. */
static size_t blank_length(const char *at)
{
    if ((unsigned char)*at > ' ' && *at != '\xc2' && *at != '\xef')
        return 0;
    if (*at && strchr(" \t\v\f\x1a", *at))
        return 1;
    return strncmp(at, "\xc2\xa0", 2) == 0 ? 2 : strncmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static char *skip_blanks(char *at)
{
    for (size_t blank; (blank = blank_length(at));)
        at += blank;
    return at;
}

static char *end_of_word(char *at)
{
    while (*at && !blank_length(at))
        at++;
    return at;
}

/* Of a text, without the blanks that end it. */
static char *end_of_words(char *at)
{
    char *end = at;
    while (*(at = skip_blanks(at)))
        end = at = end_of_word(at);
    return end;
}

/* --- Words --- */

static char *next_field(bt_statements *self)
{
    char *word = skip_blanks(self->rest);
    for (; *word == ',' || *word == ';'; word = skip_blanks(word + 1)) {
        if (self->field_is_due && self->syntax & BT_MATRIX) {
            self->rest = word + 1;
            return "";
        }
        self->field_is_due = true;
    }
    if (!*word) {
        bool is_empty_cell = self->field_is_due && self->syntax & BT_MATRIX;
        self->field_is_due = false;
        self->rest = word;
        return is_empty_cell ? "" : NULL;
    }
    char *quote = *word == '"' ? strchr(word + 1, '"') : NULL, *end = quote ? quote : word;
    while (!quote && *end && *end != ',' && *end != ';' &&
           (self->syntax & BT_SPACED_NAMES || !blank_length(end)))
        end++;
    self->field_is_due = *end == ',' || *end == ';';
    self->rest = end + bt_max(blank_length(end), *end != '\0');
    *end = '\0';
    *end_of_words(word) = '\0';
    return word + (quote != NULL);
}

char *bt_statements_word(bt_statements *self)
{
    if (self->syntax & BT_COMMAS)
        return next_field(self);
    char *word = skip_blanks(self->rest), *end = end_of_word(word);
    self->rest = end + blank_length(end);
    *end = '\0';
    return *word ? word : NULL;
}

/* --- Lines --- */

/* A # that is joined to a word may be part of a name, such as #1, or be a spreadsheet's #REF!. */
static bool starts_comment(const bt_statements *self, const char *word, size_t length, bool first)
{
    if (self->syntax & BT_SLASH_COMMENTS && strncmp(word, "//", 2) == 0)
        return true;
    if (!(self->syntax & BT_LOOSE))
        return false;
    if (self->syntax & BT_HASH_WORDS && *word == '#' && isalpha((unsigned char)word[1]) &&
        strcspn(word, "!?/,") >= length)
        return true;
    return (*word == '#' && strspn(word, "#") == length) ||
           (first && ((length == 1 && *word == '%') || strncmp(word, "```", 3) == 0 ||
                      strncmp(word, "sep=", 4) == 0));
}

static bt_status next_line(bt_statements *self, bt_error *error)
{
    BT_TRY(bt_text_next(self->text, error));
    char *first = skip_blanks(self->text->line);
    if (*first == '|' && !(self->length && !(self->syntax & BT_ANGLES)))
        *first = '\0';
    for (char *word = first, *end; self->syntax && *word; word = skip_blanks(end)) {
        end = end_of_word(word);
        if (starts_comment(self, word, (size_t)(end - word), word == first))
            *(end = word) = '\0';
        else if (self->syntax & BT_LOOSE && end > word + 2 && strncmp(end - 2, "//", 2) == 0)
            *(end -= 2) = '\0';
    }
    self->rest = first;
    return BT_OK;
}

static bt_status join(bt_statements *self, const char *text, size_t length, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->joined, self->capacity, self->length + length + 1, error));
    *(char *)mempcpy(self->joined + self->length, text, length) = '\0';
    self->length += length;
    return BT_OK;
}

static bt_status next_continued(bt_statements *self, bt_error *error)
{
    for (bool goes_on = true; goes_on;) {
        bt_status status = next_line(self, error);
        if (status == BT_END && self->length)
            return bt_text_fail(self->text, self->text->number, error,
                                "the last line ends in \\, so the file seems to be cut short");
        BT_TRY(status);
        char *end = end_of_words(self->rest);
        if ((goes_on = end > self->rest && end[-1] == '\\'))
            end[-1] = ' ';
        BT_TRY(join(self, self->rest, (size_t)(end - self->rest), error));
    }
    return BT_OK;
}

/* Takes one character, and sets `*ended` if that ends a statement. */
static bt_status take_between_angles(bt_statements *self, bool *ended, bt_error *error)
{
    assert(*self->unread && self->part <= BT_IN_OPTIONS);
    static const char ENDS[] = {[BT_BEFORE_ITEMS] = '<', '>', '[', ']', ';'};
    char next = *self->unread;
    if (self->part == BT_AFTER_PRIMARY && next != '[' && next != ' ' && next != '\t') {
        self->part = BT_IN_OPTIONS;
        *ended = true;
        return BT_OK;
    }
    if (self->part == BT_BEFORE_ITEMS && next != '<')
        return bt_text_fail(self->text, self->text->number, error, "the items must start with <");
    self->unread++;
    if (next != ENDS[self->part])
        return join(self, &next, 1, error);
    if (self->part < BT_IN_OPTIONS)
        self->part++;
    *ended = self->part == BT_IN_OPTIONS;
    return *ended ? BT_OK : join(self, " | ", self->part == BT_IN_SECONDARY ? 3 : 1, error);
}

static bt_status next_between_angles(bt_statements *self, bt_error *error)
{
    for (;;) {
        BT_TRY(join(self, " ", 1, error));
        while (self->unread && *self->unread) {
            bool ended = false;
            BT_TRY(take_between_angles(self, &ended, error));
            if (ended)
                return BT_OK;
        }
        self->unread = NULL;
        bt_status status = next_line(self, error);
        if (status == BT_END && self->part == BT_AFTER_PRIMARY) {
            self->part = BT_IN_OPTIONS;
            return BT_OK;
        }
        if (status == BT_END && *skip_blanks(self->joined))
            return bt_text_fail(self->text, self->text->number, error,
                                "the file ends too soon; close the items with > or ], and end each "
                                "option with ;");
        BT_TRY(status);
        self->unread = self->rest;
    }
}

/* Past a label such as `A =` or `array(`. */
static const char *matrix_start(const bt_statements *self)
{
    const char *bracket = strpbrk(self->rest, "[{");
    size_t label = bracket ? (size_t)(bracket - self->rest) : 0;
    return !self->depth && strcspn(self->rest, "=(") < label ? bracket : self->rest;
}

/* Within brackets, a row ends at a bracket, a semicolon, or the end of a line without a comma. */
static bt_status next_row(bt_statements *self, bt_error *error)
{
    bool bracketed = self->depth || self->unread;
    for (bool goes_on = true; goes_on;) {
        if (!self->unread) {
            BT_TRY(next_line(self, error));
            self->unread = matrix_start(self);
        }
        bool is_plain = !bracketed && !strchr("[{(", *self->unread);
        const char *end = self->unread + strcspn(self->unread, is_plain ? "" : "[{()}];");
        BT_TRY(join(self, self->unread, (size_t)(end - self->unread), error));
        self->unread = *end ? end + 1 : NULL;
        bracketed |= *end != '\0';
        self->depth += *end && strchr("[{(", *end);
        self->depth -= *end && self->depth && strchr(")}]", *end);
        char *last = end_of_words(self->joined);
        bool has_comma = last > self->joined && last[-1] == ',';
        goes_on = !*end && self->depth && has_comma;
        if (bracketed && has_comma && !goes_on)
            last[-1] = '\0';
    }
    char *first = skip_blanks(self->joined);
    if (bracketed && *first == ',')
        *first = ' ';
    return BT_OK;
}

bt_status bt_statements_next(bt_statements *self, bt_error *error)
{
    if (!(self->syntax & BT_LOOSE))
        return next_line(self, error);
    self->length = 0;
    BT_TRY((self->syntax & BT_ANGLES   ? next_between_angles
            : self->syntax & BT_MATRIX ? next_row
                                       : next_continued)(self, error));
    self->rest = skip_blanks(self->joined);
    self->field_is_due = *self->rest;
    return BT_OK;
}
