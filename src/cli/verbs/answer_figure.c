/* A subject that has no picture of a solution gets its text, as --show would write it. */
#include "cli/verbs/answer_figure.h"

#include "base/fail.h"
#include "cli/verbs/view.h"
#include "search/cost.h"
#include "view/export/figure.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LIST = 120 };

/* The caller frees `lines`, even on failure. */
static bt_status spell(command_context *self, const bt_solution *best, char **lines,
                       bt_error *error)
{
    size_t length;
    output text = {.file = open_memstream(lines, &length), .format = OUTPUT_TEXT};
    bt_status status = BT_OK;
    if (!text.file)
        return bt_fail_memory(error);
    if (self->subject->spell)
        status = self->subject->draw(self->instance, &text, best->choices, best->length, error);
    else
        self->subject->write(self->instance, &text, best->choices, best->length);
    return fclose(text.file) != 0 || text.failure ? bt_fail_memory(error) : status;
}

/* A user's drawing may not show the choices that led to it, so the caption has a short list. */
static bt_status write_solution(command_context *self, const bt_solution *best, const char *text,
                                bt_error *error)
{
    bt_problem drawn = view_drawable(&self->opened);
    bool as_text = self->subject->spell || !drawn.text.draw;
    bool lists = !as_text && self->subject->is_own && *text && strlen(text) <= LONGEST_LIST;
    bt_phrase caption;
    snprintf(caption.text, sizeof caption.text, "%.200s%s%s%s%s", view_title(self->options).text,
             lists ? ": " : "", lists ? text : "", drawn.cost ? "; cost " : "",
             drawn.cost ? bt_cost_format(best->cost).text : "");
    return as_text ? bt_figure_write_lines(self->out.file, text, caption.text, error)
                   : bt_view_solution(&drawn, best->choices, best->length, caption.text,
                                      self->out.file, error);
}

bt_status figure_of_solution(command_context *self, const bt_solution *best, bt_error *error)
{
    if (!best->found)
        return bt_figure_write_lines(self->out.file, "no solution", view_title(self->options).text,
                                     error);
    char *text = NULL;
    bt_status status = spell(self, best, &text, error);
    if (status == BT_OK)
        status = write_solution(self, best, text ? text : "", error);
    free(text);
    return status;
}

bt_status figure_of_position(command_context *self, const solved_position *solved, bt_error *error)
{
    return bt_view_position(solved->game, solved->position, answer_in_words(solved).text,
                            self->out.file, error);
}
