/* What src/search/stepped_dfs.c and src/game/recursion.c do, as a lecturer would write it. */
#include "subject/pseudocode.h"

static const bt_pseudocode_line PROBLEM_LOOP[] = {
    {"filled ← 0;  push the first choice", .roles = "start first"},
    {"while the stack is not empty:", .roles = ""},
    {"  if the top choice is legal:", .roles = "reject"},
    {"    filled ← filled + 1", .roles = "accept"},
    {"    if solved: report the stack", .roles = "solution"},
    {"    if there are further choices:", .roles = ""},
    {"      push the first;  continue", .roles = "push"},
    {"  while the top is its level's last: pop", .roles = "pop"},
    {"  filled ← the choices under the top", .roles = "unfill"},
    {"  shift the top, if any, to its next choice", .roles = "shift"},
    {"stop: no other solution exists", .roles = "end"},
    {0},
};

static const bt_pseudocode_line PROBLEM_RECURSION[] = {
    {"Extend(state):", .roles = "start"},
    {"  if solved: report the state", .roles = "solution"},
    {"  for each choice in this state:", .roles = "first push shift"},
    {"    if the choice is legal:", .roles = "reject"},
    {"      Extend(the state after it)", .roles = "accept"},
    {"  return", .roles = "pop"},
    {"", .roles = ""},
    {"Extend(the start);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_problem_forms[] = {{"A loop over a stack", .lines = PROBLEM_LOOP},
                                          {"The recursion", .lines = PROBLEM_RECURSION}};

static const bt_pseudocode_line GAME_LOOP[] = {
    {"repeat:", .roles = "start"},
    {"  while play goes on, and is no repetition:", .roles = ""},
    {"    push the first move", .roles = "first push"},
    {"  label the position by its result, or a draw", .roles = "over repeat"},
    {"  while the top move wins or is the last:", "", "  while the top move is its level's last:"},
    {"    pop", .roles = "pop cutoff"},
    {"    if a move won: label the position good", .roles = "good"},
    {"    else if one drew: label it a draw", .roles = "draw"},
    {"    else: label it bad", .roles = "bad"},
    {"  if the stack is empty: stop", .roles = "end"},
    {"  shift the top to its next move", .roles = "shift"},
    {0},
};

static const bt_pseudocode_line GAME_RECURSION[] = {
    {"Judge(position):", .roles = "start"},
    {"  if the game is over: return its result", .roles = "over"},
    {"  if it is a repetition: return a draw", .roles = "repeat"},
    {"  for each move:", .roles = "pop"},
    {"    Judge(the position after it)", .roles = "first push shift"},
    {"    if that is bad for the opponent: break", "cutoff",
     "    note whether the move won or drew"},
    {"  if a move won: return good", .roles = "good"},
    {"  if a move drew: return a draw", .roles = "draw"},
    {"  return bad", .roles = "bad"},
    {"", .roles = ""},
    {"Judge(the start);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_game_forms[] = {{"A loop over a stack", .lines = GAME_LOOP},
                                       {"The good/bad recursion", .lines = GAME_RECURSION}};
