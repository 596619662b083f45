/* Explains each step of a search or of a game's recursion in a sentence, built from the subject's
 * own nouns, names and reasons. */
#include "view/model/narrate.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "search/cost.h"

const char *bt_value_name(bt_value value)
{
    return value == BT_WIN ? "win" : value == BT_LOSS ? "loss" : "draw";
}

const char *bt_value_label(bt_value value)
{
    return value == BT_WIN ? "good" : value == BT_LOSS ? "bad" : "draw";
}

__attribute__((format(printf, 2, 3))) static void say(bt_phrase *self, const char *format, ...)
{
    size_t used = strlen(self->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text + used, sizeof self->text - used, format, arguments);
    va_end(arguments);
}

static const char *level_noun(const bt_replay *stack)
{
    const char *noun = stack->shown->problem->text.level;
    return noun ? noun : "level";
}

static const char *choice_noun(const bt_replay *stack)
{
    const char *noun = stack->shown->problem->text.choice;
    return noun ? noun : "choice";
}

bt_phrase bt_narrate_record(bt_replay *stack, size_t depth)
{
    assert(depth >= 1 && depth <= stack->height);
    bt_phrase made;
    made.text[0] = '\0';
    if (stack->shown->game)
        say(&made, "%s plays ", bt_replay_mover(stack, depth - 1));
    else
        say(&made, "%s %zu, %s ", level_noun(stack), depth, choice_noun(stack));
    say(&made, "%s", bt_replay_name(stack, depth, stack->levels[depth].wanted));
    return made;
}

/* --- Problems --- */

bt_short_phrase bt_narrate_number(double cost)
{
    bt_short_phrase made;
    snprintf(made.text, sizeof made.text, bt_cost_is_whole(cost) ? "%.0f" : "%.6g", cost + 0.0);
    return made;
}

bt_short_phrase bt_narrate_costs(double cost, double bound)
{
    bt_short_phrase made = {""};
    if (!isnan(cost))
        sprintf(made.text, "cost %.20s", bt_narrate_number(cost).text);
    if (!isnan(bound))
        sprintf(strchr(made.text, 0), "%sbound %.20s", isnan(cost) ? "" : ", ",
                bt_narrate_number(bound).text);
    return made;
}

bt_short_phrase bt_narrate_solutions(uint64_t solutions)
{
    bt_short_phrase made = {"no solution"};
    if (solutions == UINT64_MAX)
        strcpy(made.text, "over 10^19 solutions");
    else if (solutions)
        sprintf(made.text, "%" PRIu64 " solution%s", solutions, solutions > 1 ? "s" : "");
    return made;
}

static void tell_comparison(bt_phrase *out, const bt_step *now)
{
    if (now->improves)
        say(out, "%s, a new best", bt_narrate_number(now->cost).text);
    else
        say(out, "%s, which does not beat %s", bt_narrate_number(now->cost).text,
            bt_narrate_number(now->best).text);
}

static void tell_solution(bt_phrase *out, const bt_replay *stack, const bt_step *now)
{
    say(out, "every %s on the stack fits and none is missing, so this is solution %" PRIu64,
        level_noun(stack), now->solutions);
    if (!isnan(now->cost)) {
        say(out, "; it costs ");
        tell_comparison(out, now);
    }
    say(out, ".");
}

static void tell_prune(bt_phrase *out, const bt_step *now)
{
    if (isinf(now->bound))
        say(out, "the bound says that there is no solution under this state");
    else
        say(out, "the bound is %s, so nothing under this state can beat the best cost, %s",
            bt_narrate_number(now->bound).text, bt_narrate_number(now->best).text);
    say(out, ": the branch is pruned.");
}

static void tell_recall(bt_phrase *out, const bt_step *now)
{
    say(out, "this subproblem was met before, so it is not searched again: ");
    if (!isnan(now->cost)) {
        say(out, "its best solution costs ");
        tell_comparison(out, now);
    } else if (!isnan(now->bound)) {
        say(out, "it was left with the bound %s, which cannot beat %s",
            bt_narrate_number(now->bound).text, bt_narrate_number(now->best).text);
    } else {
        say(out, "it has %s", bt_narrate_solutions(now->recalled_solutions).text);
    }
    say(out, ".");
}

