/* The rules of queens_rules.h as a file of rules. A choice is a column. Its argument is N. */
#include "queens_rules.h"

#include <backtrack/rules.h>

typedef attacks state;

static uint32_t all;

void start(state *now)
{
    all = (1U << bt_integer_argument(1, 8, 1, SIZE_LIMIT)) - 1;
    *now = (attacks){0};
}

void choices(const state *now, bt_choices *list)
{
    bt_offer_bits(list, open_squares(*now, all));
}

void apply(state *now, int column)
{
    *now = attacks_after(*now, 1U << column);
}

bool solved(const state *now)
{
    return now->columns == all;
}
