/* Outside brackets a line is a record. Inside them a record is an innermost list, which may span
 * lines, and only punctuation may stand between lists. */
#include "queens/read/scanner.h"

#include "base/array.h"
#include "queens/read/line.h"

#include <stdlib.h>
#include <string.h>

#define OPENERS "[({"
#define CLOSERS "])}"
#define PUNCTUATION " \t,;\"'"

void bt_scanner_close(bt_scanner *scanner)
{
    bt_text_close(&scanner->text);
    free(scanner->list);
}

static bt_status make_record(bt_scanner *self, const char *source, bool in_list, bt_record *record,
                             bt_error *error)
{
    *record = (bt_record){.line = in_list ? self->list_line : self->text.number,
                          .after_blank = self->after_blank};
    self->after_blank = false;
    bt_status status = bt_record_parse(record, source, in_list, &self->text, error);
    if (status != BT_OK) {
        free(record->cells);
        *record = (bt_record){.number = -1};
    }
    self->any_cells |= !bt_record_is_gaps(record);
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

static bt_status drop_punctuation(bt_scanner *self, bt_error *error)
{
    const char *stray = self->list + strspn(self->list, PUNCTUATION);
    self->list_length = 0;
    if (!*stray)
        return BT_OK;
    return bt_text_fail(&self->text, self->text.number, error,
                        "'%s' stands outside the rows' brackets; give each row a pair of its own",
                        bt_text_excerpt(stray, strcspn(stray, PUNCTUATION)).text);
}

/* Passes one bracket, or reaches the end of the line. `*closed` says that a list is complete. */
static bt_status scan_lists(bt_scanner *self, bool *closed, bt_error *error)
{
    size_t length = strcspn(self->rest, OPENERS CLOSERS);
    char bracket = self->rest[length];
    BT_TRY(collect(self, self->rest, length, error));
    self->rest = bracket ? self->rest + length + 1 : NULL;
    bool opens = bracket && strchr(OPENERS, bracket), closes = bracket && !opens;
    *closed = closes && self->innermost;
    if (!bracket && self->innermost)
        return BT_OK;
    self->innermost = opens;
    if (opens) {
        self->depth++;
        self->list_line = self->text.number;
    } else if (closes && self->depth && !--self->depth) {
        self->after_blank |= !*closed; /* a list of lists ends a board, as a blank line does */
    }
    return *closed ? BT_OK : drop_punctuation(self, error);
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
    const char *cells = self->text.line;
    bt_text_simplify(self->text.line);
    bt_line_kind kind = self->depth ? BT_LINE_CELLS : bt_line_classify(cells, &cells);
    bool above = !self->any_cells;
    if (kind == BT_LINE_PARAM && above) {
        bt_text_repeat(&self->text);
        self->at_param = true;
        return BT_END;
    }
    if (kind == BT_LINE_TITLE && above && self->text.numbered) {
        self->title_line = self->text.number;
        self->title_length = strlen(self->text.line);
    } else if (kind == BT_LINE_BLANK || kind == BT_LINE_ORNAMENT) {
        self->after_blank = true;
    } else if (!underlines_title(self)) {
        self->rest = cells;
    }
    return BT_OK;
}

static bool opens_list(const char *cells)
{
    cells += strspn(cells, " \t\"'");
    return *cells && strchr(OPENERS, *cells);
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
