/* Lays out the screen for one step of a search. From the top: a title, the board beside the stack,
 * the sentence, and the keys. In a small window the keys and the title give way first, and the
 * sentence last. */
#include "cli/terminal/screen_step.h"

#include "base/fail.h"
#include "cli/terminal/screen_board.h"
#include "view/model/narrate.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { STACK_COLUMNS = 22, GUTTER = 3, SENTENCE_ROWS = 2 };

static const pen BAR_PEN = {A_REVERSE, -1, -1}, FAILED_PEN = {A_BOLD, 160, -1},
                 FOUND_PEN = {A_BOLD, 34, -1};

/* Each takes some rows off one end of `room`, and returns them. */
static area take_top(area *room, int rows)
{
    assert(rows >= 0);
    area taken = {room->top, room->left, rows < room->rows ? rows : room->rows, room->columns};
    room->top += taken.rows;
    room->rows -= taken.rows;
    return taken;
}

static area take_bottom(area *room, int rows)
{
    assert(rows >= 0);
    rows = rows < room->rows ? rows : room->rows;
    room->rows -= rows;
    return (area){room->top + room->rows, room->left, rows, room->columns};
}

static area after(area room, int columns)
{
    return (area){room.top, room.left + columns, room.rows, room.columns - columns};
}

static void paint_title(screen *surface, area room, const bt_history *steps, const char *state)
{
    char status[128];
    int length = snprintf(status, sizeof status, "  step %" PRIu64 ", %s ", steps->shown, state);
    for (int x = 0; x < room.columns; x++)
        screen_write(surface, after(room, x), BAR_PEN, " ");
    screen_write(surface, after(room, 1), BAR_PEN, steps->stack.shown->title);
    screen_write(surface, after(room, room.columns > length ? room.columns - length : 0), BAR_PEN,
                 status);
}

static void paint_keys(screen *surface, area room, bool game)
{
    static const char *const KEYS[] = {
        " space play  arrows step  +/- speed  n/p %s  r restart  e end  q quit",
        " space play  arrows step  +/- speed  n next  q quit", " space arrows + - n  q quit"};
    char text[128];
    snprintf(text, sizeof text, KEYS[room.columns < 78 ? room.columns < 52 ? 2 : 1 : 0],
             game ? "label" : "solution");
    screen_write(surface, room, FAINT_PEN, text);
}

static void paint_record(screen *surface, area room, bt_history *steps, size_t depth)
{
    assert(depth >= 1 && depth <= steps->stack.height);
    const bt_step *now = bt_history_now(steps);
    bt_replay *stack = &steps->stack;
    bool top = depth == stack->height, failed = top && stack->rejected;
    const char *note = failed ? "  rejected" : "";
    if (stack->rejected && !top && depth == now->verdict.conflict)
        note = "  conflict";
    else if (top && now->kind == BT_STEP_SOLUTION)
        note = now->improves ? "  new best" : "  solution";
    else if (top && (now->kind == BT_STEP_PRUNE || now->kind == BT_STEP_RECALL))
        note = now->kind == BT_STEP_PRUNE ? "  pruned" : "  remembered";
    int taken = screen_write(surface, room, BOLD_PEN, top ? "> " : "  ");
    taken += screen_write(surface, after(room, taken), top ? BOLD_PEN : PLAIN_PEN,
                          bt_narrate_record(stack, depth).text);
    if (taken + (int)strlen(note) > room.columns && *note)
        note = stack->rejected ? " !" : " *";
    screen_write(surface, after(room, taken), stack->rejected ? FAILED_PEN : FOUND_PEN, note);
}

static void paint_mover(screen *surface, area room, const bt_history *steps)
{
    const bt_step *now = bt_history_now(steps);
    int taken = screen_write(surface, room, PLAIN_PEN, bt_replay_mover(&steps->stack, now->filled));
    taken += screen_write(surface, after(room, taken), PLAIN_PEN, " to move  ");
    bt_value value = now->outcome.value;
    if ((now->kind == BT_STEP_VALUE || now->kind == BT_STEP_END) && bt_step_is_settled(now))
        screen_write(surface, after(room, taken),
                     value == BT_WIN    ? FOUND_PEN
                     : value == BT_LOSS ? FAILED_PEN
                                        : BOLD_PEN,
                     bt_value_label(value));
}

