/* A problem with every optional function, between the headers that the command compiles it with. It
 * is here so that the linter reads those. */
#define BT_HAS_undo
#define BT_HAS_cost
#define BT_HAS_bound
#define BT_HAS_choice_bound
#define BT_HAS_key
#define BT_HAS_name_choice
#define BT_HAS_show
#define BT_UNUSED_FUNCTIONS ""
#include "script/c/module/prelude.h"

typedef struct {
    int left;
} state;

void start(state *s), choices(const state *s, bt_choices *list), undo(state *s, bt_choice choice);
void name_choice(bt_choice choice, char *text), show(const state *s, char *text);
bool apply(state *s, bt_choice choice), solved(const state *s);
int cost(const state *s), bound(const state *s), key(const state *s);
int choice_bound(const state *s, bt_choice choice);

#include "script/c/module/problem.h"
