/* Cuts a board file into records. Outside brackets a line is a record. Inside them a record is
 * an innermost list, which may span lines, and only punctuation may stand between lists. */
#include "queens/read/scanner.h"

#include "base/array.h"
#include "queens/read/classify_line.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bt_scanner bt_scanner_open(FILE *file, const char *name)
{
    return (bt_scanner){.text = bt_text_open(file, name), .stated_size = -1};
}

void bt_scanner_close(bt_scanner *scanner)
{
    bt_text_close(&scanner->text);
    free(scanner->list);
}

static bt_status make_record(bt_scanner *self, const char *source, bool in_list, bt_record *record,
                             bt_error *error)
{
    *record = (bt_record){.line = in_list ? self->list_line : self->text.number,
                          .after_blank = self->after_blank,
                          .stated_size = self->stated_size};
    self->shares_line = self->record_line == record->line;
    self->record_line = record->line;
    self->after_blank = false;
    bt_status status = bt_record_parse(record, source, in_list, &self->text, error);
    if (status != BT_OK) {
        free(record->cells);
        *record = (bt_record){.number = -1};
    }
    self->any_cells |= !bt_record_is_gaps(record) && !record->is_rule;
    return status;
}

static bt_status collect(bt_scanner *self, const char *start, size_t length, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->list, self->list_capacity, self->list_length + length + 2, error));
    char *copy = memcpy(self->list + self->list_length, start, length);
    for (size_t i = 0; i < length; i++)
        if (copy[i] == '\t')
            copy[i] = ' ';
    self->list_length += length;
    self->list[self->list_length++] = ' ';
    self->list[self->list_length] = '\0';
    return BT_OK;
}

/* The name of a term, a full stop and the type of an array count as that. */
static bt_status drop_punctuation(bt_scanner *self, bt_token end, bt_error *error)
{
    bt_token stray = bt_token_first(self->list);
    while (stray.kind == BT_TOKEN_SEPARATOR && *stray.text != '|')
        stray = bt_token_next(stray);
    self->list_length = 0;
    bool is_name = *end.text == '(' && bt_token_is_among(stray, " q queen ") &&
                   bt_token_next(stray).kind == BT_TOKEN_END;
    if (stray.kind == BT_TOKEN_END || is_name || bt_token_is_among(stray, " dtype ") ||
        (!self->depth && *stray.text == '.' && stray.length == 1 &&
         bt_token_next(stray).kind == BT_TOKEN_END))
        return BT_OK;
    return bt_text_fail(&self->text, self->text.number, error,
                        "'%s' stands outside the rows' brackets; give each row a pair of its own",
                        bt_text_excerpt(stray.text, stray.length).text);
}

/* Passes one bracket, or reaches the end of the line. `*closed` says that a list is complete. */
static bt_status scan_lists(bt_scanner *self, bool *closed, bt_error *error)
{
    assert(self->rest && (!self->innermost || self->depth > 0));
    bt_token end = bt_token_first(self->rest);
    while (end.kind != BT_TOKEN_END && end.kind != BT_TOKEN_OPEN && end.kind != BT_TOKEN_CLOSE)
        end = bt_token_next(end);
    bool opens = end.kind == BT_TOKEN_OPEN, closes = end.kind == BT_TOKEN_CLOSE;
    BT_TRY(collect(self, self->rest, (size_t)(end.text - self->rest), error));
    self->rest = opens || closes ? end.text + 1 : NULL;
    *closed = closes && self->innermost;
    if (!self->rest && self->innermost)
        return BT_OK;
    self->innermost = opens;
    if (opens) {
        self->depth++;
        self->list_line = self->text.number;
    } else if (closes && self->depth && !--self->depth) {
        self->after_blank |= !*closed; /* a list of lists ends a board, as a blank line does */
    }
    return *closed ? BT_OK : drop_punctuation(self, end, error);
}

/* Dashes as long as the title above them are its underline, not a row of free squares. */
static bool underlines_title(const bt_scanner *self)
{
    const bt_text *text = &self->text;
    size_t dashes = strspn(text->line, "-");
    return self->title_line + 1 == text->number && dashes > 2 && dashes == self->title_length &&
           !text->line[dashes];
}

/* Reads a line, and points `rest` at its cells if it has any. */
static bt_status next_line(bt_scanner *self, bt_error *error)
{
    bt_status status = bt_text_next(&self->text, error);
    if (status == BT_END && self->depth)
        return bt_text_fail(&self->text, self->text.number, error,
                            "the text ends inside a list; close it with ]");
    BT_TRY(status);
    bt_text_simplify(self->text.line);
    if (self->depth) {
        self->rest = self->text.line;
        return BT_OK;
    }
    bt_line line = bt_line_classify(self->text.line);
    bool above = !self->any_cells;
    if (above && (line.kind == BT_LINE_PARAM || (line.size >= 0 && line.kind == BT_LINE_ORNAMENT &&
                                                 self->size_line > self->title_line))) {
        self->at_param = true;
        return BT_END;
    }
    self->blocks_line = line.names_blocks ? self->text.number : self->blocks_line;
    self->columns_first |= line.kind == BT_LINE_TITLE && line.heads_columns_first;
    if (line.size >= 0) {
        self->stated_size = line.size;
        self->size_line = self->text.number;
    }
    self->after_blank |= self->shares_line; /* a line of several lists is a board */
    if (line.kind == BT_LINE_TITLE && (above || line.is_caption) && self->text.numbered) {
        self->title_line = self->text.number;
        self->title_length = strlen(self->text.line);
        self->after_blank |= !above;
    } else if (line.kind == BT_LINE_ORNAMENT) {
        self->after_blank = true;
    } else if (!underlines_title(self)) {
        self->rest = line.cells;
    }
    return BT_OK;
}

static bool opens_list(const char *cells)
{
    return bt_token_first(cells + strspn(cells, " \t")).kind == BT_TOKEN_OPEN;
}

bt_status bt_scanner_next(bt_scanner *scanner, bt_record *record, bt_error *error)
{
    for (bool closed = false; !closed;) {
        if (scanner->rest) {
            BT_TRY(scan_lists(scanner, &closed, error));
            continue;
        }
        BT_TRY(next_line(scanner, error));
        const char *cells = scanner->rest;
        if (cells && !scanner->depth && !opens_list(cells)) {
            scanner->rest = NULL;
            return make_record(scanner, cells, false, record, error);
        }
    }
    scanner->list_length = 0;
    return make_record(scanner, scanner->list, true, record, error);
}
