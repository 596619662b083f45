/* Exact cover as a bt_problem, for the views, the probes and the cutting into units. A choice is an
 * option's number. It excludes the earlier options of the same item, so no solution is found
 * twice. */
#include "cover/state.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

/* A larger matrix says nothing to the eye. */
enum { DRAWN_MAX = 40 };

typedef struct plain {
    bt_cover_index index;
    bt_cover_state state;
    struct step {
        size_t trail_length;
        uint32_t option;
        double cost; /* up to and with this option */
    } * steps;
    size_t depth, capacity;
} plain;

static void finish(void *state)
{
    plain *self = state;
    bt_cover_state_close(&self->state);
    bt_cover_index_close(&self->index);
    free(self->steps);
    free(self);
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    plain *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    bt_status status = bt_cover_index_open(&self->index, rules, error);
    if (status == BT_OK)
        status = bt_cover_state_open(&self->state, &self->index, error);
    if (status == BT_OK)
        *state = self;
    else
        finish(self);
    return status;
}

/* An item that needs several more options cannot start with one of its last few. */
static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    plain *self = state;
    int32_t children;
    uint32_t item = bt_cover_pick(&self->state, &children), option;
    size_t place = 0;
    while (children-- > 0 &&
           (option = bt_cover_next_option(&self->state, item, &place)) != BT_NO_OPTION)
        BT_TRY(bt_choices_add(list, (bt_choice)option + 1, error));
    return BT_OK;
}

static double cost_so_far(const plain *self)
{
    return self->depth ? self->steps[self->depth - 1].cost : 0;
}

static bt_status apply(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error)
{
    (void)verdict;
    plain *self = state;
    int32_t unused;
    uint32_t item = bt_cover_pick(&self->state, &unused), option = (uint32_t)(choice - 1), earlier;
    BT_TRY(BT_RESERVE(self->steps, self->capacity, self->depth + 1, error));
    double cost = cost_so_far(self) + bt_cover_cost_of(self->index.cover, option);
    self->steps[self->depth++] = (struct step){self->state.trail_length, option, cost};
    for (size_t place = 0; (earlier = bt_cover_next_option(&self->state, item, &place)) < option;)
        bt_cover_exclude(&self->state, earlier);
    bt_cover_choose(&self->state, option, true);
    return BT_OK;
}

static void undo(void *state, bt_choice choice)
{
    plain *self = state;
    bt_cover_restore(&self->state, self->steps[--self->depth].trail_length);
    bt_cover_unchoose(&self->state, (uint32_t)(choice - 1));
}

static bool solved(void *state)
{
    return !((const plain *)state)->state.uncovered;
}

static bt_status cost(void *state, double *value, bt_error *error)
{
    (void)error;
    *value = cost_so_far(state);
    return BT_OK;
}

static void draw_option(const plain *self, uint32_t option, uint32_t branch, bt_drawing *drawing)
{
    const bt_cover *cover = self->index.cover;
    bool chosen = false, live = bt_cover_is_live(&self->state, option);
    for (size_t i = 0; i < self->depth; i++)
        chosen |= self->steps[i].option == option;
    assert(self->index.items <= DRAWN_MAX);
    bt_cell cells[DRAWN_MAX];
    for (size_t item = 0; item < self->index.items; item++)
        cells[item] = (bt_cell){.tint = chosen                   ? 3
                                        : live && item == branch ? 2
                                                                 : 0,
                                .marks = chosen || live ? 0 : BT_MARK_OUTSIDE};
    for (size_t i = 0; (chosen || live) && i < bt_cover_option_length(cover, option + 1); i++) {
        bt_cover_use use = bt_cover_option_use(cover, option + 1, i);
        cells[use.item].text = use.colour ? use.colour : chosen ? "@" : "o";
        cells[use.item].piece = use.colour ? BT_NO_PIECE : chosen ? BT_PIECE_DISC : BT_PIECE_RING;
    }
    for (size_t item = 0; item < self->index.items; item++)
        bt_drawing_put(drawing, (size_t)option + 1, item + 1, cells[item]);
}

/* A row for each option and a column for each item. The one to branch on next is tinted. */
static bt_status draw(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error)
{
    (void)rejected;
    plain *self = state;
    int32_t unused;
    uint32_t branch = bt_cover_pick(&self->state, &unused);
    bt_drawing_grid(drawing, self->index.options, self->index.items);
    bt_drawing_number_rows(drawing, 1, 1);
    for (size_t item = 0; item < self->index.items; item++)
        bt_drawing_put(drawing, 0, item + 1,
                       (bt_cell){.text = bt_cover_item_name(self->index.cover, item)});
    for (uint32_t option = 0; option < self->index.options; option++)
        draw_option(self, option, branch, drawing);
    return bt_drawing_status(drawing, error);
}

bt_problem bt_cover_problem(const bt_cover *cover)
{
    bool small = cover->option_count <= DRAWN_MAX && cover->item_count <= DRAWN_MAX;
    return (bt_problem){.rules = cover,
                        .start = start,
                        .finish = finish,
                        .choices = choices,
                        .apply = apply,
                        .undo = undo,
                        .solved = solved,
                        .never_rejects = true,
                        .cost = cover->costs ? cost : NULL,
                        .text = {.choice = "option", .draw = small ? draw : NULL}};
}
