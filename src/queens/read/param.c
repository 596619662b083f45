/* Parses CSPLib's files for problems 079 and 080: statements `[letting] NAME = VALUE` in any
 * order, with free white space, and comments after `$` or `%`. `init` counts from 0 and `blocks`
 * from 1. */
#include "queens/read/forms.h"

#include "base/array.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum name { N, NUMDIAGS, INIT, BLOCKS, DIAGS, NAMES } name;
static const char *const SPELLINGS[NAMES] = {"n", "numdiags", "init", "blocks", "diags"};

typedef struct pair {
    int64_t first, second;
    uint64_t line;
} pair;

typedef struct statement {
    uint64_t line; /* 0 if absent */
    int64_t number;
    pair *pairs;
    size_t length, capacity;
} statement;

typedef struct parser {
    bt_text *text;
    bt_error *error;
    bt_token token; /* empty at the end of the file */
    statement statements[NAMES];
} parser;

/* Cuts off any comment. */
static bt_token before_line(char *line)
{
    line[strcspn(line, "$%")] = '\0';
    return (bt_token){.kind = BT_TOKEN_TAB, .text = line};
}

static bt_status advance(parser *self)
{
    for (;;) {
        self->token = bt_token_next_visible(self->token);
        if (self->token.length)
            return BT_OK;
        bt_status status = bt_text_next(self->text, self->error);
        if (status != BT_OK)
            return status == BT_END ? BT_OK : status;
        bt_text_simplify(self->text->line);
        self->token = before_line(self->text->line);
    }
}

static bool is(const parser *self, const char *word)
{
    return strlen(word) == self->token.length &&
           strncmp(self->token.text, word, self->token.length) == 0;
}

static bt_status fail_expected(const parser *self, const char *what)
{
    if (!self->token.length)
        return bt_text_fail(self->text, self->text->number, self->error,
                            "the file ends too soon; expected %s", what);
    return bt_text_fail(self->text, self->text->number, self->error, "found '%s', but expected %s",
                        bt_text_excerpt(self->token.text, self->token.length).text, what);
}

static bt_status expect(parser *self, const char *word, const char *what)
{
    return is(self, word) ? advance(self) : fail_expected(self, what);
}

static bt_status allow(parser *self, const char *word)
{
    return is(self, word) ? advance(self) : BT_OK;
}

static bt_status read_number(parser *self, int64_t *number)
{
    if (!bt_token_is_made_of(self->token, "0123456789"))
        return fail_expected(self, "a whole number, 0 or more");
    *number = self->token.cell;
    if (*number > BT_QUEENS_MAX)
        return bt_text_fail(self->text, self->text->number, self->error,
                            "%s is too large; a board has at most %d rows",
                            bt_text_excerpt(self->token.text, self->token.length).text,
                            BT_QUEENS_MAX);
    return advance(self);
}

static bt_status read_pair(parser *self, statement *list)
{
    pair read = {.line = self->text->number};
    BT_TRY(expect(self, "[", "a pair such as [2, 5], or the ] that ends the list"));
    BT_TRY(read_number(self, &read.first));
    BT_TRY(expect(self, ",", "a comma between the two numbers of a pair"));
    BT_TRY(read_number(self, &read.second));
    BT_TRY(allow(self, ","));
    BT_TRY(expect(self, "]", "the ] that ends a pair"));
    BT_TRY(BT_RESERVE(list->pairs, list->capacity, list->length + 1, self->error));
    list->pairs[list->length++] = read;
    return allow(self, ",");
}

static bt_status read_pairs(parser *self, statement *list)
{
    BT_TRY(expect(self, "[", "a list of pairs, such as [[2, 5], [3, 1]]"));
    while (!is(self, "]"))
        BT_TRY(read_pair(self, list));
    return advance(self);
}

static name find_name(const parser *self)
{
    name found = N;
    if (is(self, "N"))
        return N;
    while (found < NAMES && !is(self, SPELLINGS[found]))
        found++;
    return found;
}

static bt_status read_statement(parser *self)
{
    BT_TRY(allow(self, "letting"));
    name found = find_name(self);
    if (found == NAMES)
        return fail_expected(self, "n, init, blocks, diags or numdiags");
    statement *read = &self->statements[found];
    if (read->line)
        return bt_text_fail(self->text, self->text->number, self->error,
                            "%s was set on line %" PRIu64 " already; keep one of the two",
                            SPELLINGS[found], read->line);
    read->line = self->text->number;
    BT_TRY(advance(self));
    BT_TRY(is(self, "be") ? advance(self) : expect(self, "=", "="));
    BT_TRY(found <= NUMDIAGS ? read_number(self, &read->number) : read_pairs(self, read));
    return allow(self, ";");
}

