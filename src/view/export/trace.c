/* Writes the trace of a search as JSON Lines, one object for each step. */
#include "view/export/escape.h"
#include "view/model/narrate.h"

#include "base/fail.h"

#include <inttypes.h>

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void write_text(FILE *file, const char *key, const char *text)
{
    fprintf(file, ", \"%s\": ", key);
    bt_escape_json(file, text);
}

static void write_try(FILE *file, bt_replay *stack, const bt_step *now)
{
    write_text(file, "choice", bt_replay_name(stack, now->depth, now->choice));
    fprintf(file, ", \"legal\": %s", truth(now->verdict.legal));
    if (!now->verdict.legal && now->verdict.conflict)
        fprintf(file, ", \"conflict\": %zu", now->verdict.conflict);
    if (*stack->reason)
        write_text(file, "reason", stack->reason);
}

static void write_solution(FILE *file, bt_replay *stack)
{
    fputs(", \"choices\": [", file);
    for (size_t depth = 1; depth <= stack->height; depth++) {
        fputs(depth > 1 ? ", " : "", file);
        bt_escape_json(file, bt_replay_name(stack, depth, stack->levels[depth].wanted));
    }
    fputc(']', file);
}

/* What rests on a repetition is not the position's own, and is left out. */
static void write_value(FILE *file, const bt_game *game, const bt_step *now)
{
    if (bt_step_is_settled(now))
        write_text(file, "value", bt_value_name(now->outcome.value));
    else
        fputs(", \"value\": null, \"repeats\": true", file);
    if (game->score && !now->provisional)
        fprintf(file, ", \"score\": %d", now->margin);
    if (now->outcome.plies >= 0 && !now->provisional)
        fprintf(file, ", \"plies\": %d", now->outcome.plies);
}

static void write_costs(FILE *file, const bt_step *now)
{
    bt_escape_json_cost(file, ", ", "cost", now->kind == BT_STEP_END ? now->best : now->cost, "");
    bt_escape_json_cost(file, ", ", "bound", now->bound, "");
    if (now->kind == BT_STEP_PRUNE)
        bt_escape_json_cost(file, ", ", "best_cost", now->best, "");
    fputs(now->improves ? ", \"new_best\": true" : "", file);
}

static void write_recall(FILE *file, const bt_step *now)
{
    if (now->recalled_solutions < UINT64_MAX)
        fprintf(file, ", \"solutions\": \"%" PRIu64 "\"", now->recalled_solutions);
    else
        fputs(", \"solutions\": null", file);
}

static void write_step(FILE *file, bt_replay *stack, const bt_step *now)
{
    bool game = stack->shown->game;
    fprintf(file, "{\"event\": \"%s\", \"depth\": %zu", bt_step_name(now->kind), now->depth);
    if (bt_step_is_try(now))
        write_try(file, stack, now);
    if (now->kind == BT_STEP_SOLUTION)
        write_solution(file, stack);
    write_costs(file, now);
    if (now->kind == BT_STEP_RECALL && !stack->shown->problem->bound)
        write_recall(file, now);
    fputs(now->recalled ? ", \"remembered\": true" : "", file);
    if (game && (now->kind == BT_STEP_VALUE || now->kind == BT_STEP_END))
        write_value(file, stack->shown->game, now);
    if (game && now->kind != BT_STEP_POP)
        write_text(file, "position", bt_replay_position(stack));
    fprintf(file, ", \"filled\": %zu", now->filled);
    if (now->kind == BT_STEP_END && !game)
        write_text(file, "solutions", now->total);
    if (now->kind == BT_STEP_END)
        fprintf(file, ", \"tries\": \"%" PRIu64 "\", \"complete\": %s", now->tries,
                truth(!now->stopped));
    fputs("}\n", file);
}

static bt_status write_steps(bt_stepper *steps, bt_replay *stack, FILE *file, bt_error *error)
{
    while (steps->now.kind != BT_STEP_END && !ferror(file)) {
        BT_TRY(bt_stepper_next(steps, error));
        BT_TRY(bt_replay_follow(stack, &steps->now, error));
        BT_TRY(bt_replay_settle(stack, error));
        write_step(file, stack, &steps->now);
    }
    return BT_OK;
}

bt_status bt_view_trace(const bt_view *shown, FILE *file, bt_error *error)
{
    bt_stepper steps;
    bt_replay stack = {0};
    bt_status status = bt_stepper_open(&steps, shown, error);
    if (status == BT_OK)
        status = bt_replay_open(&stack, shown, error);
    if (status == BT_OK)
        status = write_steps(&steps, &stack, file, error);
    bt_replay_close(&stack);
    bt_stepper_close(&steps);
    return status;
}
