/* Reads boards of queens from the arguments. A number is a size, even if a file has that name.
 * Otherwise a file that exists comes before a row of columns. */
#include "cli/subjects/queens_input.h"

#include "base/fail.h"
#include "base/text.h"
#include "cli/input.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum origin { SIZE, ROW, PATH } origin;

static bool made_of(const char *word, const char *characters)
{
    return !word[strspn(word, characters)];
}

static origin classify(const command_options *options)
{
    assert(options->word_count >= 3);
    const char *word = options->words[2];
    if (options->word_count > 3)
        return ROW;
    const char *digits = word + (*word == '-');
    if (*digits && made_of(digits, "0123456789"))
        return SIZE;
    if (strcmp(word, "-") == 0 || access(word, F_OK) == 0 || strchr(word, '/'))
        return PATH;
    return strchr(word, ',') || made_of(word, "0123456789 \t\n;._-[]()") ? ROW : PATH;
}

static bt_status check_arguments(const command_options *options, bt_error *error)
{
    if (options->word_count < 3)
        return bt_fail(error, BT_BAD_INPUT,
                       "queens needs a size, a board file or a row of columns, as in 'queens 8'");
    if (options->word_count > 3 && options->values[OPTION_START])
        return bt_fail(error, BT_BAD_INPUT,
                       "--start takes one word; use commas or quotes, as in --start 5,7,.,4");
    for (int i = 2; options->word_count > 3 && i < options->word_count; i++)
        if (!made_of(options->words[i], "0123456789,._-[]"))
            return bt_fail(
                error, BT_BAD_INPUT,
                "queens takes one size, board file or row of columns, but '%s' is one of "
                "%d arguments; options start with --",
                bt_text_excerpt(options->words[i], strlen(options->words[i])).text,
                options->word_count - 2);
    if (options->format.some_diagonals && classify(options) != PATH)
        return bt_fail(error, BT_BAD_INPUT, "--diagonals needs a CSPLib file with diags");
    return BT_OK;
}

static bt_status read_size(const char *word, bt_queens **board, bt_error *error)
{
    uint64_t size;
    if (!options_number(word, &size) || size > BT_QUEENS_MAX)
        return bt_fail(error, BT_BAD_INPUT, "board size %s is outside 0..%d",
                       bt_text_quote(word).text, BT_QUEENS_MAX);
    return bt_queens_new((int64_t)size, board, error);
}

/* A row typed with spaces arrives as several words. */
static bt_status read_row(const command_options *options, bt_queens **board, bt_error *error)
{
    size_t size = 1;
    for (int i = 2; i < options->word_count; i++)
        size += strlen(options->words[i]) + 1;
    char *text = calloc(size, 1), *end = text;
    if (!text)
        return bt_fail_memory(error);
    for (int i = 2; i < options->word_count; i++)
        end = stpcpy(stpcpy(end, options->words[i]), " ");
    bt_status status = bt_queens_parse(text, "the row of columns", &options->format, board, error);
    free(text);
    return status;
}

static bt_status open_file(const command_options *options, const bt_run *run, input *source,
                           bt_error *error)
{
    return input_open(source, options->words[2], run,
                      "; give a size, a board file or a row such as 2,4,1,3", error);
}

static bt_status read_file(const command_options *options, const bt_run *run, bt_queens **board,
                           bt_error *error)
{
    input source;
    BT_TRY(open_file(options, run, &source, error));
    return input_close(
        &source, bt_queens_read(source.file, source.name, &options->format, board, error), error);
}

static bt_status apply_start(const command_options *options, bt_queens *board, bt_error *error)
{
    if (!options->values[OPTION_START])
        return BT_OK;
    return bt_queens_start(board, options->values[OPTION_START], "--start", &options->format,
                           error);
}

static bt_status read_one(const command_options *options, const bt_run *run, origin from,
                          bt_queens **board, bt_error *error)
{
    BT_TRY(from == SIZE  ? read_size(options->words[2], board, error)
           : from == ROW ? read_row(options, board, error)
                         : read_file(options, run, board, error));
    return apply_start(options, *board, error);
}

bt_status queens_input_one(const command_options *options, const bt_run *run, bt_queens **board,
                           bt_error *error)
{
    *board = NULL;
    BT_TRY(check_arguments(options, error));
    return read_one(options, run, classify(options), board, error);
}

static bt_status visit_all(const command_options *options, bt_queens_reader *reader,
                           queens_visit *visit, void *context, bt_error *error)
{
    for (;;) {
        bt_queens *board;
        uint64_t line;
        BT_TRY(bt_queens_reader_next(reader, &board, &line, error));
        bt_status status = apply_start(options, board, error);
        if (status == BT_OK && !visit(context, board, line))
            status = BT_END;
        bt_queens_free(board);
        BT_TRY(status);
    }
}

static bt_status visit_file(const command_options *options, queens_visit *visit, void *context,
                            bt_error *error)
{
    input source;
    BT_TRY(open_file(options, NULL, &source, error));
    bt_queens_reader *reader;
    bt_status status =
        bt_queens_reader_new(source.file, source.name, &options->format, &reader, error);
    if (status == BT_OK)
        status = visit_all(options, reader, visit, context, error);
    bt_queens_reader_free(reader);
    return input_close(&source, status == BT_END ? BT_OK : status, error);
}

bt_status queens_input_each(const command_options *options, queens_visit *visit, void *context,
                            bt_error *error)
{
    BT_TRY(check_arguments(options, error));
    origin from = classify(options);
    if (from == PATH)
        return visit_file(options, visit, context, error);
    bt_queens *board = NULL;
    bt_status status = read_one(
        options, NULL, from == SIZE && options->values[OPTION_START] ? SIZE : ROW, &board, error);
    if (status == BT_OK)
        visit(context, board, 0);
    bt_queens_free(board);
    return status;
}
