/* Every sentence is built from the subject's own nouns, names and reasons. */
#include "view/model/narrate.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

const char *value_name(bt_value value)
{
    return value == BT_WIN ? "win" : value == BT_LOSS ? "loss" : "draw";
}

const char *value_label(bt_value value)
{
    return value == BT_WIN ? "good" : value == BT_LOSS ? "bad" : "draw";
}

__attribute__((format(printf, 2, 3))) static void say(phrase *self, const char *format, ...)
{
    size_t used = strlen(self->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text + used, sizeof self->text - used, format, arguments);
    va_end(arguments);
}

static const char *level_noun(const replay *stack)
{
    const char *noun = stack->shown->problem->text.level;
    return noun ? noun : "level";
}

static const char *choice_noun(const replay *stack)
{
    const char *noun = stack->shown->problem->text.choice;
    return noun ? noun : "choice";
}

phrase narrate_record(replay *stack, size_t depth)
{
    phrase made;
    made.text[0] = '\0';
    if (stack->shown->game)
        say(&made, "%s plays ", replay_mover(stack, depth - 1));
    else
        say(&made, "%s %zu, %s ", level_noun(stack), depth, choice_noun(stack));
    say(&made, "%s", replay_name(stack, depth, stack->levels[depth].wanted));
    return made;
}

/* --- Problems --- */

static void tell_try(phrase *out, replay *stack, const step *before, const step *now)
{
    const char *level = level_noun(stack), *choice = choice_noun(stack);
    if (now->kind == STEP_PUSH) {
        say(out, "%s %zu is pushed on the stack at ", level, now->depth);
    } else {
        bool failed = step_is_try(before) && !before->verdict.legal;
        say(out, failed ? "%s %.200s failed" : "everything under %s %.200s has been tried", choice,
            replay_name(stack, now->depth, now->former));
        say(out, ", so %s %zu shifts to ", level, now->depth);
    }
    say(out, "%s %.200s, ", choice, replay_name(stack, now->depth, now->choice));
    if (now->verdict.legal)
        say(out, "which fits.");
    else
        say(out, "but %.1000s.", *stack->reason ? stack->reason : "the rules reject it");
}

static void tell_pop(phrase *out, const replay *stack, const step *now)
{
    const char *level = level_noun(stack);
    say(out, "%s %zu has no %s left to try, so it is popped", level, now->depth,
        choice_noun(stack));
    if (now->depth > 1)
        say(out, ": the search backs up, and %s %zu must give up its %s", level, now->depth - 1,
            choice_noun(stack));
    say(out, ".");
}

static void tell_end(phrase *out, const replay *stack, const step *now)
{
    if (now->stopped) {
        say(out, "the search stops at solution %" PRIu64 ", as asked; there may be more.",
            now->solutions);
        return;
    }
    say(out, "the stack is empty, so every possibility has been tried: ");
    if (now->solutions > 1)
        say(out, "there are exactly %" PRIu64 " solutions", now->solutions);
    else
        say(out, now->solutions ? "there is exactly one solution" : "no solution exists");
    if (stack->shown->remark)
        say(out, ", because %s", stack->shown->remark);
    say(out, ".");
}

static void tell_search(phrase *out, replay *stack, const step *before, const step *now)
{
    if (step_is_try(now))
        tell_try(out, stack, before, now);
    else if (now->kind == STEP_POP)
        tell_pop(out, stack, now);
    else if (now->kind == STEP_SOLUTION)
        say(out, "every %s on the stack fits and none is missing, so this is solution %" PRIu64 ".",
            level_noun(stack), now->solutions);
    else if (now->kind == STEP_END)
        tell_end(out, stack, now);
    else
        say(out, "the search starts with an empty stack.");
}

/* --- Games --- */

/* For a shift or a pop: the value of the move that was just judged, to the player who made it. */
static bt_value last_move_value(const step *before, int player)
{
    bt_value value = before->outcome.value;
    return value == BT_DRAW || before->mover == player ? value : value == BT_WIN ? BT_LOSS : BT_WIN;
}

