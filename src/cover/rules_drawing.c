/* A small instance is drawn as its matrix. A larger matrix says nothing to the eye, so in its place
 * come the items that are closest to failing. */
#include "cover/rules_drawing.h"

#include "base/array.h"
#include "cover/path.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { MATRIX_MAX = 40, LISTED_MAX = 12, TINT_DEAD = 1, TINT_BRANCH = 2, TINT_DONE = 3 };

static bool is_small(const bt_cover *cover)
{
    return cover->option_count <= MATRIX_MAX && cover->item_count <= MATRIX_MAX;
}

const char *bt_cover_key(const bt_cover *cover)
{
    return is_small(cover)
               ? "A row is an option, and a column is an item. Green: chosen. Grey: ruled out. "
                 "Blue: the item to branch on. Red: it needs more than is left. Yellow: new."
               : "These items have the fewest options to spare. Blue: the item to branch on. "
                 "Red: it needs more than is left.";
}

static const char *name_of(const bt_cover_path *self, uint32_t item)
{
    return bt_cover_item_name(self->index.cover, item);
}

static void put_number(bt_drawing *drawing, size_t row, size_t column, size_t number, int tint)
{
    char text[24];
    snprintf(text, sizeof text, "%zu", number);
    bt_drawing_put(drawing, row, column, (bt_cell){.text = text, .tint = tint});
}

static int tint_of(const bt_cover_path *self, uint32_t item, uint32_t branch)
{
    uint32_t need = bt_cover_need(&self->state, item);
    if (!need)
        return TINT_DONE;
    return need > bt_cover_live_count(&self->state, item) ? TINT_DEAD
           : item == branch                               ? TINT_BRANCH
                                                          : 0;
}

static void draw_option(const bt_cover_path *self, uint32_t option, uint32_t branch,
                        bt_drawing *drawing)
{
    const bt_cover *cover = self->index.cover;
    bool chosen = false, live = bt_cover_is_live(&self->state, option);
    for (size_t i = 0; i < self->depth; i++)
        chosen |= self->steps[i].option == option;
    assert(self->index.items <= MATRIX_MAX);
    bt_cell cells[MATRIX_MAX];
    for (size_t item = 0; item < self->index.items; item++)
        cells[item] = (bt_cell){.tint = chosen                   ? TINT_DONE
                                        : live && item == branch ? TINT_BRANCH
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

static void draw_matrix(const bt_cover_path *self, uint32_t branch, bt_drawing *drawing)
{
    size_t needs = self->index.options + 1, left = needs + 1;
    bt_drawing_grid(drawing, left, self->index.items);
    bt_drawing_number_rows(drawing, 1, 1);
    bt_drawing_put(drawing, needs, 0, (bt_cell){.text = "needs"});
    bt_drawing_put(drawing, left, 0, (bt_cell){.text = "left"});
    for (uint32_t item = 0; item < self->index.items; item++) {
        bt_drawing_put(drawing, 0, item + 1, (bt_cell){.text = name_of(self, item)});
        if (!self->index.cover->items[item].primary)
            continue;
        int tint = tint_of(self, item, branch);
        put_number(drawing, needs, item + 1, bt_cover_need(&self->state, item), tint);
        put_number(drawing, left, item + 1, bt_cover_live_count(&self->state, item), tint);
    }
    for (uint32_t option = 0; option < self->index.options; option++)
        draw_option(self, option, branch, drawing);
}

/* The uncovered items with the least scores, in order. Returns how many. */
static size_t find_tightest(const bt_cover_path *self, uint32_t *items)
{
    const int32_t *scores = self->state.scores;
    size_t count = 0;
    for (uint32_t item = 0; item < self->index.items; item++) {
        if (!bt_cover_need(&self->state, item))
            continue;
        size_t at = count;
        for (; at && scores[items[at - 1]] > scores[item]; at--)
            items[at] = items[at - 1];
        items[at] = item;
        count = bt_min(count + 1, LISTED_MAX);
    }
    return count;
}

static void draw_tightest(const bt_cover_path *self, uint32_t branch, bt_drawing *drawing)
{
    uint32_t items[LISTED_MAX + 1];
    size_t count = find_tightest(self, items);
    bt_drawing_grid(drawing, count + 1, 2);
    bt_drawing_put(drawing, 0, 1, (bt_cell){.text = "needs"});
    bt_drawing_put(drawing, 0, 2, (bt_cell){.text = "left"});
    for (size_t i = 0; i < count; i++) {
        int tint = tint_of(self, items[i], branch);
        bt_drawing_put(drawing, i + 1, 0, (bt_cell){.text = name_of(self, items[i])});
        put_number(drawing, i + 1, 1, bt_cover_need(&self->state, items[i]), tint);
        put_number(drawing, i + 1, 2, bt_cover_live_count(&self->state, items[i]), tint);
    }
    bt_drawing_put(drawing, count + 1, 0, (bt_cell){.text = "all items"});
    put_number(drawing, count + 1, 1, (size_t)self->state.needs, count ? 0 : TINT_DONE);
    put_number(drawing, count + 1, 2, self->state.usable - self->state.trail_length,
               count ? 0 : TINT_DONE);
}

bt_status bt_cover_draw(void *state, const bt_choice *rejected, bt_drawing *drawing,
                        bt_error *error)
{
    (void)rejected;
    bt_cover_path *self = state;
    int32_t unused;
    uint32_t branch = bt_cover_pick(&self->state, &unused);
    (is_small(self->index.cover) ? draw_matrix : draw_tightest)(self, branch, drawing);
    return bt_drawing_status(drawing, error);
}

/* Returns the end of what it has written. */
static char *spell_last_option(const bt_cover_path *self, char *text)
{
    const bt_cover *cover = self->index.cover;
    size_t option = self->steps[self->depth - 1].option + 1;
    size_t length = bt_cover_option_length(cover, option), shown = bt_min(length, 8);
    text += sprintf(text, "It has");
    for (size_t i = 0; i < shown; i++) {
        bt_cover_use use = bt_cover_option_use(cover, option, i);
        text += sprintf(text, " %.60s%s%.30s", bt_cover_item_name(cover, use.item),
                        use.colour ? ":" : "", use.colour ? use.colour : "");
    }
    return stpcpy(text, shown < length ? " and more. " : ". ");
}

void bt_cover_outlook(void *state, char *text)
{
    bt_cover_path *self = state;
    int32_t score;
    uint32_t item = bt_cover_pick(&self->state, &score);
    if (self->depth)
        text = spell_last_option(self, text);
    if (!self->state.uncovered) {
        sprintf(text, "No item needs more.");
        return;
    }
    uint32_t left = bt_cover_live_count(&self->state, item);
    sprintf(text,
            score > 0 ? "The search branches on %.200s, which has the fewest options to spare: "
                        "it needs %u, and has %u left."
                      : "This is a dead end: %.200s needs %u more, and has %u left.",
            name_of(self, item), bt_cover_need(&self->state, item), left);
}
