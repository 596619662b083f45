/* Says why an instance has no solution, where unit propagation shows it.
 *
 * An item that has just as many live options as it needs forces them all. Choosing those may leave
 * another item short. The explanation starts from that item, says what ruled out each of its
 * options, and then why each option in that was forced, and so on while there is room. */
#include "cover/state.h"

#include "base/array.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MOST_CLASHES = 4, MOST_CAUSES = 5 };

typedef struct explanation {
    const bt_cover *cover;
    bt_cover_index index;
    bt_cover_state state;
    uint32_t *forced_by; /* by option: one more than the item that forced it, or 0 */
    /* By item: the chosen option that left it with no room, when, and with what colour. */
    struct filler {
        uint32_t number, time, item_colour; /* the number is 0 if there is none */
    } * fillers;
    uint32_t causes[MOST_CAUSES]; /* the forced options that have been named */
    size_t cause_count;
    char *text;
    size_t size, length;
} explanation;

__attribute__((format(printf, 2, 3))) static void say(explanation *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (self->length < self->size)
        self->length += (size_t)vsnprintf(self->text + self->length, self->size - self->length,
                                          format, arguments);
    va_end(arguments);
}

static bt_excerpt name_of(const explanation *self, uint32_t item)
{
    return bt_text_quote(bt_cover_item_name(self->cover, item));
}

/* For an option that is numbered from 1. */
static uint32_t shown(const explanation *self, uint32_t number)
{
    return number - self->cover->from_zero;
}

static void say_need(explanation *self, uint32_t item)
{
    const bt_item *own = &self->cover->items[item];
    if (own->includes)
        say(self, "option %" PRIu32 " is required", shown(self, own->includes));
    else if (own->least == 1)
        say(self, "the item '%s' needs an option", name_of(self, item).text);
    else
        say(self, "the item '%s' needs %" PRIu32 " of its %" PRIu32 " options",
            name_of(self, item).text, own->least, own->options + own->excluded);
}

/* Says how many of the item's options the caller has excluded, if any. */
static bool say_excluded(explanation *self, uint32_t item, const char *before)
{
    const bt_item *own = &self->cover->items[item];
    if (!own->excluded)
        return false;
    if (!own->options)
        say(self, "%severy option that has it is excluded", before);
    else
        say(self, "%s%" PRIu32 " of its options %s excluded", before, own->excluded,
            own->excluded == 1 ? "is" : "are");
    return true;
}

static void say_shortage(explanation *self, uint32_t item)
{
    const bt_item *own = &self->cover->items[item];
    uint32_t given = own->options + own->excluded;
    if (own->includes) {
        say_need(self, item);
        say(self, ", but it is also excluded, or has no primary item");
    } else if (given >= own->least) {
        say_need(self, item);
        say_excluded(self, item, ", but ");
    } else if (given) {
        say(self, "the item '%s' needs more options than the %" PRIu32 " that it is in",
            name_of(self, item).text, given);
    } else {
        say(self, "the item '%s' is in no option", name_of(self, item).text);
    }
}

/* A request that contradicts itself goes before the items that it leaves short. */
static bool explain_short_item(explanation *self)
{
    uint32_t found = BT_NO_ITEM;
    for (uint32_t i = 0; i < self->cover->item_count; i++) {
        const bt_item *item = &self->cover->items[i];
        if (item->options < item->least && (found == BT_NO_ITEM || item->includes))
            found = i;
    }
    if (found != BT_NO_ITEM)
        say_shortage(self, found);
    return found != BT_NO_ITEM;
}

/* --- Propagation --- */

static void force(explanation *self, uint32_t item, uint32_t option)
{
    const bt_cover *cover = self->cover;
    bt_cover_choose(&self->state, option, true);
    self->forced_by[option] = item + 1;
    for (const bt_use *use = cover->uses + cover->starts[option];
         use < cover->uses + cover->starts[option + 1]; use++)
        if (self->state.used[use->item] == cover->items[use->item].most)
            self->fillers[use->item] =
                (struct filler){option + 1, (uint32_t)self->state.trail_length, use->item_colour};
}

/* The item that is left short, or BT_NO_ITEM. Required options go first, since a planner who asks
 * for them wants to hear what they rule out. */
