/* A file of rules: the ways to write a number as a sum of 1s and 2s. */
#include <backtrack/rules.h>

typedef int state;

void start(state *left)
{
    *left = bt_integer_argument(1, 10, 0, 1000);
}

void choices(const state *left, bt_choices *list)
{
    bt_offer_range(list, 1, *left < 2 ? *left : 2);
}

void apply(state *left, int term)
{
    *left -= term;
}

bool solved(const state *left)
{
    return *left == 0;
}