static bt_status place_pairs(const parser *self, name which, bt_queens *board)
{
    assert(which == INIT || which == BLOCKS);
    const statement *list = &self->statements[which];
    int shift = which == INIT;
    for (const pair *at = list->pairs; at && at < list->pairs + list->length; at++) {
        int64_t row = at->first + shift, column = at->second + shift;
        if (row < 1 || row > board->size || column < 1 || column > board->size)
            return bt_text_fail(
                self->text, at->line, self->error,
                "[%" PRId64 ", %" PRId64 "] is off the board; %s counts from %d to %d", at->first,
                at->second, SPELLINGS[which], 1 - shift, board->size - shift);
        BT_TRY((which == INIT ? bt_queens_give : bt_queens_block)(board, row, column, self->error));
    }
    return BT_OK;
}

/* Counting from 0, kind 1 is row + column = index, and kind 0 is row - column + n - 1 = index. */
static bt_status block_diagonal(const parser *self, const pair *diagonal, bt_queens *board)
{
    int64_t size = board->size, index = diagonal->first;
    if (index > 2 * size - 2 || diagonal->second > 1)
        return bt_text_fail(self->text, diagonal->line, self->error,
                            "[%" PRId64 ", %" PRId64 "] is no diagonal; write an index from 0 to "
                            "%" PRId64 " and a kind of 0 or 1",
                            index, diagonal->second, 2 * size - 2);
    for (int64_t row = 0; row < size; row++) {
        int64_t column = diagonal->second ? index - row : row + size - 1 - index;
        if (column >= 0 && column < size)
            BT_TRY(bt_queens_block(board, row + 1, column + 1, self->error));
    }
    return BT_OK;
}

static bt_status block_diagonals(const parser *self, const bt_queens_format *format,
                                 bt_queens *board)
{
    const statement *list = &self->statements[DIAGS], *stated = &self->statements[NUMDIAGS];
    if (stated->line && (size_t)stated->number != list->length)
        return bt_text_fail(self->text, stated->line, self->error,
                            "numdiags is %" PRId64 ", but diags lists %zu; make them agree",
                            stated->number, list->length);
    size_t wanted = format->some_diagonals ? bt_min(format->diagonals, SIZE_MAX) : list->length;
    if (wanted > list->length)
        return bt_text_fail(self->text, list->line, self->error,
                            "the file lists %zu diagonals; ask for at most that with --diagonals",
                            list->length);
    for (size_t i = 0; i < wanted; i++)
        BT_TRY(block_diagonal(self, &list->pairs[i], board));
    return BT_OK;
}

static bt_status build(const parser *self, const bt_queens_format *format, bt_queens **board)
{
    const statement *size = &self->statements[N];
    if (!size->line)
        return bt_text_fail(self->text, 1, self->error,
                            "the size is missing; add a line such as 'letting n = 8'");
    if (size->number > BT_QUEENS_MAX)
        return bt_text_fail(self->text, size->line, self->error,
                            "n is too large; a board has at most %d rows", BT_QUEENS_MAX);
    if (size->number > BT_QUEENS_SEARCH_MAX &&
        (self->statements[BLOCKS].length || self->statements[DIAGS].length))
        return bt_text_fail(self->text, size->line, self->error,
                            "blocked squares need a board of at most %d", BT_QUEENS_SEARCH_MAX);
    BT_TRY(bt_queens_new(size->number, board, self->error));
    BT_TRY(place_pairs(self, INIT, *board));
    BT_TRY(place_pairs(self, BLOCKS, *board));
    return block_diagonals(self, format, *board);
}

static bt_status parse(parser *self, const bt_queens_format *format, bt_queens **board)
{
    BT_TRY(advance(self));
    while (self->token.length)
        BT_TRY(read_statement(self));
    return build(self, format, board);
}

bt_status bt_param_read(bt_scanner *scanner, const bt_queens_format *format, bt_queens **board,
                        bt_error *error)
{
    parser self = {.text = &scanner->text,
                   .error = error,
                   .token = before_line(scanner->at_param ? scanner->text.line : (char[]){""})};
    self.statements[N] = (statement){.line = scanner->size_line, .number = scanner->stated_size};
    bt_status status = parse(&self, format, board);
    for (name which = N; which < NAMES; which++)
        free(self.statements[which].pairs);
    return status;
}
