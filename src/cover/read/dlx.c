/*
 * Reads items, options and costs by name, as Knuth's DLX1, DLX2, DLX3 and DLX5
 * do, but without their limits on lengths. The first statement lists the
 * items, and each later one is an option.
 */
#include "cover/read/dlx.h"

#include "base/array.h"
#include "search/cost.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Moves past the digits, if there are any. */
static bool read_bound(const char **at, uint64_t *bound)
{
    size_t digits = strspn(*at, "0123456789");
    *bound = digits ? strtoull(*at, NULL, 10) : 0;
    *at += digits;
    return digits;
}

static bool read_bounds(const char *word, char end, uint64_t *least, uint64_t *most)
{
    bool given = read_bound(&word, least);
    *most = *least;
    if (*word == ':') {
        word++;
        bool limited = read_bound(&word, most);
        *most = limited ? *most : UINT64_MAX;
        given |= limited;
    }
    return given && *word == end;
}

/* Cuts the bounds off name[1:3]. Without the colon, they could be part of the name. */
static bool cut_bracket_bounds(char *word, uint64_t *least, uint64_t *most)
{
    char *bracket = strrchr(word, '[');
    if (!bracket || bracket == word || !strchr(bracket, ':') ||
        bracket[strlen(bracket) - 1] != ']' || !read_bounds(bracket + 1, ']', least, most))
        return false;
    *bracket = '\0';
    return true;
}

static bt_status read_item(bt_cover_reading *self, char *word, bt_error *error)
{
    const char *bar = strchr(word, '|'), *name = bar ? bar + 1 : word;
    uint64_t least = 1, most = 1;
    bool primary = !self->in_secondary;
    bool bounded =
        bar || (self->input.syntax & BT_LOOSE && cut_bracket_bounds(word, &least, &most));
    if (bar && (!*name || !read_bounds(word, '|', &least, &most)))
        return bt_fail(
            error, BT_BAD_INPUT,
            "'%s' is no item; write name, 2|name, 1:3|name, :3|name or 2:|name, and put spaces "
            "round a | that starts the secondary items",
            bt_text_quote(word).text);
    if (strpbrk(name, ":|"))
        return bt_fail(
            error, BT_BAD_INPUT,
            "the name '%s' has a : or a |; this line lists the items, and colours belong "
            "in the options",
            bt_text_quote(name).text);
    if (bounded && !primary)
        return bt_fail(error, BT_BAD_INPUT,
                       "the secondary item '%s' cannot have bounds; move it before the |",
                       bt_text_quote(name).text);
    return primary ? bt_cover_add_primary(self->cover, name, least, most, NULL, error)
                   : bt_cover_add_secondary(self->cover, name, NULL, error);
}

static bt_status read_bar(bt_cover_reading *self, bt_error *error)
{
    if (self->in_secondary)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is a second lone |; one parts the primary items from the secondary, "
                       "and a comment needs a line of its own");
    self->in_secondary = true;
    return BT_OK;
}

/* A bar that follows nothing like bounds parts the items, even without spaces. */
static bt_status read_word(bt_cover_reading *self, char *word, bt_error *error)
{
    char *bar = strchr(word, '|'), *end = bar;
    if (strcmp(word, "|") == 0)
        return read_bar(self, error);
    if (!bar || !(self->input.syntax & BT_LOOSE) || (bar > word && strchr("0123456789:-", *word)))
        return read_item(self, word, error);
    while (end > word && end[-1] == ' ')
        end--;
    *end = '\0';
    BT_TRY(*word ? read_item(self, word, error) : BT_OK);
    BT_TRY(read_bar(self, error));
    word = bar + 1 + strspn(bar + 1, " ");
    return *word ? read_item(self, word, error) : BT_OK;
}

static bt_status read_use(const bt_cover_reading *self, char *word, bt_cover_use *use,
                          bt_error *error)
{
    char *colon = strchr(word, ':');
    if (colon)
        *colon = '\0';
    use->colour = colon ? colon + 1 : NULL;
    if (!bt_cover_find_item(self->cover, word, &use->item))
        return bt_fail(error, BT_BAD_INPUT,
                       "there is no item '%s'; correct it, or add it to the items on line %" PRIu64
                       " (a comment starts with |)",
                       bt_text_quote(word).text, self->items_line);
    if (colon && !colon[1])
        return bt_fail(error, BT_BAD_INPUT,
                       "the colour of '%s' is missing; add it, or remove the colon",
                       bt_text_quote(word).text);
    return BT_OK;
}

/* `digits` follows a bar. As in DLX5, the costs of one option add up. */
static bt_status read_cost(bt_cover_reading *self, const char *digits, bt_error *error)
{
    double cost;
    digits += strspn(digits, " ");
    if (!*digits && !(digits = bt_statements_word(&self->input)))
        digits = "";
    BT_TRY(bt_cost_parse(digits, &cost, error));
    if (isnan(cost))
        return bt_fail(error, BT_BAD_INPUT,
                       "a | in an option comes before its cost, as in |7 or |2.5, and '%s' is "
                       "none; a comment needs a line of its own",
                       bt_text_quote(digits).text);
    self->cost += cost;
    self->has_cost = true;
    return BT_OK;
}

/* A cost may be joined to the name before it. A colour may hold a bar itself. */
static bt_status read_option_word(bt_cover_reading *self, char *word, bt_error *error)
{
    char *bar = word + strcspn(word, ":|"), *end = bar;
    bool has_cost = *bar == '|';
    bt_cover_use use = {0};
    while (has_cost && end > word && end[-1] == ' ')
        end--;
    if (has_cost)
        *end = '\0';
    if (*word || !has_cost) {
        BT_TRY(read_use(self, word, &use, error));
        BT_TRY(bt_cover_reading_use(self, use, error));
    }
    return has_cost ? read_cost(self, bar + 1, error) : BT_OK;
}

bt_status bt_cover_read_dlx(bt_cover_reading *self, char *word, bt_error *error)
{
    bool is_option = self->items_line;
    for (; word; word = bt_statements_word(&self->input))
        BT_TRY((is_option ? read_option_word : read_word)(self, word, error));
    if (is_option)
        return bt_cover_reading_end_option(self, error);
    self->items_line = self->input.text->number;
    return BT_OK;
}
