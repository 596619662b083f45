/* The tables of verbs and subjects. */
#include "cli/verbs.h"

#include "cli/verbs/check.h"
#include "cli/verbs/estimate.h"
#include "cli/verbs/game.h"
#include "cli/verbs/info.h"
#include "cli/verbs/merge.h"
#include "cli/verbs/play.h"
#include "cli/verbs/problem.h"
#include "cli/verbs/status.h"
#include "cli/verbs/verify.h"
#include "cli/verbs/view.h"

#define ANSWER (WITH(JSON) | WITH(FORMAT) | WITH(OUTPUT))
#define BUDGETS (WITH(THREADS) | WITH(TIME_LIMIT) | WITH(MEMORY))
#define SEARCH (ANSWER | BUDGETS | INSTANCE_OPTIONS)
#define CUT                                                                                        \
    (WITH(UNIQUE) | WITH(SCHEME) | WITH(KERNEL) | DEVICE_OPTIONS | WITH(LEDGER) | WITH(UNITS))
#define FROM (WITH(POSITION) | WITH(BASE))
#define ANALYSIS (ANSWER | BUDGETS | FROM)
#define TESTING (WITH(TIME_LIMIT) | WITH(MEMORY) | WITH(SEED))
#define STEPS (WITH(FORMAT) | WITH(OUTPUT) | BUDGETS | WITH(REMEMBER))

enum { TABLES = AS(TEXT) | AS(JSON) | AS(CSV) };

const verb VERBS[] = {
    {.name = "count",
     .needs = NEEDS_INSTANCE,
     .formats = TABLES,
     .on = {{.summary = "the number of solutions",
             .example = "count queens 16 --ledger 16.db",
             .options = SEARCH | WITH(LIMIT) | COST_OPTIONS | WITH(EACH_OPTION) | WITH(BY_DEPTH) |
                        WITH(DEPTH) | CUT | WITH(SHARD),
             .perform = problem_count,
             .shared = true},
            {.summary = "the number of reachable positions",
             .example = "count tictactoe",
             .options = ANALYSIS | WITH(BY_DEPTH) | WITH(DEPTH),
             .perform = game_count}}},
    {.name = "list",
     .needs = NEEDS_INSTANCE,
     .formats = TABLES,
     .on = {{.summary = "every solution, one a line",
             .example = "list queens 8 --start 5,7",
             .options =
                 SEARCH | WITH(LIMIT) | COST_LIMITS | WITH(OPTIMAL) | WITH(UNIQUE) | WITH(SHOW),
             .perform = problem_list},
            {.summary = "POSITION VALUE PLIES for each reachable position",
             .example = "list sugar 2",
             .options = ANALYSIS | WITH(LIMIT) | WITH(VALUE_ONLY),
             .perform = game_list}}},
    {.name = "sample",
     .needs = NEEDS_INSTANCE,
     .formats = TABLES,
     .on = {{.summary = "solutions drawn uniformly at random, one a line",
             .example = "sample queens 12 --limit 3 --seed 1",
             .options =
                 SEARCH | WITH(LIMIT) | COST_LIMITS | WITH(OPTIMAL) | WITH(SEED) | WITH(SHOW),
             .perform = problem_sample}}},
    {.name = "solve",
     .needs = NEEDS_INSTANCE,
     .formats = TABLES | AS(SVG),
     .on = {{.summary = "one solution, the best if there are costs; exit 1 if there is none",
             .example = "solve queens 8 --start 5,7,.,4 --show",
             .options = SEARCH | COST_LIMITS | WITH(SHOW) | WITH(SEED),
             .perform = problem_solve},
            {.summary = "the value, the plies left and a best move",
             .example = "solve sugar 3 --each-move",
             .options = ANALYSIS | WITH(POSITIONS) | WITH(EACH_MOVE) | WITH(VALUE_ONLY) |
                        WITH(LINE) | WITH(SHOW),
             .perform = game_solve}}},
    {.name = "check",
     .needs = NEEDS_SUBJECT,
     .samples = true,
     .formats = TABLES,
     .on = {{.summary =
                 "a fault in your own rules, or whether each placement of queens is a solution",
             .example = "check queens 5,7,1,4,2,8,6,3",
             .options = ANSWER | BOARD_OPTIONS | TESTING,
             .perform = check},
            {.summary = "a fault in your own rules",
             .example = "check nim.lua",
             .options = ANSWER | TESTING,
             .perform = check}}},
    {.name = "estimate",
     .needs = NEEDS_INSTANCE,
     .samples = true,
     .formats = AS(TEXT) | AS(JSON),
     .on = {{.summary = "the solutions, the nodes and the time to count them, from random probes",
             .example = "estimate queens 27 --time-limit 0.5",
             .options =
                 SEARCH | WITH(SEED) | WITH(PROBES) | WITH(SCHEME) | WITH(KERNEL) | DEVICE_OPTIONS,
             .perform = problem_estimate}}},
    {.name = "verify",
     .needs = NEEDS_INSTANCE,
     .formats = AS(TEXT) | AS(JSON),
     .on = {{.summary = "whether another engine gets the same for a sample of a ledger's units",
             .example = "verify queens 16 --ledger 16.db --sample all",
             .options = SEARCH | COST_LIMITS | CUT | WITH(SEED) | WITH(SAMPLE),
             .perform = problem_verify,
             .shared = true}}},
    {.name = "trace",
     .needs = NEEDS_INSTANCE,
     .formats = AS(JSON),
     .on = {{.summary = "each step of the search, as JSON Lines",
             .example = "trace queens 4 --limit 1",
             .options = STEPS | WITH(JSON) | INSTANCE_OPTIONS | WITH(LIMIT),
             .perform = view_trace},
            {.summary = "each step of the good/bad recursion, as JSON Lines",
             .example = "trace sugar 2",
             .options = STEPS | WITH(JSON) | FROM | WITH(EACH_MOVE),
             .perform = view_trace}}},
    {.name = "tree",
     .needs = NEEDS_INSTANCE,
     .formats = AS(TEXT) | AS(JSON) | AS(DOT) | AS(SVG),
     .on = {{.summary = "the recursion tree, as text, JSON, DOT or SVG",
             .example = "tree queens 4 --output tree.svg",
             .options = STEPS | WITH(JSON) | INSTANCE_OPTIONS | WITH(DEPTH) | WITH(REJECTED),
             .perform = view_tree},
            {.summary = "the game tree, with good and bad positions marked",
             .example = "tree sugar 3 --depth 2",
             .options = ANALYSIS | WITH(DEPTH) | WITH(VALUE_ONLY) | WITH(REMEMBER),
             .perform = view_tree}}},
    {.name = "watch",
     .needs = NEEDS_INSTANCE,
     .formats = AS(TEXT) | AS(HTML),
     .on = {{.summary = "the search step by step, in the terminal or as a page",
             .example = "watch queens 8 --output page.html",
             .options = STEPS | INSTANCE_OPTIONS | WITH(LIMIT) | WITH(REJECTED) | WITH(DEPTH),
             .perform = view_watch},
            {.summary = "the good/bad recursion step by step, likewise",
             .example = "watch sugar 2 --output page.html",
             .options = STEPS | FROM | WITH(EACH_MOVE) | WITH(DEPTH),
             .perform = view_watch}}},
    {.name = "play",
     .needs = NEEDS_INSTANCE,
     .formats = TABLES,
     .on = {[GAME] = {.summary = "a game against a perfect opponent",
                      .example = "play tictactoe --side second",
                      .options = BUDGETS | FROM | WITH(SIDE) | WITH(THINK) | WITH(VALUE_ONLY),
                      .perform = game_play}}},
    {.name = "status",
     .needs = NEEDS_NOTHING,
     .formats = AS(TEXT) | AS(JSON),
     .on = {{.summary = "a ledger's count, or its progress, time left and missing parts",
             .example = "status 16.db",
             .options = ANSWER,
             .perform = ledger_status}},
     .files = "LEDGER"},
    {.name = "merge",
     .needs = NEEDS_NOTHING,
     .formats = AS(TEXT) | AS(JSON),
     .on = {{.summary = "the status of OUT, after writing the results of the other ledgers into it",
             .example = "merge all.db 16.db",
             .options = ANSWER,
             .perform = ledgers_merge,
             .cleans_up = true}},
     .files = "OUT IN..."},
    {.name = "info",
     .needs = NEEDS_NOTHING,
     .formats = TABLES,
     .on = {{.summary = "the kernels, the OpenCL devices, and the default threads and memory",
             .example = "info",
             .options = ANSWER | WITH(TUNE) | DEVICE_OPTIONS,
             .perform = info}}},
    {0},
};

