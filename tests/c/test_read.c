/* Board files: each form gives the board that it shows, or a message that names the line. */
#include "harness.h"

#include "base/random.h"

/* The board's rows, joined by slashes. */
static const char *picture(const bt_queens *board)
{
    static char text[400];
    char *out = text;
    int size = bt_queens_size(board);
    assert_true(size < 19);
    for (int row = 1; row <= size; row++) {
        for (int column = 1; column <= size; column++)
            *out++ = ".#QX"[2 * (bt_queens_given(board, row) == column) +
                            bt_queens_blocked(board, row, column)];
        if (row < size)
            *out++ = '/';
    }
    *out = '\0';
    return text;
}

static bt_status read_bytes(const void *bytes, size_t length, const bt_queens_format *format,
                            bt_queens **board, bt_error *error)
{
    FILE *file = length ? fmemopen((void *)bytes, length, "r") : fopen("/dev/null", "r");
    bt_status status = bt_queens_read(file, "b.txt", format, board, error);
    fclose(file);
    return status;
}

static void assert_bytes(const char *bytes, size_t length, const bt_queens_format *format,
                         const char *expected)
{
    bt_queens *board;
    bt_error error;
    if (read_bytes(bytes, length, format, &board, &error) != BT_OK)
        fail_msg("%s\nwas refused: %s", bytes, error.message);
    if (strcmp(picture(board), expected) != 0)
        fail_msg("%s\nwas read as %s", bytes, picture(board));
    bt_queens_free(board);
}

static void assert_refused(const char *bytes, size_t length, const char *place, const char *cause)
{
    bt_queens *board;
    bt_error error = {"no message"};
    bt_status status = read_bytes(bytes, length, NULL, &board, &error);
    if (status != BT_BAD_INPUT || board || strstr(error.message, place) != error.message ||
        !strstr(error.message, cause))
        fail_msg("%s\ngave: %s", bytes, error.message);
}

static void assert_all(const char *const *texts, const char *expected)
{
    for (; *texts; texts++)
        assert_bytes(*texts, strlen(*texts), NULL, expected);
}

#define ALL(expected, ...) assert_all((const char *const[]){__VA_ARGS__, NULL}, expected)
#define FULL ".Q../...Q/Q.../..Q."

TEST(rows_of_columns)
{
    ALL(FULL, "2 4 1 3", "[2, 4, 1, 3]\n", "2,4,1,3,\r\n", "2;4;1;3", "2\t4\t1\t3\n",
        "(2, 4, 1, 3)", "  2  4 1\t3 \t\n\n", "\"2\",\"4\",\"1\",\"3\"", "2413",
        "# 8x8\n# 2026-05-01\n2 4 1 3", "4 x 4\n2 4 1 3", "2\n4\n1\n3\n", "2.0,4.0,1.0,3.0",
        "2.000e+00 4E+00 1.0e+00 0.3e+01", "2.0e+00\n4.0e+00\n1.0e+00\n3.0e+00",
        "[\n 2,\n 4,\n 1,\n 3\n]\n", "[[2, 4, 1, 3]]", "{\"solution\": [2, 4, 1, 3]}\n",
        "{\n  \"solution\": [\n    2, 4, 1, 3\n  ]\n}\n", "queens = [2, 4, 1, 3];",
        "Solution: 2 4 1 3", "My 4x4 board\n\n2 4 1 3\n", "# found by hand\n2 4 1 3\n# the end\n",
        "n = 4\n2 4 1 3", "Title,,,\n,,,\n2,4,1,3\n,,,\n", "2\u00a04\u00a01\u00a03",
        "column\n2\n4\n1\n3");
    ALL(".Q../..../..../..Q.", "2 . . 3", "2,_,-,3", "2 0 0 3", "2,,,3", "[2, null, None, 3]",
        "2\n.\n.\n3", "2..3");
    ALL(".Q../...Q/..../....", "2,4,,", "2 4 . .", "2\t4\t\t");
    ALL("Q", "1", "Q", "[1]", "[[1]]");
    ALL("", "[]", "letting n = 0");
}

