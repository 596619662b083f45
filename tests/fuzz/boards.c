/* Board files of every form, and --start. The first byte holds the format's options. */
#include "../c/boards.h"
#include "fuzz.h"

enum { COUNTED_MAX = 6, CHECKED_MAX = 10000, BOARDS_MAX = 20 };

static void examine(const bt_queens *board)
{
    int size = bt_queens_size(board);
    bt_queens_fault fault;
    MUST(size >= 0 && size <= BT_QUEENS_MAX);
    if (size > CHECKED_MAX)
        return;
    for (int row = 1; row <= size; row++)
        MUST(bt_queens_given(board, row) >= 0 && bt_queens_given(board, row) <= size);
    MUST(bt_queens_check(board, &fault, NULL) == BT_OK);
    if (size > COUNTED_MAX || fault.kind == BT_QUEENS_SAME_ROW)
        return;
    bt_problem rules = bt_queens_problem(board);
    bt_search *search;
    uint64_t found = 0;
    MUST(bt_search_new(&rules, &search, NULL) == BT_OK);
    while (bt_search_next(search, NULL) == BT_OK)
        found++;
    bt_search_free(search);
    MUST(found == brute_force(board, NULL, NULL));
}

/* Returns how many boards there are, or -1 if the file is refused. */
static int read_each(FILE *file, const bt_queens_format *format)
{
    bt_queens_reader *reader;
    bt_status status = BT_OK;
    int count = 0;
    MUST(bt_queens_reader_new(file, "file", format, &reader, NULL) == BT_OK);
    while (status == BT_OK && count < BOARDS_MAX) {
        bt_error error = {""};
        bt_queens *board;
        uint64_t line;
        status = bt_queens_reader_next(reader, &board, &line, &error);
        if (status != BT_END && accepted(status, &error)) {
            examine(board);
            bt_queens_free(board);
            count++;
        }
    }
    bt_queens_reader_free(reader);
    return status == BT_BAD_INPUT ? -1 : count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    bt_queens_format format = {data[0] & 1, data[0] & 2, .diagonals = data[0] >> 2 & 7};
    bt_error error = {""};
    bt_queens *board = NULL;
    FILE *file = file_of(data + 1, size - 1);
    int count = read_each(file, &format);
    rewind(file);
    if (accepted(bt_queens_read(file, "file", &format, &board, &error), &error))
        MUST(count == 1);
    bt_queens_free(board);
    fclose(file);

    char *text = text_of(data + 1, size - 1);
    MUST(bt_queens_new(COUNTED_MAX, &board, NULL) == BT_OK);
    if (accepted(bt_queens_start(board, text, "--start", &format, &error), &error))
        examine(board);
    bt_queens_free(board);
    free(text);
    return 0;
}
