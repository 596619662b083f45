/* Tiles a board with polyominoes by exact cover. It draws one tiling, and then counts them all.
 *
 *     polyomino [--no-flips] [--gaps] < pentominoes.txt
 *
 * The input is pictures with empty lines between them: the board, and then each piece. A dot or a
 * space is empty, and any other letter is a square. Pieces may be turned and flipped. Pieces of one
 * shape cannot be told apart, so they are one item that is used several times.
 *
 * With --no-flips the pieces are one-sided, so a piece and its mirror image are different shapes.
 * With --gaps every piece is placed, and squares of the board may stay free. */
#include <backtrack/cover.h>

#include <stdlib.h>
#include <string.h>

enum { SIDE = 40, PICTURES = 200 };

/* It is pushed into the top left corner, so equal shapes have equal bytes. */
typedef struct shape {
    bool has[SIDE][SIDE];
} shape;

typedef struct puzzle {
    shape shapes[PICTURES]; /* the board first */
    char letters[PICTURES];
    int copies[PICTURES], count;
    size_t items[SIDE][SIDE];
    int squares[SIDE * SIDE + PICTURES]; /* by item; the pieces' items come after the squares' */
    size_t area;
    int ways; /* to turn a piece */
    bool gaps;
} puzzle;

/* The first four ways are rotations, and the rest reflections. */
static shape turned(const shape *from, int number)
{
    /* Bit 0 flips the rows, bit 1 the columns, and bit 2 swaps the two. */
    int way = (const int[]){0, 3, 5, 6, 1, 2, 4, 7}[number];
    shape made = {0};
    int top = SIDE, left = SIDE;
    for (int pass = 0; pass < 2; pass++)
        for (int at = 0; at < SIDE * SIDE; at++) {
            int y = way & 1 ? SIDE - 1 - at / SIDE : at / SIDE,
                x = way & 2 ? SIDE - 1 - at % SIDE : at % SIDE;
            if (!(way & 4 ? from->has[x][y] : from->has[y][x]))
                continue;
            top = at / SIDE < top ? at / SIDE : top;
            left = at % SIDE < left ? at % SIDE : left;
            made.has[at / SIDE - top][at % SIDE - left] |= pass;
        }
    return made;
}

/* Whether `other` is one of the first few ways to turn a shape. */
static bool is_turn_of(const shape *piece, int ways, const shape *other)
{
    for (int way = 0; way < ways; way++) {
        shape image = turned(piece, way);
        if (memcmp(&image, other, sizeof image) == 0)
            return true;
    }
    return false;
}

static void add_picture(puzzle *self, const shape *picture, char letter)
{
    shape tidy = turned(picture, 0);
    int same = self->count > 0;
    while (same < self->count && !is_turn_of(&self->shapes[same], self->ways, &tidy))
        same++;
    self->count += same == self->count;
    if (!self->copies[same]++) {
        self->shapes[same] = tidy;
        self->letters[same] = letter;
    }
}

static bt_status read_puzzle(puzzle *self, bt_error *error)
{
    shape picture = {0};
    char text[200], letter = 0;
    for (int row = 0, number = 1, more = 1; more; number++) {
        const char *line = (more = fgets(text, sizeof text, stdin) != NULL) ? text : "";
        line += strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        for (int column = 0; !strchr("\r\n", line[column]); column++) {
            if (line[column] == '.' || line[column] == ' ')
                continue;
            if (row >= SIDE || column >= SIDE || self->count == PICTURES || line[column] < '!' ||
                line[column] > '~')
                return bt_fail(
                    error, BT_BAD_INPUT,
                    "line %d: draw up to %d pictures of up to %d by %d, in ASCII without tabs",
                    number, PICTURES, SIDE, SIDE);
            picture.has[row][column] = true;
            letter = line[column];
        }
        row++;
        if (line[strspn(line, " \r\n")])
            continue;
        if (letter)
            add_picture(self, &picture, letter);
        picture = (shape){0};
        row = 0;
        letter = 0;
    }
    return self->count > 1 ? BT_OK
                           : bt_fail(error, BT_BAD_INPUT,
                                     "draw the board and each piece, with empty lines between");
}

static bt_status add_placements(const puzzle *self, const shape *piece, size_t item,
                                bt_cover *cover, bt_error *error)
{
    bt_status status = BT_OK;
    for (int corner = 0; corner < SIDE * SIDE && status == BT_OK; corner++) {
        bt_cover_use uses[SIDE * SIDE + 1];
        size_t count = 1;
        uses[0] = (bt_cover_use){item, NULL};
        for (int at = 0; at < SIDE * SIDE && count; at++) {
            int y = corner / SIDE + at / SIDE, x = corner % SIDE + at % SIDE;
            if (piece->has[at / SIDE][at % SIDE] && y < SIDE && x < SIDE && self->shapes->has[y][x])
                uses[count++] = (bt_cover_use){self->items[y][x], NULL};
            else if (piece->has[at / SIDE][at % SIDE])
                count = 0;
        }
        status = count ? bt_cover_add_option(cover, uses, count, error) : BT_OK;
    }
    return status;
}

/* Without gaps, every square is covered once, and a piece need not be used if there are more than
 * the board holds. With gaps, a square is covered at most once, and every piece is used. */
