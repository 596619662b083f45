/* A number is a size, even if a file has that name. Otherwise a file that exists comes before a row
 * of columns. */
#include "cli/queens_input.h"

#include "base/fail.h"
#include "base/text.h"
#include "cli/input.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum origin { SIZE, ROW, PATH } origin;

static bool made_of(const char *word, const char *characters)
{
    return !word[strspn(word, characters)];
}

static origin classify(const request *asked)
{
    const char *word = asked->words[2];
    if (asked->word_count > 3)
        return ROW;
    const char *digits = word + (*word == '-');
    if (*digits && made_of(digits, "0123456789"))
        return SIZE;
    if (strcmp(word, "-") == 0 || access(word, F_OK) == 0 || strchr(word, '/'))
        return PATH;
    return strchr(word, ',') || made_of(word, "0123456789 \t\n;._-[]()") ? ROW : PATH;
}

static bt_status check_arguments(const request *asked, bt_error *error)
{
    if (asked->word_count < 3)
        return bt_fail(error, BT_BAD_INPUT,
                       "queens needs a size, a board file or a row of columns, as in 'queens 8'");
    if (asked->word_count > 3 && asked->values[OPTION_START])
        return bt_fail(error, BT_BAD_INPUT,
                       "--start takes one word; use commas or quotes, as in --start 5,7,.,4");
    for (int i = 2; asked->word_count > 3 && i < asked->word_count; i++)
        if (!made_of(asked->words[i], "0123456789,._-[]"))
            return bt_fail(
                error, BT_BAD_INPUT,
                "queens takes one size, board file or row of columns, but '%s' is one of "
                "%d arguments; options start with --",
                bt_text_excerpt(asked->words[i], strlen(asked->words[i])).text,
                asked->word_count - 2);
    if (asked->format.some_diagonals && classify(asked) != PATH)
        return bt_fail(error, BT_BAD_INPUT, "--diagonals needs a CSPLib file with diags");
    return BT_OK;
}

static bt_status read_size(const char *word, bt_queens **board, bt_error *error)
{
    uint64_t size;
    if (!request_number(word, &size) || size > BT_QUEENS_MAX)
        return bt_fail(error, BT_BAD_INPUT, "board size %s is outside 0..%d",
                       bt_text_quote(word).text, BT_QUEENS_MAX);
    return bt_queens_new((int64_t)size, board, error);
}

/* A row typed with spaces arrives as several words. */
static bt_status read_row(const request *asked, bt_queens **board, bt_error *error)
{
    size_t size = 1;
    for (int i = 2; i < asked->word_count; i++)
        size += strlen(asked->words[i]) + 1;
    char *text = calloc(size, 1), *end = text;
    if (!text)
        return bt_fail_memory(error);
    for (int i = 2; i < asked->word_count; i++)
        end = stpcpy(stpcpy(end, asked->words[i]), " ");
    bt_status status = bt_queens_parse(text, "the row of columns", &asked->format, board, error);
    free(text);
    return status;
}

static bt_status open_file(const request *asked, const bt_run *run, input *source, bt_error *error)
{
    return input_open(source, asked->words[2], run,
                      "; give a size, a board file or a row such as 2,4,1,3", error);
}

static bt_status read_file(const request *asked, const bt_run *run, bt_queens **board,
                           bt_error *error)
{
    input source;
    BT_TRY(open_file(asked, run, &source, error));
    return input_close(
        &source, bt_queens_read(source.file, source.name, &asked->format, board, error), error);
}

static bt_status apply_start(const request *asked, bt_queens *board, bt_error *error)
{
    if (!asked->values[OPTION_START])
        return BT_OK;
    return bt_queens_start(board, asked->values[OPTION_START], "--start", &asked->format, error);
}

static bt_status read_one(const request *asked, const bt_run *run, origin from, bt_queens **board,
                          bt_error *error)
{
    BT_TRY(from == SIZE  ? read_size(asked->words[2], board, error)
           : from == ROW ? read_row(asked, board, error)
                         : read_file(asked, run, board, error));
    return apply_start(asked, *board, error);
}

bt_status queens_input_one(const request *asked, const bt_run *run, bt_queens **board,
                           bt_error *error)
{
    *board = NULL;
    BT_TRY(check_arguments(asked, error));
    return read_one(asked, run, classify(asked), board, error);
}

static bt_status visit_all(const request *asked, bt_queens_reader *reader, queens_visit *visit,
                           void *context, bt_error *error)
{
    for (;;) {
        bt_queens *board;
        uint64_t line;
        BT_TRY(bt_queens_reader_next(reader, &board, &line, error));
        bt_status status = apply_start(asked, board, error);
        if (status == BT_OK && !visit(context, board, line))
            status = BT_END;
        bt_queens_free(board);
        BT_TRY(status);
    }
}

static bt_status visit_file(const request *asked, queens_visit *visit, void *context,
                            bt_error *error)
{
    input source;
    BT_TRY(open_file(asked, NULL, &source, error));
    bt_queens_reader *reader;
    bt_status status =
        bt_queens_reader_new(source.file, source.name, &asked->format, &reader, error);
    if (status == BT_OK)
        status = visit_all(asked, reader, visit, context, error);
    bt_queens_reader_free(reader);
    return input_close(&source, status == BT_END ? BT_OK : status, error);
}

bt_status queens_input_each(const request *asked, queens_visit *visit, void *context,
                            bt_error *error)
{
    BT_TRY(check_arguments(asked, error));
    origin from = classify(asked);
    if (from == PATH)
        return visit_file(asked, visit, context, error);
    bt_queens *board = NULL;
    bt_status status = read_one(
        asked, NULL, from == SIZE && asked->values[OPTION_START] ? SIZE : ROW, &board, error);
    if (status == BT_OK)
        visit(context, board, 0);
    bt_queens_free(board);
    return status;
}
