/* Knight's tours from any square, as a plug-in:   backtrack count ./knights.so 5 5
 * A choice is a square, numbered row by row from 0. count_tours.c links the same file. */
#include <backtrack/plugin.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE_MAX = 12 };

typedef struct tour {
    int width, height, length;
    int path[SIDE_MAX * SIDE_MAX];
    int visit[SIDE_MAX * SIDE_MAX]; /* by square: the step that reached it, or 0 */
} tour;

/* The rules are an empty tour, and each thread's state is a copy. */
static bt_status start(const void *rules, void **state, bt_error *error)
{
    if (!(*state = malloc(sizeof(tour))))
        return bt_fail(error, BT_OUT_OF_MEMORY, "there is no memory for a tour");
    *(tour *)*state = *(const tour *)rules;
    return BT_OK;
}

static bt_status choices(void *state, bt_choices *squares, bt_error *error)
{
    const tour *self = state;
    int from = self->length ? self->path[self->length - 1] : 0;
    bt_status status = BT_OK;
    for (int to = 0; to < self->width * self->height && status == BT_OK; to++) {
        int across = to % self->width - from % self->width,
            down = to / self->width - from / self->width;
        if (!self->visit[to] && (!self->length || abs(across * down) == 2))
            status = bt_choices_add(squares, to, error);
    }
    return status;
}

static bt_status apply(void *state, bt_choice square, bt_verdict *verdict, bt_error *error)
{
    (void)verdict, (void)error;
    tour *self = state;
    self->path[self->length++] = (int)square;
    self->visit[square] = self->length;
    return BT_OK;
}

static void undo(void *state, bt_choice square)
{
    tour *self = state;
    self->length--;
    self->visit[square] = 0;
}

static bool solved(void *state)
{
    const tour *self = state;
    return self->length == self->width * self->height;
}

static bt_status draw(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error)
{
    (void)rejected;
    const tour *self = state;
    size_t width = (size_t)self->width, height = (size_t)self->height;
    bt_drawing_grid(drawing, height, width);
    for (size_t square = 0; square < width * height; square++) {
        char step[12];
        snprintf(step, sizeof step, "%.0d", self->visit[square]);
        bt_cell cell = {step, .marks = (square / width + square % width) % 2 ? BT_MARK_DARK : 0};
        bt_drawing_put(drawing, square / width + 1, square % width + 1, cell);
    }
    return bt_drawing_status(drawing, error);
}

static bt_status open_tours(int argc, char **argv, bt_problem *problem, bt_error *error)
{
    long width = argc == 3 ? strtol(argv[1], NULL, 10) : 0,
         height = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (width < 1 || width > SIDE_MAX || height < 1 || height > SIDE_MAX)
        return bt_fail(error, BT_BAD_INPUT, "give a width and a height, from 1 to %d", SIDE_MAX);
    void *rules = NULL;
    bt_status status = start(&(tour){.width = (int)width, .height = (int)height}, &rules, error);
    *problem = (bt_problem){rules,
                            start,
                            free,
                            choices,
                            apply,
                            undo,
                            solved,
                            .never_rejects = true,
                            .never_extends = true,
                            .text = {"step", "square", .draw = draw}};
    return status;
}

const bt_plugin bt_plugin_entry = {BT_PLUGIN_VERSION, open_tours, .close = free};