TEST(grids)
{
    ALL(FULL, ".Q..\n...Q\nQ...\n..Q.", "0100\n0001\n1000\n0010\n",
        "\u250c\u2500\u2510\n\u2502.\u2502Q\u2502.\u2502.\u2502\n...Q\nQ...\n..Q.",
        ",1,0,0\n0,0,0,1\n1,0,0,\n0,0,1,0", "_ q _ _\n- - - q\nq . . .\n0 0 1 0",
        ".\u265b..\r...\u2655\r\u265b...\r..\u265b\ufe0e.\r", ",Q,,\r\n,,,Q\r\nQ,,,\r\n,,Q,\r\n",
        "\t1\t\t\n\t\t\t1\n1\t\t\t\n\t\t1\t\n", "0;1;0;0;\n0;0;0;1;\n1;0;0;0;\n0;0;1;0;\n",
        ",Q,,,\n,,,Q,\nQ,,,,\n,,Q,,\n", "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "array([[0, 1, 0, 0],\n       [0, 0, 0, 1],\n       [1, 0, 0, 0],\n       [0, 0, 1, 0]])",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[\".Q..\", \"...Q\", \"Q...\", \"..Q.\"]",
        "['.','Q','.','.']\n['.','.','.','Q']\n['Q','.','.','.']\n['.','.','Q','.']",
        "\xef\xbb\xbf"
        "Board,,,\n,,,\n,Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n",
        "Caf\xe9\n.Q..\n\n...Q\n\nQ...\n\n..Q.\n\x1a",
        "4 Queens\n--------\n  .Q..  \n  ...Q\n\t\n  Q...\n  ..Q.\n",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n",
        "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d\n",
        "+-+-+-+-+\n| |Q| | |\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+\n");
    ALL("#.../..../..Q./....", "#...\n....\n..Q.\n....", "#,,,\n,,,\n,,Q,\n,,,\n",
        "# . . .\n. . . .\n. . Q .\n. . . .");
    ALL("..../..Q./..../....", ",,,\n,,Q,\n,,,\n,,,", "0 0 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0");
    ALL("../..", "00\n00", "..\n..", ",\n,");
}

TEST(labels_comments_and_rules)
{
    ALL(FULL, "q = [2, 4, 1, 3]", "q = 2 4 1 3", "1. 2 4 1 3", "1) [2, 4, 1, 3]", "[1] 2 4 1 3",
        "n = 4;\nq = [2, 4, 1, 3];\n----------\n==========\n", "n = 4; q = [2, 4, 1, 3];",
        "2 4 1 3 // by hand", "2 4 1 3 # by hand", "% by MiniZinc\n2 4 1 3", "Solution: 2413",
        "[\n [\".Q..\", // first\n  \"...Q\",\n  \"Q...\",\n  \"..Q.\"]\n]",
        "2 4 1 3\n\n1 solution found\nTime: 0.1 s", "----\n.Q..\n...Q\nQ...\n..Q.\n----",
        "---------\n| |Q| | |\n---------\n| | | |Q|\n---------\n|Q| | | |\n---\n| | |Q| |\n",
        "1. . Q . .\n2. . . . Q\n3. Q . . .\n4. . . Q .", "c1,c2,c3,c4\n2,4,1,3", "V1\n2\n4\n1\n3",
        "row 1,row 2,row 3,row 4\n2,4,1,3", "Date: 2026-05-01 12:30:45\n2 4 1 3",
        "Seed: 1234\n2 4 1 3", "Score: 1 2\n2 4 1 3", "VIII\n2 4 1 3",
        "Empty\n.Q..\n...Q\nQ...\n..Q.", "n = 3\nNo solution\nn = 4\n2 4 1 3", "n = 4: 2 4 1 3",
        "Qs = [2, 4, 1, 3].", "c(2, 4, 1, 3)", "array([2, 4, 1, 3], dtype=int32)",
        "q = array1d(1..4, [2, 4, 1, 3]);", "2 4 1 3 # a solution",
        " --- --- --- ---\n| |Q| | |\n| | | |Q|\n|Q| | | |\n| | |Q| |\n --- --- --- ---",
        "\"x\"\n2\n4\n1\n3");
    ALL(".Q../..../..../....", "-Q--\n----\n----\n----", "2. . . .",
        "- Q - -\n- - - -\n- - - -\n- - - -", "false,true,false,false\n0,0,0,0\n....\n....");
    ALL("..../.Q../..../....", "None\n2\n.\n.", "None,2,None,None", "n = 4\n(2, 2)", "n = 4\nb3");
    ALL("../..", "n = 2;", "int: n = 2; /* size */", "% size\nn = 2; % even\n");
}