static bool is_cutoff(const view *shown, const step *before, const step *now)
{
    return shown->game && now->kind == STEP_POP && !shown->each_move &&
           last_move_value(before, now->mover) == BT_WIN;
}

static void tell_move(phrase *out, replay *stack, const step *before, const step *now)
{
    static const char *const RESULTS[] = {"loses", "does not win", "wins"};
    const char *player = replay_mover(stack, now->depth - 1);
    int number = 1 + (player != player_name(stack->shown->game, 1));
    if (now->kind == STEP_PUSH) {
        say(out, "the position has no label yet, so %s tries the first move, %.200s.", player,
            replay_name(stack, now->depth, now->choice));
        return;
    }
    bt_value value = last_move_value(before, number);
    say(out, "move %.200s %s", replay_name(stack, now->depth, now->former), RESULTS[value]);
    if (now->kind == STEP_SHIFT)
        say(out, ", %s %s tries the next, %.200s.", value == BT_WIN ? "and" : "so", player,
            replay_name(stack, now->depth, now->choice));
    else if (is_cutoff(stack->shown, before, now))
        say(out, ", so %s need try no other and the level is popped.", player);
    else
        say(out, " and %s has no other to try, so the level is popped.", player);
}

static void tell_value(phrase *out, const bt_game *game, const step *before, const step *now)
{
    const char *mover = player_name(game, now->mover), *other = player_name(game, 3 - now->mover);
    bt_value value = now->outcome.value;
    bool leaf = before->kind != STEP_POP;
    if (leaf && now->provisional)
        say(out, "this position is on the stack already, and endless play counts as a draw.");
    else if (leaf && value == BT_DRAW)
        say(out, "the game is over and nobody has won, so this position is a draw.");
    else if (leaf)
        say(out, "the game is over and %s has won, so this position is %s for %s.",
            value == BT_WIN ? mover : other, value_label(value), mover);
    else if (value == BT_DRAW)
        say(out, "no move wins for %s but one avoids losing, so this position %s.", mover,
            now->provisional ? "counts as a draw on this line of play" : "is a draw");
    else
        say(out, "%s leads to a position that is %s for %s, so this one is %s for %s.",
            value == BT_WIN ? "one move" : "every move", value == BT_WIN ? "bad" : "good", other,
            value_label(value), mover);
}

static void tell_recursion(phrase *out, replay *stack, const step *before, const step *now)
{
    const bt_game *game = stack->shown->game;
    if (now->kind == STEP_START)
        say(out,
            "a position is good if the player to move can force a win; is this one good for %s?",
            player_name(game, now->mover));
    else if (now->kind == STEP_VALUE)
        tell_value(out, game, before, now);
    else if (now->kind != STEP_END)
        tell_move(out, stack, before, now);
    else if (now->outcome.value == BT_DRAW)
        say(out, "the stack is empty, so the first position is settled: perfect play is a draw.");
    else
        say(out, "the stack is empty, so the first position is settled: %s wins with perfect play.",
            player_name(game, now->outcome.value == BT_WIN ? now->mover : 3 - now->mover));
}

phrase narrate_step(replay *stack, const step *before, const step *now)
{
    phrase made;
    made.text[0] = '\0';
    (stack->shown->game ? tell_recursion : tell_search)(&made, stack, before, now);
    if (made.text[0] >= 'a' && made.text[0] <= 'z')
        made.text[0] = (char)(made.text[0] - 'a' + 'A');
    return made;
}

const char *narrate_role(const view *shown, const step *before, const step *now)
{
    if (now->kind == STEP_VALUE && before->kind != STEP_POP)
        return now->provisional ? "repeat" : "over";
    if (now->kind == STEP_VALUE)
        return value_label(now->outcome.value);
    if (now->stopped)
        return "stopped";
    if (now->kind == STEP_PUSH && now->depth == 1)
        return "first";
    return is_cutoff(shown, before, now) ? "cutoff" : step_name(now->kind);
}
