/* A game with every optional function, between the headers that the command compiles it with. It is
 * here so that the linter reads those. */
#define BT_HAS_moves
#define BT_HAS_result
#define BT_HAS_score
#define BT_HAS_turn
#define BT_HAS_key
#define BT_HAS_horizon
#define BT_HAS_format
#define BT_HAS_parse
#define BT_HAS_name_move
#define BT_HAS_show
#define BT_UNUSED_FUNCTIONS ""
#include "script/c/module/prelude.h"

typedef int position;

void start(position *p), moves(const position *p, bt_choices *list), apply(position *p, int move);
void format(const position *p, char *text), show(const position *p, bt_drawing *drawing);
void name_move(const position *p, int move, char *text);
bt_value result(const position *p);
bool score(const position *p, int *margin), parse(position *p, const char *text);
int turn(const position *p), key(const position *p), horizon(const position *p);

#include "script/c/module/game.h"
