/* A subject that has no picture of a solution gets its text, as --show would write it. */
#include "cli/verbs/answer_figure.h"

#include "base/fail.h"
#include "cli/verbs/view.h"
#include "search/cost.h"
#include "view/export/figure.h"

#include <stdlib.h>

static bt_status write_lines(FILE *file, const char *lines, const char *caption, bt_error *error)
{
    bt_drawing *drawing = bt_drawing_new();
    if (!drawing)
        return bt_fail_memory(error);
    bt_drawing_lines(drawing, lines);
    bt_status status = bt_drawing_status(drawing, error);
    if (status == BT_OK)
        bt_figure_write_drawing(file, drawing, caption);
    bt_drawing_free(drawing);
    return status;
}

static bt_status write_as_text(command_context *self, const bt_solution *best, const char *caption,
                               bt_error *error)
{
    char *lines = NULL;
    size_t length;
    output text = {.file = open_memstream(&lines, &length), .format = OUTPUT_TEXT};
    bt_status status = BT_OK;
    if (!text.file)
        return bt_fail_memory(error);
    if (self->subject->spell)
        status = self->subject->draw(self->instance, &text, best->choices, best->length, error);
    else
        self->subject->write(self->instance, &text, best->choices, best->length);
    if (fclose(text.file) != 0 || text.failure)
        status = bt_fail_memory(error);
    if (status == BT_OK)
        status = write_lines(self->out.file, lines, caption, error);
    free(lines);
    return status;
}

bt_status figure_of_solution(command_context *self, const bt_solution *best, bt_error *error)
{
    bt_problem drawn = view_drawable(&self->opened);
    bt_phrase title = view_title(self->options), caption;
    bool costed = best->found && drawn.cost;
    snprintf(caption.text, sizeof caption.text, "%.200s%s%s", title.text, costed ? ": cost " : "",
             costed ? bt_cost_format(best->cost).text : "");
    if (!best->found)
        return write_lines(self->out.file, "no solution", caption.text, error);
    if (self->subject->spell || !drawn.text.draw)
        return write_as_text(self, best, caption.text, error);
    return bt_view_solution(&drawn, best->choices, best->length, caption.text, self->out.file,
                            error);
}

bt_status figure_of_position(command_context *self, const solved_position *solved, bt_error *error)
{
    return bt_view_position(solved->game, solved->position, answer_in_words(solved).text,
                            self->out.file, error);
}