static uint32_t propagate(explanation *self)
{
    for (uint32_t item = 0; item < self->cover->item_count; item++) {
        uint32_t number = self->cover->items[item].includes;
        if (!number || self->forced_by[number - 1])
            continue;
        if (!bt_cover_is_live(&self->state, number - 1))
            return item;
        force(self, item, number - 1);
    }
    for (;;) {
        int32_t children;
        uint32_t item = bt_cover_pick(&self->state, &children);
        if (children != 1)
            return children < 1 ? item : BT_NO_ITEM;
        force(self, item, bt_cover_next_option(&self->state, item, &(size_t){0}));
    }
}

/* --- The words --- */

static void note_cause(explanation *self, uint32_t option)
{
    for (size_t i = 0; i < self->cause_count; i++)
        if (self->causes[i] == option)
            return;
    if (self->cause_count < MOST_CAUSES)
        self->causes[self->cause_count++] = option;
}

/* Of the items on which the option clashes, the one that was filled first ruled it out. */
static uint32_t clashing_item(const explanation *self, uint32_t option)
{
    const bt_cover *cover = self->cover;
    uint32_t found = BT_NO_ITEM;
    for (const bt_use *use = cover->uses + cover->starts[option];
         use < cover->uses + cover->starts[option + 1]; use++) {
        const struct filler *filler = &self->fillers[use->item];
        if (!cover->items[use->item].most)
            return use->item;
        if (filler->number && !(use->item_colour && use->item_colour == filler->item_colour) &&
            (found == BT_NO_ITEM || filler->time < self->fillers[found].time))
            found = use->item;
    }
    assert(found != BT_NO_ITEM);
    return found;
}

static void say_clash(explanation *self, uint32_t option)
{
    uint32_t item = clashing_item(self, option), other = self->fillers[item].number;
    say(self, "option %" PRIu32, shown(self, option + 1));
    if (!other)
        say(self, " has the item '%s', which may not be used", name_of(self, item).text);
    else if (self->cover->items[item].most > 1)
        say(self, " has the item '%s', which is full after option %" PRIu32,
            name_of(self, item).text, shown(self, other));
    else
        say(self, " clashes with option %" PRIu32 " on the item '%s'", shown(self, other),
            name_of(self, item).text);
    if (other)
        note_cause(self, other - 1);
}

/* Says what ruled out the item's options, if any were. */
static void say_clashes(explanation *self, uint32_t item, const char *before)
{
    size_t clashes = 0;
    if (say_excluded(self, item, before))
        before = ", and ";
    for (size_t at = self->index.list_starts[item]; at < self->index.list_starts[item + 1]; at++) {
        uint32_t option = self->index.lists[at];
        if (self->forced_by[option] || bt_cover_is_live(&self->state, option) ||
            ++clashes > MOST_CLASHES)
            continue;
        say(self, "%s", clashes == 1 ? before : ", and ");
        say_clash(self, option);
    }
    if (clashes > MOST_CLASHES)
        say(self, ", and so on for %zu more", clashes - MOST_CLASHES);
}

static void say_cause(explanation *self, uint32_t option)
{
    uint32_t item = self->forced_by[option] - 1;
    if (self->cover->items[item].includes) {
        say(self, "; option %" PRIu32 " is required", shown(self, option + 1));
        return;
    }
    say(self, "; option %" PRIu32 " is forced by the item '%s'", shown(self, option + 1),
        name_of(self, item).text);
    say_clashes(self, item, ", since ");
}

static bool explain_clash(explanation *self)
{
    uint32_t item = propagate(self);
    if (item == BT_NO_ITEM)
        return false;
    say_need(self, item);
    say_clashes(self, item, ", but ");
    for (size_t i = 0; i < self->cause_count; i++)
        say_cause(self, self->causes[i]);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the explanation. */
bool bt_cover_explain(const bt_cover *cover, char *text, size_t size)
{
    explanation self = {.cover = cover, .text = text, .size = size};
    if (explain_short_item(&self))
        return true;
    if (!bt_cover_may_force(cover))
        return false;
    self.forced_by = calloc(cover->option_count + 1, sizeof *self.forced_by);
    self.fillers = calloc(cover->item_count + 1, sizeof *self.fillers);
    bool known =
        self.forced_by && self.fillers && bt_cover_index_open(&self.index, cover, NULL) == BT_OK &&
        bt_cover_state_open(&self.state, &self.index, NULL) == BT_OK && explain_clash(&self);
    bt_cover_state_close(&self.state);
    bt_cover_index_close(&self.index);
    free(self.forced_by);
    free(self.fillers);
    return known;
}