static void tell_try(bt_phrase *out, bt_replay *stack, const bt_step *before, const bt_step *now)
{
    const char *level = level_noun(stack), *choice = choice_noun(stack);
    if (now->kind == BT_STEP_PUSH) {
        say(out, "%s %zu is pushed on the stack at ", level, now->depth);
    } else {
        bool failed = bt_step_is_try(before) && !before->verdict.legal;
        bool skipped = before->kind == BT_STEP_PRUNE || before->kind == BT_STEP_RECALL;
        say(out,
            failed    ? "%s %.200s failed"
            : skipped ? "%s %.200s needs no more"
                      : "everything under %s %.200s has been tried",
            choice, bt_replay_name(stack, now->depth, now->former));
        say(out, ", so %s %zu shifts to ", level, now->depth);
    }
    say(out, "%s %.200s, ", choice, bt_replay_name(stack, now->depth, now->choice));
    bt_short_phrase costs = bt_narrate_costs(now->cost, now->bound);
    if (now->verdict.legal)
        say(out, "which fits%s%s.", *costs.text ? ": " : "", costs.text);
    else
        say(out, "but %.1000s.", *stack->reason ? stack->reason : "the rules reject it");
}

static void tell_pop(bt_phrase *out, const bt_replay *stack, const bt_step *now)
{
    const char *level = level_noun(stack);
    say(out, "%s %zu has no %s left to try, so it is popped", level, now->depth,
        choice_noun(stack));
    if (now->depth > 1)
        say(out, ": the search backs up, and %s %zu must give up its %s", level, now->depth - 1,
            choice_noun(stack));
    say(out, ".");
}

static void tell_end(bt_phrase *out, const bt_replay *stack, const bt_step *now)
{
    if (now->stopped) {
        say(out, "the search stops at solution %" PRIu64 ", as asked; there may be more.",
            now->solutions);
        return;
    }
    if (now->at_limit) {
        say(out,
            "the stack is empty. The search kept to %zu level%s, and found %.1000s solution%s ",
            stack->shown->depth, stack->shown->depth == 1 ? "" : "s", now->total,
            strcmp(now->total, "1") == 0 ? "" : "s");
        say(out, "there; deeper ones may exist.");
        return;
    }
    bool prunes = stack->shown->problem->cost && stack->shown->problem->bound;
    say(out,
        "the stack is empty, so every possibility has been tried%s: ", prunes ? " or pruned" : "");
    if (!isnan(now->best))
        say(out, "the best cost is %s", bt_narrate_number(now->best).text);
    else if (strcmp(now->total, "0") == 0)
        say(out, "no solution exists");
    else if (strcmp(now->total, "1") == 0)
        say(out, "there is exactly one solution");
    else if (strlen(now->total) < 1000)
        say(out, "there are exactly %s solutions", now->total);
    else
        say(out, "the number of solutions has %zu digits", strlen(now->total));
    if (stack->shown->remark)
        say(out, ", because %s", stack->shown->remark);
    say(out, ".");
}

static void tell_search(bt_phrase *out, bt_replay *stack, const bt_step *before, const bt_step *now)
{
    if (bt_step_is_try(now))
        tell_try(out, stack, before, now);
    else if (now->kind == BT_STEP_POP)
        tell_pop(out, stack, now);
    else if (now->kind == BT_STEP_SOLUTION)
        tell_solution(out, stack, now);
    else if (now->kind == BT_STEP_PRUNE)
        tell_prune(out, now);
    else if (now->kind == BT_STEP_RECALL)
        tell_recall(out, now);
    else if (now->kind == BT_STEP_END)
        tell_end(out, stack, now);
    else
        say(out, "the search starts with an empty stack.");
    const bt_commentary *commentary = &stack->shown->commentary;
    bool enters = now->kind == BT_STEP_START || (bt_step_is_try(now) && now->verdict.legal);
    if (enters && commentary->outlook) {
        char outlook[BT_TEXT_SIZE];
        assert(stack->state.problem.start == stack->shown->problem->start);
        commentary->outlook(stack->state.own, outlook);
        say(out, " %s", outlook);
    }
}

/* --- Games --- */

/* For a shift or a pop: the value of the move that was just judged, to the player who made it. */
static bt_value last_move_value(const bt_step *before, int player)
{
    assert(before->kind == BT_STEP_VALUE);
    bt_value value = before->outcome.value;
    return value == BT_DRAW || before->mover == player ? value : value == BT_WIN ? BT_LOSS : BT_WIN;
}

static bool is_cutoff(const bt_view *shown, const bt_step *before, const bt_step *now)
{
    return shown->game && now->kind == BT_STEP_POP && !shown->each_move &&
           last_move_value(before, now->mover) == BT_WIN;
}

