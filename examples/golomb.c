/* The shortest Golomb ruler with N marks (OEIS A003022): no two pairs of marks are the same
 * distance apart. The first mark is at 0, and a choice is the place of the next. backtrack solve
 * golomb.c N */
#include <backtrack/rules.h>

/* A mark further on leaves a longer ruler, so the first that is too far ends the level. */
BT_DECLARE(.ordered_by_bound = true);

typedef struct {
    int placed, mark[16];
    bool measured[256];
} state;

static int marks;

void start(state *s)
{
    marks = bt_integer_argument(1, 11, 1, 13);
    s->placed = 1;
}

void choices(const state *s, bt_choices *list)
{
    if (s->placed < marks)
        bt_offer_range(list, s->mark[s->placed - 1] + 1, marks * marks);
}

bool apply(state *s, int at)
{
    int placed = s->placed;
    for (int other = placed - 1; other >= 0; other--)
        if (s->measured[at - s->mark[other]])
            return false;
    for (int other = 0; other < placed; other++)
        s->measured[at - s->mark[other]] = true;
    s->mark[s->placed++] = at;
    return true;
}

void undo(state *s, int at)
{
    int placed = --s->placed;
    for (int other = 0; other < placed; other++)
        s->measured[at - s->mark[other]] = false;
}

bool solved(const state *s)
{
    return s->placed == marks;
}

int cost(const state *s)
{
    return s->mark[s->placed - 1];
}

/* A new mark and those after it form a smaller ruler. */
int choice_bound(const state *s, int at)
{
    static const int SHORTEST[] = {0, 0, 1, 3, 6, 11, 17, 25, 34, 44, 55, 72, 85};
    return at + SHORTEST[marks - s->placed];
}

int bound(const state *s)
{
    return cost(s);
}
