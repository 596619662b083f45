/* Self-avoiding walks of N steps on the square lattice (OEIS A001411). A choice is a step.
 *   backtrack count walks.c N */
#include <backtrack/rules.h>

enum { SIDE = 101, EAST = 1, SOUTH = SIDE };

typedef struct {
    int at, left;
    bool visited[SIDE * SIDE];
} state;

void start(state *s)
{
    s->left = bt_integer_argument(1, 19, 0, SIDE / 2);
    s->at = SIDE * SIDE / 2;
}

void choices(const state *s, bt_choices *list)
{
    static const int STEPS[] = {EAST, -EAST, SOUTH, -SOUTH};
    for (int i = 0; i < 4 && s->left; i++)
        if (!s->visited[s->at + STEPS[i]])
            bt_offer(list, STEPS[i]);
}

void apply(state *s, int step)
{
    s->visited[s->at] = true;
    s->at += step;
    s->left--;
}

void undo(state *s, int step)
{
    s->left++;
    s->at -= step;
    s->visited[s->at] = false;
}

bool solved(const state *s)
{
    return !s->left;
}

void name_choice(int step, char *text)
{
    sprintf(text, step == EAST ? "E" : step == -EAST ? "W" : step == SOUTH ? "S" : "N");
}
