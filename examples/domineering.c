/* Domineering: the first player lays dominoes down the board, the second across it, and whoever
 * cannot loses. A move is the domino's top or left square.
 *   backtrack solve domineering.c WIDTH HEIGHT */
#include <backtrack/rules.h>

BT_DECLARE(.players = {"Vertical", "Horizontal"});

/* A bit for each free square, with eight to a row. */
typedef uint64_t position;

static const uint64_t LAST_COLUMN = 0x8080808080808080;
static int width, height;

void start(position *open)
{
    width = bt_integer_argument(1, 5, 1, 8);
    height = bt_integer_argument(2, width, 1, 8);
    for (int row = 0; row < height; row++)
        *open |= ((UINT64_C(1) << width) - 1) << 8 * row;
}

int turn(const position *open)
{
    return 1 + (width * height - __builtin_popcountll(*open)) / 2 % 2;
}

void moves(const position *open, bt_choices *list)
{
    bt_offer_bits(list, *open & (turn(open) == 1 ? *open >> 8 : *open >> 1 & ~LAST_COLUMN));
}

void apply(position *open, int square)
{
    *open ^= (uint64_t)(turn(open) == 1 ? 0x101 : 3) << square;
}

int horizon(const position *open)
{
    return __builtin_popcountll(*open) / 2;
}

void name_move(const position *open, int square, char *text)
{
    (void)open;
    sprintf(text, "%c%d", 'a' + square % 8, 1 + square / 8);
}

void show(const position *open, char *text)
{
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            text += sprintf(text, "%c%c", *open >> (8 * row + column) & 1 ? '.' : '#',
                            column + 1 < width ? ' ' : '\n');
}