const command_subject *const SUBJECTS[] = {&QUEENS, &COVER,  &SUGAR,   &CONNECT4, &TICTACTOE,
                                           &DODGEM, &SCRIPT, &C_RULES, &PLUGIN,   NULL};

const char *const EXIT_MEANINGS[] = {
    [EXIT_ANSWERED] = "answered; a count of 0 and a lost game are answers",
    [EXIT_REFUTED] = "solve, list or sample found no solution, or check or verify found a fault",
    [EXIT_BAD_INPUT] = "bad usage, bad input, a failed write or a failed device",
    [EXIT_OVER_BUDGET] = "time or memory ran out first",
};

/* Wherever options are counted, they can be spelt out. */
static option_set options_of(const verb_variant *use, const command_subject *on)
{
    option_set offered = use->options & (~PRIVATE_OPTIONS | (on ? on->options : 0));
    return offered | (offered & WITH(EACH_OPTION) ? WITH(SHOW) : 0);
}

option_set verb_options(const verb *action, const command_subject *on)
{
    if (action->needs == NEEDS_NOTHING)
        return action->on[0].options;
    subject_kind kind = on ? on->kind : PROBLEM;
    option_set unfit = action->needs == NEEDS_SUBJECT && on && on->check ? TESTING : 0;
    return ~unfit & (options_of(&action->on[kind == GAME], on) |
                     options_of(&action->on[kind != PROBLEM], on));
}

bool verb_applies(const verb *action, const command_subject *on)
{
    if (action->needs == NEEDS_SUBJECT)
        return on->check || on->is_own;
    return action->needs == NEEDS_INSTANCE && (on->kind == EITHER || action->on[on->kind].perform);
}
