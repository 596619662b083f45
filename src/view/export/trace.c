/* Each step as a line of JSON. */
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
    escape_json(file, text);
}

static void write_try(FILE *file, replay *stack, const step *now)
{
    write_text(file, "choice", replay_name(stack, now->depth, now->choice));
    fprintf(file, ", \"legal\": %s", truth(now->verdict.legal));
    if (!now->verdict.legal && now->verdict.conflict)
        fprintf(file, ", \"conflict\": %zu", now->verdict.conflict);
    if (*stack->reason)
        write_text(file, "reason", stack->reason);
}

static void write_solution(FILE *file, replay *stack)
{
    fputs(", \"choices\": [", file);
    for (size_t depth = 1; depth <= stack->height; depth++) {
        fputs(depth > 1 ? ", " : "", file);
        escape_json(file, replay_name(stack, depth, stack->levels[depth].wanted));
    }
    fputc(']', file);
}

/* What rests on a repetition is not the position's own, and is left out. */
static void write_value(FILE *file, const step *now)
{
    if (step_is_settled(now))
        write_text(file, "value", value_name(now->outcome.value));
    else
        fputs(", \"value\": null, \"repeats\": true", file);
    if (now->outcome.plies >= 0 && !now->provisional)
        fprintf(file, ", \"plies\": %d", now->outcome.plies);
}

static void write_step(FILE *file, replay *stack, const step *now)
{
    bool game = stack->shown->game;
    fprintf(file, "{\"event\": \"%s\", \"depth\": %zu", step_name(now->kind), now->depth);
    if (step_is_try(now))
        write_try(file, stack, now);
    if (now->kind == STEP_SOLUTION)
        write_solution(file, stack);
    if (game && (now->kind == STEP_VALUE || now->kind == STEP_END))
        write_value(file, now);
    if (game && now->kind != STEP_POP)
        write_text(file, "position", replay_position(stack));
    fprintf(file, ", \"filled\": %zu", now->filled);
    if (now->kind == STEP_END && !game)
        fprintf(file, ", \"solutions\": \"%" PRIu64 "\"", now->solutions);
    if (now->kind == STEP_END)
        fprintf(file, ", \"tries\": \"%" PRIu64 "\", \"complete\": %s", now->tries,
                truth(!now->stopped));
    fputs("}\n", file);
}

static bt_status write_steps(stepper *steps, replay *stack, FILE *file, bt_error *error)
{
    while (steps->now.kind != STEP_END && !ferror(file)) {
        BT_TRY(stepper_next(steps, error));
        BT_TRY(replay_follow(stack, &steps->now, error));
        BT_TRY(replay_settle(stack, error));
        write_step(file, stack, &steps->now);
    }
    return BT_OK;
}

bt_status view_trace(const view *shown, FILE *file, bt_error *error)
{
    stepper steps;
    replay stack = {0};
    bt_status status = stepper_open(&steps, shown, error);
    if (status == BT_OK)
        status = replay_open(&stack, shown, error);
    if (status == BT_OK)
        status = write_steps(&steps, &stack, file, error);
    replay_close(&stack);
    stepper_close(&steps);
    return status;
}
