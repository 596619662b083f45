/* Turns tokens into cells. A field between two separators may hold several words, or none. */
#include "queens/read/record.h"

#include "base/array.h"

#include <backtrack/queens.h>

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    bt_record *record;
    const bt_text *text;
    bt_error *error;
    size_t words;
    char separator; /* or 0 */
} parser;

static bt_status add(parser *self, int32_t cell, bt_token word)
{
    bt_record *record = self->record;
    if (record->length == BT_QUEENS_MAX)
        return bt_text_fail(self->text, record->line, self->error, "a board has at most %d rows",
                            BT_QUEENS_MAX);
    if (cell < BT_CELL_GAP && !*record->unknown_word.text)
        record->unknown_word = bt_text_excerpt(word.text, word.length);
    BT_TRY(BT_RESERVE(record->cells, record->capacity, record->length + 1, self->error));
    record->cells[record->length++] = cell;
    return BT_OK;
}

static bt_status fail_word(const bt_text *text, uint64_t line, const char *word, bt_error *error)
{
    return bt_text_fail(
        text, line, error, "cannot read '%s'; %s", word,
        strcmp(word, "-1") == 0
            ? "add --base 0 if the columns count from 0, or write . for an empty row"
            : "write a column number, or Q for a queen, . for a free square or an "
              "empty row, and # for a blocked square");
}

bt_status bt_record_refuse_unknown_words(const bt_record *records, size_t count,
                                         const bt_text *text, bt_error *error)
{
    for (const bt_record *at = records; at < records + count; at++)
        if (*at->unknown_word.text)
            return fail_word(text, at->line, at->unknown_word.text, error);
    return BT_OK;
}

static bt_status add_run(parser *self, bt_token word)
{
    for (bt_token rest = word; rest.length;)
        BT_TRY(add(self, bt_token_take_character(&rest), word));
    self->record->runs++;
    return BT_OK;
}

/* A number is that many free squares, unless the ranks are written out in zeros and ones. */
static bt_status add_fen(parser *self, bt_token word)
{
    bt_record *record = self->record;
    bool binary = *word.text == '0' || memmem(word.text, word.length, "/0", 2);
    record->runs = 1;
    for (size_t at = 0; at < word.length; at++)
        record->runs += word.text[at] == '/';
    size_t size = record->runs, rank = 1;
    for (bt_token rest = word;
         rest.length && record->length <= rank * size && size <= BT_QUEENS_SEARCH_MAX;) {
        char *end = (char *)rest.text;
        size_t free_squares = !binary && *end >= '1' && *end <= '9' ? strtoul(end, &end, 10) : 0;
        for (size_t i = 0; i < bt_min(free_squares, size + 1); i++)
            BT_TRY(add(self, BT_CELL_FREE, word));
        rest = (bt_token){.text = end, .length = (size_t)(word.text + word.length - end)};
        if (!free_squares && *end == '/' && record->length != rank++ * size)
            break;
        int32_t cell = free_squares ? BT_CELL_MARK : bt_token_take_character(&rest);
        BT_TRY(cell > BT_CELL_MARK ? add(self, cell, word) : BT_OK);
    }
    if (rank == size && record->length == size * size && size <= BT_QUEENS_SEARCH_MAX)
        return BT_OK;
    return bt_text_fail(self->text, record->line, self->error,
                        "'%s' has %zu ranks between slashes; give each of them %zu squares",
                        bt_text_excerpt(word.text, word.length).text, size, size);
}

/* A lone word has a cell a character, and so have n words of n characters. */
static bool is_run(const parser *self, bt_token word)
{
    bt_marks marks = {0};
    if (word.length == 1 || (word.cell > BT_CELL_MARK && !bt_cell_is_square(word.cell)) ||
        (*word.text == '-' && word.text[1] > '0' && word.text[1] <= '9' && word.length < 4))
        return false;
    if (bt_token_is_made_of(word, "0123456789Qq._-#") &&
        (self->words == 1 || self->words == word.length))
        return !bt_cell_is_square(word.cell);
    while (word.length && !marks.others)
        bt_marks_add(&marks, bt_token_take_character(&word));
    return bt_marks_single(&marks) >= 0 &&
           (self->words == 1 || self->words == marks.counts[0] + marks.counts[1]);
}

