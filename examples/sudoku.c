/* Solves sudokus by exact cover, and says whether each has one solution.
 *
 *     sudoku PUZZLE...        or puzzles on standard input
 *
 * A puzzle is 81 cells, row by row: a digit, or . or 0 for an empty one. Blanks, commas and the
 * lines of a grid are passed over. So are a title above a puzzle, and a label or a rating beside
 * 81 cells in one word. */
#include <backtrack/cover.h>

#include <stdlib.h>
#include <string.h>

enum { CELLS = 81, ITEMS = 4 * CELLS };

typedef struct puzzle {
    int cells[CELLS], filled;
    int placements[9 * CELLS], options; /* by option: nine times its cell, and its digit from 0 */
    int solutions;
    bool titled;
} puzzle;

/* Each cell has one digit, and each row, column and box has each digit once. */
static bt_status pose(puzzle *self, bt_cover *cover, bt_error *error)
{
    bt_status status = BT_OK;
    for (int item = 0; item < ITEMS && status == BT_OK; item++) {
        char name[] = {"prcb"[item / CELLS], (char)('1' + item / 9 % 9), (char)('1' + item % 9),
                       '\0'};
        status = bt_cover_add_primary(cover, name, 1, 1, NULL, error);
    }
    for (size_t placement = 0; placement < 9 * CELLS && status == BT_OK; placement++) {
        size_t cell = placement / 9, digit = placement % 9, box = cell / 27 * 3 + cell % 9 / 3;
        bt_cover_use uses[] = {{.item = cell},
                               {.item = CELLS + cell / 9 * 9 + digit},
                               {.item = 2 * CELLS + cell % 9 * 9 + digit},
                               {.item = 3 * CELLS + box * 9 + digit}};
        if (self->cells[cell] && self->cells[cell] != (int)digit + 1)
            continue;
        self->placements[self->options++] = (int)placement;
        status = bt_cover_add_option(cover, uses, 4, error);
    }
    return status;
}

static bool fill_in(void *context, const bt_choice *options, size_t count)
{
    puzzle *self = context;
    for (size_t i = 0; i < count && !self->solutions; i++)
        self->cells[self->placements[options[i] - 1] / 9] =
            self->placements[options[i] - 1] % 9 + 1;
    self->solutions++;
    return true;
}

static void draw(const puzzle *self)
{
    for (int cell = 0; cell < CELLS && self->solutions; cell++)
        printf("%s%d%s", cell && cell % 27 == 0 ? "------+-------+------\n" : "", self->cells[cell],
               cell % 9 == 8   ? "\n"
               : cell % 3 == 2 ? " | "
                               : " ");
    puts(self->solutions > 1 ? "There are other solutions too."
         : self->solutions   ? "This is the only solution."
                             : "There is no solution.");
}

/* Each of these gives an exit status. */
static int solve(puzzle *self)
{
    bt_error error = {"there is no memory"};
    bt_cover *cover = NULL;
    bt_run *run = bt_run_new();
    bt_status status = run ? bt_cover_new(&cover, &error) : BT_OUT_OF_MEMORY;
    if (status == BT_OK && (status = pose(self, cover, &error)) == BT_OK) {
        bt_run_set_limit(run, 2);
        status = bt_cover_list(cover, run, fill_in, self, &error);
    }
    bt_cover_free(cover);
    bt_run_free(run);
    if (status != BT_OK && status != BT_LIMIT_REACHED)
        return fprintf(stderr, "sudoku: %s\n", error.message), 2;
    draw(self);
    return !self->solutions;
}

static int take(puzzle *self, int letter, int worst)
{
    if (strchr(" \t\r\n,|+-\xef\xbb\xbf", letter))
        return worst;
    if (letter != '.' && (letter < '0' || letter > '9'))
        return fprintf(stderr, "sudoku: cell %d must be a digit, or . if it is empty\n",
                       self->filled + 1),
               2;
    self->cells[self->filled++] = letter == '.' ? 0 : letter - '0';
    return worst;
}

/* Only the end of a line or of an argument can end a puzzle. */
static int end_line(puzzle *self, bool last, int worst)
{
    if (self->filled == CELLS) {
        int status = solve(self);
        *self = (puzzle){0};
        return status > worst ? status : worst;
    }
    if ((!self->filled && !(last && self->titled)) ||
        (!last && self->filled % 9 == 0 && self->filled < CELLS))
        return worst;
    return fprintf(stderr, "sudoku: a puzzle has 81 cells, and this one stops at %d\n",
                   self->filled),
           2;
}

static const char CELL_MARKS[] = ".0123456789";

/* A row with a slip in it starts with a cell, or has nearly nine. */
static bool is_title(const char *text)
{
    size_t cells = 0;
    for (const char *at = text; *at; at++)
        cells += strchr(CELL_MARKS, *at) != NULL;
    return *text == '#' || (!strchr("|+-\r\n.0123456789", *text) && cells < 7);
}

/* The first word of just 81 cells, or NULL. */
static const char *find_puzzle(const char *text)
{
    for (const char *at = text; *(at += strcspn(at, CELL_MARKS)); at += strspn(at, CELL_MARKS))
        if (strspn(at, CELL_MARKS) == CELLS)
            return at;
    return NULL;
}

static int read_line(puzzle *self, const char *text, bool last, int worst)
{
    text += strspn(text, " \t\xef\xbb\xbf");
    if (!self->filled && !last && is_title(text)) {
        self->titled |= *text != '#';
        return worst;
    }
    const char *word = find_puzzle(text), *end = word ? word + CELLS : text + strlen(text);
    for (text = word ? word : text; text < end && worst < 2; text++) {
        if (self->filled == CELLS && strchr(".0123456789", *text))
            return fprintf(stderr, "sudoku: a puzzle has 81 cells, and this one has more\n"), 2;
        worst = take(self, *text, worst);
    }
    return worst < 2 ? end_line(self, last, worst) : worst;
}

int main(int argc, char **argv)
{
    static puzzle next;
    int worst = 0;
    char line[1000];
    for (int i = 1; i < argc; i++)
        worst = read_line(&next, argv[i], true, worst);
    while (argc < 2 && worst < 2 && fgets(line, sizeof line, stdin))
        worst = read_line(&next, line, false, worst);
    return read_line(&next, "", true, worst);
}