TEST(places_of_queens)
{
    ALL(FULL, "[(1, 2), (2, 4), (3, 1), (4, 3)]", "(3,1) (1,2) (4,3) (2,4)", "1 2\n2 4\n3 1\n4 3",
        "row,column\n1,2\n2,4\n3,1\n4,3", ",,\n1,2,\n\n2,4,\n3,1,\n4,3,\n,,",
        "2: 4\n1: 2\n3: 1\n4: 3", "b4 d3 a2 c1", "1. b4 d3 a2 c1", "col,row\n2,1\n4,2\n1,3\n3,4",
        "queen(1,2) queen(2,4) queen(3,1) queen(4,3)", "Row 1: 2\nRow 2: 4\nRow 3: 1\nRow 4: 3",
        "Qa2, Qb4, Qc1, Qd3", "B4\nD3\nA2\nC1", "1Q2/3Q/Q3/2Q1", "1Q2/3Q/Q3/2Q1 w - - 0 1",
        "FEN: 1Q2/3Q/Q3/2Q1", FULL, "0100/0001/1000/0010");
    const char *from_zero[] = {"[[0, 1], [1, 3], [2, 0], [3, 2]]", "[1, -1, -1, 2]",
                               "1\n-1\n-1\n2"};
    for (size_t i = 0; i < 3; i++)
        assert_bytes(from_zero[i], strlen(from_zero[i]), &(bt_queens_format){.from_zero = true},
                     i ? ".Q../..../..../..Q." : FULL);
}

TEST(any_two_marks_make_a_grid)
{
    const char *const marks[] = {"X", "o",      "*",      "+", "@", "%", "$",
                                 "~", "\u25a0", "\u25a1", "a", ".", "-"};
    const char *const separators[] = {"", " ", ",", "\t"};
    for (size_t trial = 0; trial < 11 * 13 * 4; trial++) {
        const char *queen = marks[trial % 11], *empty = marks[trial / 11 % 13];
        char text[200] = "", *end = text;
        for (const char *at = FULL; *at && trial % 11 != trial / 11 % 13; at++)
            end = stpcpy(stpcpy(end, *at == '/' || end == text || at[-1] == '/'
                                         ? ""
                                         : separators[trial / 143]),
                         *at == '/'   ? "\n"
                         : *at == 'Q' ? queen
                                      : empty);
        if (*text)
            ALL(FULL, text);
    }
    ALL(FULL, "no yes no no\nno no no yes\nyes no no no\nno no yes no", ",X,,\n,,,X\nX,,,\n,,X,",
        "xQxx\nxxxQ\nQxxx\nxxQx", "[\".X..\", \"...X\", \"X...\", \"..X.\"]");
}

/* The pictures of a file's boards, each followed by a space. */
static const char *read_all(const char *text)
{
    static char pictures[400];
    FILE *file = fmemopen((void *)text, strlen(text), "r");
    bt_queens_reader *reader;
    bt_error error = {""};
    bt_status status = bt_queens_reader_new(file, "b.txt", NULL, &reader, &error);
    char *end = pictures;
    uint64_t line;
    for (bt_queens *board; status == BT_OK; bt_queens_free(board))
        if ((status = bt_queens_reader_next(reader, &board, &line, &error)) == BT_OK)
            end += sprintf(end, "%s ", picture(board));
    bt_queens_reader_free(reader);
    fclose(file);
    if (status != BT_END)
        fail_msg("%s\nwas refused: %s", text, error.message);
    return pictures;
}