static bt_status add_word(parser *self, bt_token word)
{
    if (self->words == 1 && !self->separator && word.cell >= 0 && word.length > 1 &&
        !memchr(word.text, '+', word.length)) {
        self->record->number = word.cell;
        return add_run(self, word);
    }
    if (word.cell > BT_QUEENS_MAX)
        return bt_text_fail(self->text, self->record->line, self->error,
                            "column %s is past the largest board, of %d",
                            bt_text_excerpt(word.text, word.length).text, BT_QUEENS_MAX);
    return is_run(self, word) ? add_run(self, word) : add(self, word.cell, word);
}

/* The first separator is the only one, and so is the colon of `1: 3`. Tabs separate fields only
 * where spaces do not separate words. */
static void find_separator(parser *self, bt_token first)
{
    bool tabs = false, spaces = false;
    bt_token_kind last = BT_TOKEN_END;
    for (bt_token at = first; at.kind != BT_TOKEN_END; last = at.kind, at = bt_token_next(at)) {
        self->words += at.kind == BT_TOKEN_WORD;
        tabs |= at.kind == BT_TOKEN_TAB;
        spaces |= at.kind == BT_TOKEN_WORD && last == BT_TOKEN_WORD;
        if (!self->separator && (at.kind == BT_TOKEN_SEPARATOR || *at.text == ':'))
            self->separator = *at.text;
    }
    if ((self->separator == ':' && self->words != 2) || !self->separator)
        self->separator = tabs && !spaces ? '\t' : 0;
}

static bt_status add_fields(parser *self, bt_token at)
{
    for (bool filled = false;; at = bt_token_next(at)) {
        if (at.kind == BT_TOKEN_END || *at.text == self->separator) {
            if (!filled && self->separator)
                BT_TRY(add(self, BT_CELL_GAP, at));
            if (at.kind == BT_TOKEN_END)
                return BT_OK;
            filled = false;
        } else if (at.kind == BT_TOKEN_WORD) {
            BT_TRY(add_word(self, at));
            filled = true;
        } else if (at.kind != BT_TOKEN_TAB) {
            BT_TRY(add(self, BT_CELL_MARK, at));
        }
    }
}

/* Drops the gaps that a list's last comma, or the outer bars of a drawn table, would make. */
static void trim_frame(bt_record *record, char separator, bool in_list)
{
    bool ends_in_gap = record->length && record->cells[record->length - 1] == BT_CELL_GAP;
    bool barred = separator == '|' && ends_in_gap && record->cells[0] == BT_CELL_GAP;
    if (ends_in_gap && (in_list || barred))
        record->length--;
    if (barred && record->length)
        memmove(record->cells, record->cells + 1, --record->length * sizeof *record->cells);
}

bt_status bt_record_parse(bt_record *record, const char *source, bool in_list, const bt_text *text,
                          bt_error *error)
{
    assert(!record->cells && !record->length && !record->runs);
    parser self = {.record = record, .text = text, .error = error};
    bt_token first = bt_token_first(source);
    record->number = -1;
    find_separator(&self, first);
    if (bt_token_is_fen(first) &&
        (self.words == 1 || bt_token_is_among(bt_token_next_visible(first), " w b ")))
        return add_fen(&self, first);
    BT_TRY(add_fields(&self, first));
    trim_frame(record, self.separator, in_list);
    const char *dashes = source + strspn(source, " ");
    record->is_rule = !in_list && !self.separator &&
                      (self.words == 1 ? first.length > 1 && bt_token_is_made_of(first, "-+_")
                                       : self.words > 2 && !dashes[strspn(dashes, "- ")]);
    if (record->is_rule && self.words > 1)
        record->runs = 0;
    if (record->runs && self.words > 1 && record->length != record->runs * record->runs)
        return fail_word(text, record->line, bt_text_excerpt(source, strlen(source)).text, error);
    return BT_OK;
}

size_t bt_record_count(const bt_record *record, int32_t low, int32_t high)
{
    size_t count = 0;
    for (size_t i = 0; i < record->length; i++)
        count += record->cells[i] >= low && record->cells[i] <= high;
    return count;
}
