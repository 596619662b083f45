/* The tables of verbs and subjects. */
#include "cli/verbs.h"

#define ANSWER (WITH(JSON) | WITH(FORMAT) | WITH(OUTPUT))
#define BUDGETS (WITH(THREADS) | WITH(TIME_LIMIT) | WITH(MEMORY))
#define SEARCH (ANSWER | BUDGETS | BOARD_OPTIONS)
#define CUT (WITH(UNIQUE) | WITH(KERNEL) | DEVICE_OPTIONS | WITH(LEDGER) | WITH(UNITS))
#define FROM (WITH(POSITION) | WITH(BASE))
#define ANALYSIS (ANSWER | BUDGETS | FROM)
#define STEPS (WITH(FORMAT) | WITH(OUTPUT) | BUDGETS)

enum { TABLES = AS(TEXT) | AS(JSON) | AS(CSV) };

const verb VERBS[] = {
    {"count", NEEDS_INSTANCE, TABLES,
     .on = {{"the number of solutions", "count queens 16 --ledger 16.db",
             SEARCH | WITH(LIMIT) | CUT | WITH(SHARD), problem_count, .shared = true},
            {"the number of reachable positions", "count tictactoe", ANALYSIS,
             .perform = game_count}}},
    {"list", NEEDS_INSTANCE, TABLES,
     .on = {{"every solution, one a line", "list queens 8 --start 5,7",
             SEARCH | WITH(LIMIT) | WITH(UNIQUE) | WITH(SHOW), .perform = problem_list},
            {"POSITION VALUE PLIES for each reachable position", "list sugar 2",
             ANALYSIS | WITH(LIMIT) | WITH(VALUE_ONLY), .perform = game_list}}},
    {"solve", NEEDS_INSTANCE, TABLES,
     .on = {{"one solution, the cheapest if there are costs; exit 1 if there is none",
             "solve queens 8 --start 5,7,.,4 --show", SEARCH | WITH(SHOW) | WITH(SEED),
             problem_solve, .if_offered = WITH(SEED)},
            {"the value, the plies left and a best move", "solve sugar 3 --each-move",
             ANALYSIS | WITH(POSITIONS) | WITH(EACH_MOVE) | WITH(VALUE_ONLY) | WITH(SHOW),
             .perform = game_solve}}},
    {"check", NEEDS_SUBJECT, TABLES,
     .on = {{"whether each placement of queens is a solution, and if not, why",
             "check queens 5,7,1,4,2,8,6,3", ANSWER | BOARD_OPTIONS, .perform = problem_check}}},
    {"estimate", NEEDS_INSTANCE, AS(TEXT) | AS(JSON),
     .on = {{"the solutions, the nodes and the time to count them, from random probes",
             "estimate queens 27 --time-limit 0.5", SEARCH | WITH(SEED) | WITH(PROBES),
             .perform = problem_estimate}}},
    {"verify", NEEDS_INSTANCE, AS(TEXT) | AS(JSON),
     .on = {{"whether another engine gets the same for a sample of a ledger's units",
             "verify queens 16 --ledger 16.db --sample all",
             SEARCH | CUT | WITH(SEED) | WITH(SAMPLE), problem_verify, .shared = true}}},
    {"trace", NEEDS_INSTANCE, AS(JSON),
     .on = {{"each step of the search, as JSON Lines", "trace queens 4 --limit 1",
             STEPS | WITH(JSON) | BOARD_OPTIONS | WITH(LIMIT), .perform = any_trace},
            {"each step of the good/bad recursion, as JSON Lines", "trace sugar 2",
             STEPS | WITH(JSON) | FROM | WITH(EACH_MOVE), .perform = any_trace}}},
    {"tree", NEEDS_INSTANCE, AS(TEXT) | AS(JSON) | AS(DOT) | AS(SVG),
     .on = {{"the recursion tree, as text, JSON, DOT or SVG", "tree queens 4 --output tree.svg",
             STEPS | WITH(JSON) | BOARD_OPTIONS | WITH(DEPTH) | WITH(REJECTED),
             .perform = any_tree},
            {"the game tree, with good and bad positions marked", "tree sugar 3 --depth 2",
             ANALYSIS | WITH(DEPTH) | WITH(VALUE_ONLY), .perform = any_tree}}},
    {"watch", NEEDS_INSTANCE, AS(TEXT) | AS(HTML),
     .on = {{"the search step by step, in the terminal or as a page",
             "watch queens 8 --output page.html",
             STEPS | BOARD_OPTIONS | WITH(LIMIT) | WITH(REJECTED), .perform = any_watch},
            {"the good/bad recursion step by step, likewise", "watch sugar 2 --output page.html",
             STEPS | FROM | WITH(EACH_MOVE), .perform = any_watch}}},
    {"play", NEEDS_INSTANCE, TABLES,
     .on = {[GAME] = {"a game against a perfect opponent", "play tictactoe --side second",
                      BUDGETS | FROM | WITH(SIDE) | WITH(VALUE_ONLY), .perform = game_play}}},
    {"status", NEEDS_NOTHING, AS(TEXT) | AS(JSON),
     .on = {{"a ledger's count, or its progress, time left and missing parts", "status 16.db",
             ANSWER, .perform = ledger_status}},
     "LEDGER"},
    {"merge", NEEDS_NOTHING, AS(TEXT) | AS(JSON),
     .on = {{"the status of OUT, after writing the results of the other ledgers into it",
             "merge all.db 16.db", ANSWER, ledgers_merge, .tidies = true}},
     "OUT IN..."},
    {"info", NEEDS_NOTHING, TABLES,
     .on = {{"the kernels, the OpenCL devices, and the default threads and memory", "info", ANSWER,
             .perform = info}}},
    {0},
};

const command_subject *const SUBJECTS[] = {&QUEENS, &COVER,  &SUGAR,  &CONNECT4, &TICTACTOE,
                                           &DODGEM, &SCRIPT, &PLUGIN, NULL};

const char *const EXIT_MEANINGS[] = {
    [EXIT_ANSWERED] = "answered; a count of 0 and a lost game are answers",
    [EXIT_REFUTED] = "solve or list found no solution, or check or verify found a fault",
    [EXIT_BAD_INPUT] = "bad usage, bad input, a failed write or a failed device",
    [EXIT_OVER_BUDGET] = "time or memory ran out first",
};

static option_set options_of(const verb_variant *use, const command_subject *on)
{
    option_set private = PRIVATE_OPTIONS | use->if_offered;
    return use->options & (~private | (on ? on->options : 0));
}

option_set verb_options(const verb *action, const command_subject *on)
{
    subject_kind kind = on ? on->kind : PROBLEM;
    return options_of(&action->on[kind == GAME], on) | options_of(&action->on[kind != PROBLEM], on);
}

bool verb_applies(const verb *action, const command_subject *on)
{
    if (action->needs == NEEDS_SUBJECT)
        return on->check;
    return action->needs == NEEDS_INSTANCE && (on->kind == EITHER || action->on[on->kind].perform);
}
