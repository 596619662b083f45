/* Reads an exact cover file, and finds out which form it is in. Names may hold almost any
 * character, so a file that Knuth's grammar accepts is read by that. Only one that it refuses is
 * read again, in each of the other forms in turn. If they all refuse it, the message is that of the
 * form that read furthest. */
#include "base/array.h"
#include "cover/read/dlx.h"
#include "cover/read/matrix.h"

#include <string.h>

enum { FREE = BT_SLASH_COMMENTS | BT_LOOSE, MATRIX = FREE | BT_HASH_WORDS | BT_COMMAS | BT_MATRIX };

static const struct form {
    unsigned syntax;
    bt_status (*read)(bt_cover_reading *self, char *word, bt_error *error);
} FORMS[] = {
    {0, bt_cover_read_dlx},
    {BT_SLASH_COMMENTS, bt_cover_read_dlx},
    {FREE, bt_cover_read_dlx},
    {FREE | BT_HASH_WORDS, bt_cover_read_dlx},
    {FREE | BT_HASH_WORDS | BT_ANGLES, bt_cover_read_dlx},
    {MATRIX, bt_cover_read_matrix},
    {MATRIX | BT_SPACED_NAMES, bt_cover_read_matrix},
    {MATRIX | BT_SIZE_FIRST, bt_cover_read_matrix},
    {FREE | BT_COMMAS | BT_SPACED_NAMES, bt_cover_read_dlx},
    {FREE | BT_COMMAS, bt_cover_read_dlx},
};

static bt_status read_form(bt_cover_reading *self, const struct form *form, bt_error *error)
{
    const bt_text *text = self->input.text;
    bt_error reason;
    bt_status status, outcome = BT_OK;
    BT_TRY(bt_cover_new(&self->cover, error));
    while (outcome == BT_OK && (status = bt_statements_next(&self->input, error)) != BT_END) {
        BT_TRY(status);
        self->has_commas |= !self->items_line && strpbrk(self->input.rest, ",;");
        char *word = bt_statements_word(&self->input);
        outcome = word ? form->read(self, word, &reason) : BT_OK;
    }
    if (outcome == BT_OK && !self->items_line)
        outcome = bt_fail(&reason, BT_BAD_INPUT,
                          "there are no items; list them on the first line that is not empty or a "
                          "comment, and then give an option a line");
    if (outcome == BT_OK)
        outcome = bt_cover_check_sizes(self, &reason);
    if (outcome == BT_BAD_INPUT)
        return bt_text_fail(text, text->number, error, "%s", reason.message);
    return outcome == BT_OK ? BT_OK : bt_fail(error, outcome, "%s", reason.message);
}

/* An item // that no option uses is the start of a comment, which a later form will skip. So is a
 * # with a word, in a file that Knuth's grammar refuses. */
static bool has_comment_as_items(const bt_cover *cover, unsigned syntax)
{
    const char *mark = !syntax ? "//" : syntax == FREE ? "#" : NULL;
    for (size_t item = 0; mark && item < bt_cover_item_count(cover); item++) {
        const char *name = bt_cover_item_name(cover, item);
        if (strncmp(name, mark, strlen(mark)) == 0)
            return !cover->items[item].stamp && (!name[strlen(mark)] || cover->items[item].primary);
    }
    return false;
}

/* Whether the file shows any sign of being in this form. */
static bool is_plausible(const bt_cover_reading *self)
{
    unsigned syntax = self->input.syntax;
    if (syntax & BT_MATRIX)
        return self->has_bits || self->cover->option_count;
    if (syntax & BT_ANGLES)
        return self->input.part != BT_BEFORE_ITEMS;
    return !(syntax & BT_COMMAS) || self->has_commas;
}

static void tell_dropped(const bt_cover_reading *self, bt_cover_warning *warn, void *context)
{
    for (size_t i = 0; warn && i < self->dropped_count; i++) {
        bt_error warning;
        bt_text_fail(self->input.text, self->dropped[i].line, &warning,
                     "warning: option %zu has no primary item, and is dropped",
                     self->dropped[i].number);
        warn(context, warning.message);
    }
}

static bt_status read_any_form(bt_text *text, bt_cover_warning *warn, void *context,
                               bt_cover **cover, bt_error *error)
{
    uint64_t furthest = 0;
    for (const struct form *form = FORMS; form < FORMS + BT_LENGTH(FORMS); form++) {
        bt_cover_reading self = {.input = {.text = text, .syntax = form->syntax}};
        bt_error reason;
        BT_TRY(form > FORMS ? bt_text_rewind(text, error) : BT_OK);
        bt_status status = read_form(&self, form, &reason);
        bool fatal = (status != BT_OK && status != BT_BAD_INPUT) || text->failed;
        bool plausible = fatal || is_plausible(&self);
        if (status == BT_OK && plausible && !has_comment_as_items(self.cover, form->syntax)) {
            tell_dropped(&self, warn, context);
            *cover = self.cover;
            self.cover = NULL;
        }
        uint64_t reach = 1 + 2 * (text->number + self.has_bits) + self.has_bits;
        bt_cover_reading_close(&self);
        if (status != BT_OK && plausible && (fatal || reach > furthest)) {
            furthest = reach;
            bt_fail(error, status, "%s", reason.message);
        }
        if (fatal || *cover)
            return status;
    }
    return BT_BAD_INPUT;
}

bt_status bt_cover_read(FILE *file, const char *name, bt_cover_warning *warn, void *context,
                        bt_cover **cover, bt_error *error)
{
    bt_text text = bt_text_open(file, name);
    *cover = NULL;
    bt_text_allow_rewind(&text);
    bt_status status = read_any_form(&text, warn, context, cover, error);
    bt_text_close(&text);
    return status;
}