static void tell_move(bt_phrase *out, bt_replay *stack, const bt_step *before, const bt_step *now)
{
    static const char *const RESULTS[] = {"loses", "does not win", "wins"};
    const char *player = bt_replay_mover(stack, now->depth - 1);
    int number = 1 + (player != bt_view_player_name(stack->shown->game, 1));
    if (now->kind == BT_STEP_PUSH) {
        say(out, "the position has no label yet, so %s tries the first move, %.200s.", player,
            bt_replay_name(stack, now->depth, now->choice));
        return;
    }
    bt_value value = last_move_value(before, number);
    say(out, "move %.200s %s", bt_replay_name(stack, now->depth, now->former), RESULTS[value]);
    if (now->kind == BT_STEP_SHIFT)
        say(out, ", %s %s tries the next, %.200s.", value == BT_WIN ? "and" : "so", player,
            bt_replay_name(stack, now->depth, now->choice));
    else if (is_cutoff(stack->shown, before, now))
        say(out, ", so %s need try no other and the level is popped.", player);
    else
        say(out, " and %s has no other to try, so the level is popped.", player);
}

static void tell_value(bt_phrase *out, const bt_game *game, const bt_step *before,
                       const bt_step *now)
{
    const char *mover = bt_view_player_name(game, now->mover),
               *other = bt_view_player_name(game, 3 - now->mover);
    bt_value value = now->outcome.value;
    bool leaf = before->kind != BT_STEP_POP;
    if (now->recalled || now->at_limit)
        say(out, "%s: it is %s%s.",
            now->recalled ? "this position was met before, so it is not searched again"
                          : "this position is at the limit of depth, so the solver labels it",
            value == BT_DRAW  ? "a draw"
            : value == BT_WIN ? "good for "
                              : "bad for ",
            value == BT_DRAW ? "" : mover);
    else if (leaf && now->provisional)
        say(out, "this position is on the stack already, and endless play counts as a draw.");
    else if (leaf && value == BT_DRAW)
        say(out, "the game is over and nobody has won, so this position is a draw.");
    else if (leaf)
        say(out, "the game is over and %s has won, so this position is %s for %s.",
            value == BT_WIN ? mover : other, bt_value_label(value), mover);
    else if (value == BT_DRAW)
        say(out, "no move wins for %s but one avoids losing, so this position %s.", mover,
            now->provisional ? "counts as a draw on this line of play" : "is a draw");
    else
        say(out, "%s leads to a position that is %s for %s, so this one is %s for %s.",
            value == BT_WIN ? "one move" : "every move", value == BT_WIN ? "bad" : "good", other,
            bt_value_label(value), mover);
}

static void tell_recursion(bt_phrase *out, bt_replay *stack, const bt_step *before,
                           const bt_step *now)
{
    const bt_game *game = stack->shown->game;
    if (now->kind == BT_STEP_START)
        say(out,
            "a position is good if the player to move can force a win; is this one good for %s?",
            bt_view_player_name(game, now->mover));
    else if (now->kind == BT_STEP_VALUE)
        tell_value(out, game, before, now);
    else if (now->kind != BT_STEP_END)
        tell_move(out, stack, before, now);
    else if (now->outcome.value == BT_DRAW)
        say(out, "the stack is empty, so the first position is settled: perfect play is a draw.");
    else
        say(out, "the stack is empty, so the first position is settled: %s wins with perfect play.",
            bt_view_player_name(game, now->outcome.value == BT_WIN ? now->mover : 3 - now->mover));
    if (game->score && now->margin && !now->provisional)
        say(out, " The margin is %d.", now->margin);
}

bt_phrase bt_narrate_step(bt_replay *stack, const bt_step *before, const bt_step *now)
{
    bt_phrase made;
    made.text[0] = '\0';
    (stack->shown->game ? tell_recursion : tell_search)(&made, stack, before, now);
    if (made.text[0] >= 'a' && made.text[0] <= 'z')
        made.text[0] = (char)(made.text[0] - 'a' + 'A');
    return made;
}

const char *bt_narrate_role(const bt_view *shown, const bt_step *before, const bt_step *now)
{
    if (now->recalled)
        return "recall";
    if (now->kind == BT_STEP_VALUE && now->at_limit)
        return "limit";
    if (now->kind == BT_STEP_VALUE && before->kind != BT_STEP_POP)
        return now->provisional ? "repeat" : "over";
    if (now->kind == BT_STEP_VALUE)
        return bt_value_label(now->outcome.value);
    if (now->stopped)
        return "stopped";
    if (now->kind == BT_STEP_PUSH && now->depth == 1)
        return "first";
    return is_cutoff(shown, before, now) ? "cutoff" : bt_step_name(now->kind);
}
