/* The pseudocode that the views show for any problem or game. It must match the steps of
 * search/stepped_dfs.c and game/recursion.c. */
#include "subject/pseudocode.h"

static const bt_pseudocode_line PROBLEM_LOOP[] = {
    {.text = "filled ← 0;  push the first choice", .roles = "start first"},
    {.text = "while the stack is not empty:", .roles = ""},
    {.text = "  if the top choice is legal:", .roles = "reject"},
    {.text = "    filled ← filled + 1", .roles = "accept"},
    {.text = "    if met before: recall it;  offer no choices", .roles = "recall"},
    {.text = "    if solved: report the stack", .roles = "solution"},
    {.text = "    if the bound cannot beat the best: offer no choices", .roles = "prune"},
    {.text = "    if there are further choices:", .roles = ""},
    {.text = "      push the first;  continue", .roles = "push"},
    {.text = "  while the top is its level's last: pop", .roles = "pop"},
    {.text = "  filled ← the choices under the top", .roles = "unfill"},
    {.text = "  shift the top, if any, to its next choice", .roles = "shift"},
    {.text = "stop: no other solution exists", .roles = "end"},
    {0},
};

static const bt_pseudocode_line PROBLEM_RECURSION[] = {
    {.text = "Extend(state):", .roles = "start"},
    {.text = "  if met before: return what it gave then", .roles = "recall"},
    {.text = "  if solved: report the state", .roles = "solution"},
    {.text = "  if the bound cannot beat the best: return", .roles = "prune"},
    {.text = "  for each choice in this state:", .roles = "first push shift"},
    {.text = "    if the choice is legal:", .roles = "reject"},
    {.text = "      Extend(the state after it)", .roles = "accept"},
    {.text = "  return", .roles = "pop"},
    {.text = "", .roles = ""},
    {.text = "Extend(the start);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_problem_forms[] = {{.title = "A loop over a stack", .lines = PROBLEM_LOOP},
                                          {.title = "The recursion", .lines = PROBLEM_RECURSION}};

static const bt_pseudocode_line GAME_LOOP[] = {
    {.text = "repeat:", .roles = "start"},
    {.text = "  while play goes on, and is no repetition:", .roles = ""},
    {.text = "    push the first move", .roles = "first push"},
    {.text = "  label the position by its result, or a draw", .roles = "over repeat"},
    {.text = "    or, if it was met before, as it was then", .roles = "recall"},
    {.text = "    or, at the limit of depth, by the solver", .roles = "limit"},
    {"  while the top move wins or is the last:", "", "  while the top move is its level's last:"},
    {.text = "    pop", .roles = "pop cutoff"},
    {.text = "    if a move won: label the position good", .roles = "good"},
    {.text = "    else if one drew: label it a draw", .roles = "draw"},
    {.text = "    else: label it bad", .roles = "bad"},
    {.text = "  if the stack is empty: stop", .roles = "end"},
    {.text = "  shift the top to its next move", .roles = "shift"},
    {0},
};

static const bt_pseudocode_line GAME_RECURSION[] = {
    {.text = "Judge(position):", .roles = "start"},
    {.text = "  if the game is over: return its result", .roles = "over"},
    {.text = "  if it is a repetition: return a draw", .roles = "repeat"},
    {.text = "  if it was met before: return its label", .roles = "recall"},
    {.text = "  at the limit of depth: ask the solver", .roles = "limit"},
    {.text = "  for each move:", .roles = "pop"},
    {.text = "    Judge(the position after it)", .roles = "first push shift"},
    {"    if that is bad for the opponent: break", "cutoff",
     "    note whether the move won or drew"},
    {.text = "  if a move won: return good", .roles = "good"},
    {.text = "  if a move drew: return a draw", .roles = "draw"},
    {.text = "  return bad", .roles = "bad"},
    {.text = "", .roles = ""},
    {.text = "Judge(the start);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_game_forms[] = {
    {.title = "A loop over a stack", .lines = GAME_LOOP},
    {.title = "The good/bad recursion", .lines = GAME_RECURSION}};