static void paint_stack(screen *surface, area room, bt_history *steps)
{
    const bt_step *now = bt_history_now(steps);
    char text[128];
    bool drops = now->kind == BT_STEP_POP && now->filled && steps->stack.shown->problem;
    snprintf(text, sizeof text, drops ? "filled = %zu, and drops to %zu" : "filled = %zu",
             now->filled, now->filled - 1);
    screen_write(surface, take_top(&room, 1), BOLD_PEN, text);
    int length = snprintf(text, sizeof text, "tries %" PRIu64, now->tries);
    if (steps->stack.shown->problem)
        snprintf(text + length, sizeof text - (size_t)length, ", solutions %" PRIu64,
                 now->solutions);
    screen_write(surface, take_top(&room, room.rows > 2), PLAIN_PEN, text);
    snprintf(text, sizeof text, "best cost %s", bt_narrate_number(now->best).text);
    if (!isnan(now->best))
        screen_write(surface, take_top(&room, room.rows > 2), FOUND_PEN, text);
    if (steps->stack.shown->game)
        paint_mover(surface, take_top(&room, room.rows > 2), steps);
    take_top(&room, room.rows > 8);
    screen_write(surface, take_top(&room, room.rows > 3), FAINT_PEN, "The stack, top first");
    size_t depth = steps->stack.height;
    if (!depth)
        screen_write(surface, room, PLAIN_PEN, "  (empty)");
    for (; depth && (room.rows > 1 || depth == 1 || depth == steps->stack.height); depth--)
        paint_record(surface, take_top(&room, 1), steps, depth);
    snprintf(text, sizeof text, "  and %zu more", depth);
    screen_write(surface, room, FAINT_PEN, depth ? text : "");
}

/* A window too narrow for the two side by side has the stack under the board. */
static void paint_middle(screen *surface, area room, bt_history *steps)
{
    const bt_replay *stack = &steps->stack;
    area board = room;
    board.columns -= STACK_COLUMNS + GUTTER + (room.columns > 70 ? 10 : 0);
    if (board.columns < 12 && bt_drawing_rows(stack->drawing)) {
        int rows = (int)bt_drawing_rows(stack->drawing) + 1;
        board = take_top(&room, rows < room.rows - 2 ? rows : room.rows - 2 * (room.rows > 1));
        screen_board(surface, board, stack->drawing, stack->earlier);
    } else {
        int taken = screen_board(surface, board, stack->drawing, stack->earlier);
        room = after(room, taken ? taken + GUTTER : 0);
    }
    paint_stack(surface, room, steps);
}

bt_status screen_step(screen *surface, bt_history *steps, const char *state, const char *notice,
                      bt_error *error)
{
    BT_TRY(bt_replay_draw(&steps->stack, error));
    const bt_step *now = bt_history_now(steps);
    bt_phrase sentence = bt_narrate_step(&steps->stack, bt_history_before(steps), now);
    area room = {0, 0, LINES, COLS};
    attr_set(A_NORMAL, 0, NULL);
    erase();
    paint_title(surface, take_top(&room, LINES > 5), steps, state);
    paint_keys(surface, take_bottom(&room, LINES > 8), steps->stack.shown->game);
    if (COLS > 40)
        room = (area){room.top, 1, room.rows, COLS - 2};
    screen_write(surface, take_bottom(&room, LINES > 16 || *notice), PLAIN_PEN, notice);
    int rows = screen_wrap(surface, (area){.columns = room.columns}, PLAIN_PEN, sentence.text);
    rows = rows < SENTENCE_ROWS ? SENTENCE_ROWS : rows > 4 && LINES > 8 ? 4 : rows;
    screen_wrap(surface, take_bottom(&room, rows),
                now->kind == BT_STEP_SOLUTION ? FOUND_PEN : BOLD_PEN, sentence.text);
    take_top(&room, LINES > 16);
    take_bottom(&room, LINES > 16);
    paint_middle(surface, room, steps);
    refresh();
    return BT_OK;
}
