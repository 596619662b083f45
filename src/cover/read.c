/* The text format of Knuth's DLX1, DLX2 and DLX3, without their limits on lengths. */
#include "cover/instance.h"

#include "base/array.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    bt_text text;
    bt_cover *cover;
    bt_cover_use *uses;
    size_t uses_capacity;
    uint64_t items_line;
    bt_cover_warning *warn;
    void *context;
} reader;

/* The bytes of the blank at `at`, or 0. Pasted text may have no-break spaces, joined files a
 * byte-order mark, and old ones a Ctrl-Z. */
static size_t blank_length(const char *at)
{
    if ((unsigned char)*at > ' ' && *at != '\xc2' && *at != '\xef')
        return 0;
    if (*at && strchr(" \t\v\f\x1a", *at))
        return 1;
    return strncmp(at, "\xc2\xa0", 2) == 0 ? 2 : strncmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* Cuts the next word off `*rest`. NULL if there is none. */
static char *next_word(char **rest)
{
    char *word = *rest;
    for (size_t blank; (blank = blank_length(word));)
        word += blank;
    char *end = word;
    while (*end && !blank_length(end))
        end++;
    *rest = end + blank_length(end);
    *end = '\0';
    return *word ? word : NULL;
}

/* Moves past the digits, if there are any. */
static bool read_bound(const char **at, uint64_t *bound)
{
    size_t digits = strspn(*at, "0123456789");
    *bound = digits ? strtoull(*at, NULL, 10) : 0;
    *at += digits;
    return digits;
}

static bool read_bounds(const char *word, uint64_t *least, uint64_t *most)
{
    bool given = read_bound(&word, least);
    *most = *least;
    if (*word == ':') {
        word++;
        given = read_bound(&word, most);
    }
    return given && *word == '|';
}

static bt_status read_item(reader *self, const char *word, bool primary, bt_error *error)
{
    const char *bar = strchr(word, '|'), *name = bar ? bar + 1 : word;
    uint64_t least = 1, most = 1;
    if (bar && (!*name || !read_bounds(word, &least, &most)))
        return bt_fail(error, BT_BAD_INPUT,
                       "'%s' is no item; write name, 2|name, 1:3|name or :3|name, and put spaces "
                       "round a | that starts the secondary items",
                       bt_text_quote(word).text);
    if (strpbrk(name, ":|"))
        return bt_fail(
            error, BT_BAD_INPUT,
            "the name '%s' has a : or a |; this line lists the items, and colours belong "
            "in the options",
            bt_text_quote(name).text);
    if (bar && !primary)
        return bt_fail(error, BT_BAD_INPUT,
                       "the secondary item '%s' cannot have bounds; move it before the |",
                       bt_text_quote(name).text);
    return primary ? bt_cover_add_primary(self->cover, name, least, most, NULL, error)
                   : bt_cover_add_secondary(self->cover, name, NULL, error);
}

static bt_status read_items(reader *self, char *word, char *rest, bt_error *error)
{
    self->items_line = self->text.number;
    for (bool primary = true; word; word = next_word(&rest)) {
        if (strcmp(word, "|") != 0)
            BT_TRY(read_item(self, word, primary, error));
        else if (!primary)
            return bt_fail(
                error, BT_BAD_INPUT,
                "there is a second lone |; one parts the primary items from the secondary, "
                "and a comment needs a line of its own");
        else
            primary = false;
    }
    return BT_OK;
}

static bt_status read_use(const reader *self, char *word, bt_cover_use *use, bt_error *error)
{
    char *colon = strchr(word, ':');
    if (colon)
        *colon = '\0';
    use->colour = colon ? colon + 1 : NULL;
    if (*word == '|')
        return bt_fail(error, BT_BAD_INPUT,
                       "an option cannot have a |; a comment needs a line of its own");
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

static bt_status read_option(reader *self, char *word, char *rest, bt_error *error)
{
    size_t count = 0, option = self->cover->option_count;
    for (; word; word = next_word(&rest)) {
        BT_TRY(BT_RESERVE(self->uses, self->uses_capacity, count + 1, error));
        BT_TRY(read_use(self, word, &self->uses[count++], error));
    }
    BT_TRY(bt_cover_add_option(self->cover, self->uses, count, error));
    if (self->warn && !bt_cover_is_usable(self->cover, option)) {
        bt_error warning;
        bt_text_fail(&self->text, self->text.number, &warning,
                     "warning: option %zu has no primary item, and is dropped", option + 1);
        self->warn(self->context, warning.message);
    }
    return BT_OK;
}

static bt_status read_lines(reader *self, bt_error *error)
{
    bt_error reason;
    for (;;) {
        BT_TRY(bt_text_next(&self->text, error));
        char *rest = self->text.line, *word = next_word(&rest);
        if (!word || *word == '|')
            continue;
        bt_status status = (self->items_line ? read_option : read_items)(self, word, rest, &reason);
        if (status == BT_BAD_INPUT)
            return bt_text_fail(&self->text, self->text.number, error, "%s", reason.message);
        if (status != BT_OK)
            return bt_fail(error, status, "%s", reason.message);
    }
}

bt_status bt_cover_read(FILE *file, const char *name, bt_cover_warning *warn, void *context,
                        bt_cover **cover, bt_error *error)
{
    reader self = {bt_text_open(file, name), .warn = warn, .context = context};
    *cover = NULL;
    BT_TRY(bt_cover_new(&self.cover, error));
    bt_status status = read_lines(&self, error);
    if (status == BT_END && !self.items_line)
        status =
            bt_text_fail(&self.text, bt_max(self.text.number, 1), error,
                         "there are no items; list them on the first line that is not empty or "
                         "a comment, and then give an option a line");
    bt_text_close(&self.text);
    free(self.uses);
    if (status != BT_END) {
        bt_cover_free(self.cover);
        return status;
    }
    *cover = self.cover;
    return BT_OK;
}