static bt_status pose(puzzle *self, bt_cover *cover, bt_error *error)
{
    bt_status status = BT_OK;
    size_t offered = 0, item;
    char name[32];
    for (int at = 0; at < SIDE * SIDE && status == BT_OK; at++) {
        for (int piece = 1; piece < self->count; piece++)
            offered += self->shapes[piece].has[at / SIDE][at % SIDE] * (size_t)self->copies[piece];
        if (!self->shapes->has[at / SIDE][at % SIDE])
            continue;
        snprintf(name, sizeof name, "square%d", at);
        self->squares[self->area++] = at;
        size_t *square = &self->items[at / SIDE][at % SIDE];
        status = self->gaps ? bt_cover_add_secondary(cover, name, square, error)
                            : bt_cover_add_primary(cover, name, 1, 1, square, error);
    }
    bool spare = offered > self->area && !self->gaps;
    if (offered < self->area && !self->gaps)
        return bt_fail(
            error, BT_BAD_INPUT,
            "the board has %zu squares, and the pieces only %zu; --gaps lets squares stay free",
            self->area, offered);
    for (int piece = 1; piece < self->count && status == BT_OK; piece++) {
        uint64_t copies = (uint64_t)self->copies[piece];
        snprintf(name, sizeof name, "piece%d", piece);
        status = bt_cover_add_primary(cover, name, spare ? 0 : copies, copies, &item, error);
        for (int way = 0; way < self->ways && status == BT_OK; way++) {
            shape image = turned(&self->shapes[piece], way);
            if (!is_turn_of(&self->shapes[piece], way, &image))
                status = add_placements(self, &image, item, cover, error);
        }
    }
    return status;
}

/* Square y, x lies at 2y + 1, 4x + 2. Each gets all four walls, and loses those inside its piece.
 * A free square has a dot. */
static void draw(const puzzle *self, const bt_cover *cover, const bt_solution *tiling)
{
    static char page[2 * SIDE + 1][4 * SIDE + 2];
    static size_t owners[SIDE * SIDE]; /* by square: its option, from 1 */
    static char letters[SIDE * SIDE];
    memset(page, ' ', sizeof page);
    memset(letters, '.', sizeof letters);
    for (size_t i = 0; i < tiling->length; i++) {
        size_t option = (size_t)tiling->choices[i],
               piece = bt_cover_option_use(cover, option, 0).item - self->area + 1;
        for (size_t use = 1; use < bt_cover_option_length(cover, option); use++) {
            int at = self->squares[bt_cover_option_use(cover, option, use).item];
            owners[at] = option + 1;
            letters[at] = self->letters[piece];
        }
    }
    for (size_t i = 0; i < self->area; i++) {
        int at = self->squares[i], y = at / SIDE, x = at % SIDE;
        bool above = y && owners[at] && owners[at - SIDE] == owners[at],
             beside = x && owners[at] && owners[at - 1] == owners[at];
        memcpy(&page[2 * y][4 * x], above ? "+   +" : "+---+", 5);
        memcpy(&page[2 * y + 1][4 * x], (char[]){beside ? ' ' : '|', ' ', letters[at], ' ', '|'},
               5);
        memcpy(&page[2 * y + 2][4 * x], "+---+", 5);
    }
    for (int y = 0; y <= 2 * (self->squares[self->area - 1] / SIDE + 1); y++) {
        int length = (int)sizeof *page;
        while (length && page[y][length - 1] == ' ')
            length--;
        printf("%.*s\n", length, page[y]);
    }
    fflush(stdout);
}

static bt_status solve(puzzle *self, bt_cover *cover, bt_count *total, bt_error *error)
{
    bt_solution tiling = {0};
    bt_status status = read_puzzle(self, error);
    if (status == BT_OK && (status = pose(self, cover, error)) == BT_OK)
        status = bt_cover_solve(cover, NULL, &tiling, error);
    if (status == BT_OK)
        draw(self, cover, &tiling);
    free(tiling.choices);
    return status == BT_OK ? bt_cover_count(cover, NULL, total, error) : status;
}

static bool read_options(puzzle *self, int argc, char **argv)
{
    self->ways = 8;
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--no-flips") == 0)
            self->ways = 4;
        else if (strcmp(argv[i], "--gaps") == 0)
            self->gaps = true;
        else
            return false;
    return true;
}

int main(int argc, char **argv)
{
    static puzzle typed;
    if (!read_options(&typed, argc, argv)) {
        fputs("usage: polyomino [--no-flips] [--gaps] < PICTURES\n"
              "  --no-flips  pieces may be turned, but not turned over\n"
              "  --gaps      place every piece, and let squares stay free\n",
              stderr);
        return 2;
    }
    bt_error error = {"there is no memory"};
    bt_cover *cover = NULL;
    bt_count *total = bt_count_new();
    bt_status status = total ? bt_cover_new(&cover, &error) : BT_OUT_OF_MEMORY;
    if (status == BT_OK)
        status = solve(&typed, cover, total, &error);
    char *digits = status == BT_OK || status == BT_END ? bt_count_to_text(total) : NULL;
    int exit_status = !digits ? 2 : status == BT_END;
    if (digits)
        printf("%s, counting turned and mirrored ones: %s\n", typed.gaps ? "Packings" : "Tilings",
               digits);
    else
        fprintf(stderr, "polyomino: %s\n", error.message);
    free(digits);
    bt_count_free(total);
    bt_cover_free(cover);
    return exit_status;
}