TEST(several_boards)
{
    const char *const texts[] = {
        "cols = [2, 4, 1, 3];\n----------\ncols = [3, 1, 4, 2];\n----------\n==========\n",
        "1. 2 4 1 3\n2. 3 1 4 2\n",
        "2 4 1 3\n- - - - - - - -\n--\nSolution B\n3 1 4 2\n",
        "n=4 [2,4,1,3]\nn=4 [3,1,4,2]\n",
        "2 4 1 3\n3 1 4 2\n\n2 solutions found\n",
        "Solution 1\n.Q..\n...Q\nQ...\n..Q.\nSolution 2\n..Q.\nQ...\n...Q\n.Q..\nTotal: 2",
        ".X..\n...X\nX...\n..X.\n----\n..X.\nX...\n...X\n.X..\n",
        "(1,2) (2,4) (3,1) (4,3)\n(1,3) (2,1) (3,4) (4,2)\n",
        "[(1,2), (2,4), (3,1), (4,3)]\n[(1,3), (2,1), (3,4), (4,2)]\n",
        "b4 d3 a2 c1\nc4 a3 d2 b1\n",
        "1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_string_equal(read_all(texts[i]), FULL " ..Q./Q.../...Q/.Q.. ");
    assert_string_equal(read_all("None,None,1,3\n2,4,1,3"), "..../..../Q.../..Q. " FULL " ");
    assert_string_equal(read_all("Solution 1: 2 4 1 3\nSolution 2: 2 1"), FULL " .Q/Q. ");
}

TEST(csplib_files)
{
    ALL(".Q./.../...", "letting n = 3\nletting init = [[0, 1]]\n", "init=[[0,1],] n=3",
        "language ESSENCE' 1.0\n$ a note\nletting n be 3 $ size\nletting init be [\n[0,1]\n]");
    ALL("#../..#/...", "letting n = 3\nletting blocks = [\n[1,1],\n[2,3],\n]");
    const char *diagonals = "n =  3\nnumdiags =  2\ndiags =  [[1, 1], [1, 0]]\n";
    ALL(".#./#.#/...", diagonals);
    assert_bytes(diagonals, strlen(diagonals), &(bt_queens_format){false, true, .diagonals = 1},
                 ".#./#../...");
    assert_bytes(diagonals, strlen(diagonals), &(bt_queens_format){false, true, .diagonals = 0},
                 ".../.../...");
}

TEST(columns_may_count_from_zero)
{
    assert_bytes("1 3 0 2", 7, &(bt_queens_format){.from_zero = true}, FULL);
    assert_bytes("01\n00", 5, &(bt_queens_format){.from_zero = true}, ".Q/..");
}

TEST(every_marked_encoding_gives_the_same_board)
{
    const uint32_t text[] = {0xfeff, 'M', 'y', '\r', '\n', '.', 0x265b, '\r', '\n', '#', '.'};
    for (size_t variant = 0; variant < 8; variant++) {
        size_t width = variant & 1 ? 4 : 2, length = 0;
        char bytes[sizeof text + 1] = {0};
        for (size_t i = variant >> 2; i < sizeof text / sizeof *text; i++)
            for (size_t byte = 0; byte < width; byte++)
                bytes[length++] = (char)(text[i] >> 8 * (variant & 2 ? width - 1 - byte : byte));
        if (variant < 4) {
            assert_bytes(bytes, length, NULL, ".Q/#.");
            assert_refused(bytes, length - 1, "b.txt:3:", "mark says UTF");
        } else {
            assert_refused(bytes, length, "b.txt:1:", "without a byte-order mark");
        }
    }
}

TEST(bad_files_get_the_line_and_the_cure)
{
    const char *const cases[][3] = {
        {"", "b.txt:1:", "no board"},
        {"Just words\n", "b.txt:1:", "title"},
        {"\n1 3 0 2", "b.txt:2:", "--base 0"},
        {"NaN,4,1,3\n2,4,1,3", "b.txt:1:", "'NaN'"},
        {"#REF!,4,1,3\n2,4,1,3", "b.txt:1:", "'#REF!'"},
        {"2 4 NA NA\n2 4 1 3", "b.txt:1:", "'NA'"},
        {"1 1 two six\n2 4 1 3", "b.txt:1:", "'two'"},
        {"NA\n2\n4\n1\n3", "b.txt:1:", "'NA'"},
        {"XX..\n....\n....\n....", "b.txt:1:", "'XX..'"},
        {"2\n\n1\n3", "b.txt:2:", "empty row"},
        {"N = 8\n2 4 1 3", "b.txt:2:", "n = 8"},
        {"{\"n\": 8, \"queens\": [2,4,1,3]}", "b.txt:1:", "outside"},
        {"{\n\"n\": 8,\n\"queens\": [2,4,1,3]}", "b.txt:2:", "cannot read"},
        {"{\"blocked\": [[1,1]]}", "b.txt:1:", "outside"},
        {",,,,\n,,Q,,\n,,,,Q\n,Q,,,\n,,,Q,", "b.txt:1:", "margin"},
        {"2413\n3142", "b.txt:2:", "second board"},
        {"2 4 x 3", "b.txt:1:", "'x'"},
        {"2 4 -1 3", "b.txt:1:", "'-1'"},
        {"2 4 1.5 3", "b.txt:1:", "'1.5'"},
        {"2 5 1 3", "b.txt:1:", "column 5"},
        {"2 99999999999999999999 1 3", "b.txt:1:", "largest board"},
        {"8", "b.txt:1:", "size"},
        {"12", "b.txt:1:", "size"},
        {"2,4,1,3,,,", "b.txt:1:", "padding"},
        {"2 4 1 3\n3 1 4 2", "b.txt:2:", "second board"},
        {"2 4 1 3\nsee above", "b.txt:2:", "'see'"},
        {"..X.\n....\n....\n....", "b.txt:1:", "'..X.'"},
        {".Q..\n...\nQ...\n..Q.", "b.txt:2:", "3 cells"},
        {"0100\n001\n1000\n0010", "b.txt:2:", "3 cells"},
        {".Q..\n...Q\nQ...", "b.txt:3:", "square"},
        {".Q.\n...\nQ..\n...", "b.txt:4:", "square"},
        {". Q . .", "b.txt:1:", "square"},
        {"0 1 0 0\n0 0 0 2\n1 0 0 0\n0 0 1 0", "b.txt:2:", "2 is not a cell"},
        {",,\n,,\n,Q,\n,,\n,,\n,,", "b.txt:6:", "square"},
        {"[[0,1],\n[0,0]", "b.txt:2:", "close it"},
        {"[1, [2, 3]]", "b.txt:1:", "outside"},
        {"n = 8\n5 1 2 4 3", "b.txt:2:", "n = 8"},
        {"PK\x03\x04", "b.txt:1:", "not a text file"},
        {"letting n = 4\nletting init = [[0, 4]]", "b.txt:2:", "from 0 to 3"},
        {"letting n = 4\nletting blocks = [\n[0, 1]]", "b.txt:3:", "from 1 to 4"},
        {"letting n = 4\nletting init = [[0, 1]", "b.txt:2:", "ends too soon"},
        {"letting n = 4\nletting queens = []", "b.txt:2:", "'queens'"},
        {"letting n = 4\nletting n = 5", "b.txt:2:", "already"},
        {"letting init = []", "b.txt:1:", "size is missing"},
        {"letting n = 1000000000000", "b.txt:1:", "too large"},
        {"n = 5000 blocks = [[1,1]]", "b.txt:1:", "at most 4096"},
        {"n = 3\nnumdiags = 2\ndiags = [[1,1]]", "b.txt:2:", "agree"},
        {"n = 3\ndiags = [[5,1]]", "b.txt:2:", "no diagonal"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1], cases[i][2]);
}

TEST(what_could_be_data_is_never_skipped)
{
    const char *const cases[][3] = {
        {"empty,empty,1,3\n2,4,1,3", "b.txt:1:", "'empty'"},
        {"two,4,1,three\n2,4,1,3", "b.txt:1:", "'two'"},
        {"[[0, 1], [1, 3], [2, 0], [3, 2]]", "b.txt:1:", "--base 0"},
        {"(1, 5) (2, 7)", "b.txt:1:", "n = 8"},
        {"1Q2/3Q/Q4/2Q1", "b.txt:1:", "4 ranks"},
        {".X..\n.XX.\nX...\n..X.", "b.txt:1:", "'.X..'"},
        {"n = 4\nn = 5", "b.txt:2:", "already"},
        {"n = 4\nthe queens are missing", "b.txt:2:", "title"},
        {"n = 8\nblocked:\n1 1", "b.txt:2:", "blocked squares"},
        {"n = 8\nforbidden = [(1,1)]", "b.txt:2:", "'forbidden'"},
        {"n = 8\nblocked: a1 b3\nqueens: c5 d7", "b.txt:2:", "'blocked'"},
        {"Case 1: 2 4 1 3\nCase 2: 1 x x 3", "b.txt:2:", "'x'"},
        {"Solution 1: 2413\nSolution 2: 1-2-3-4", "b.txt:2:", ""},
        {"a1 b2 c3 d\na2 b4 c1 d3", "b.txt:1:", "'a1'"},
        {"first = 3;\nn = 8;", "b.txt:1:", "'first'"},
        {"#REF!\n2\n.\n.", "b.txt:1:", "'#REF!'"},
        {"---\n2\n.\n.", "b.txt:1:", "empty row"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1], cases[i][2]);
}

TEST(any_jumble_gives_a_board_or_a_message)
{
    const char *const pieces[] = {"Q", ".", "#",  "0",    "1",        "2",        "3",    "10",
                                  ",", ",", " ",  "\t",   "\n",       "\n",       "\r",   "[",
                                  "]", "|", "\"", "n",    "=",        "letting ", "init", "ab",
                                  ":", "-", ";",  "\xe2", "\xff\xfe", "{",        "}",    "$"};
    bt_random random = {4};
    int boards = 0;
    for (int trial = 0; trial < 60000; trial++) {
        char text[400] = "", *end = text;
        int variety = 4 + bt_random_below(&random, sizeof pieces / sizeof *pieces - 3);
        for (int count = bt_random_below(&random, 24); count; count--)
            end = stpcpy(end, pieces[bt_random_below(&random, variety)]);
        bt_queens *board;
        bt_error error = {""};
        bt_status status = read_bytes(text, strlen(text), NULL, &board, &error);
        if (status == BT_OK ? !board : status != BT_BAD_INPUT || !strstr(error.message, "b.txt:"))
            fail_msg("%s\ngave status %d: %s", text, status, error.message);
        boards += status == BT_OK;
        bt_queens_free(board);
    }
    assert_true(boards > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_columns),
        cmocka_unit_test(grids),
        cmocka_unit_test(labels_comments_and_rules),
        cmocka_unit_test(places_of_queens),
        cmocka_unit_test(any_two_marks_make_a_grid),
        cmocka_unit_test(several_boards),
        cmocka_unit_test(csplib_files),
        cmocka_unit_test(columns_may_count_from_zero),
        cmocka_unit_test(every_marked_encoding_gives_the_same_board),
        cmocka_unit_test(bad_files_get_the_line_and_the_cure),
        cmocka_unit_test(what_could_be_data_is_never_skipped),
        cmocka_unit_test(any_jumble_gives_a_board_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
