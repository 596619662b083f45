/* The format is described in web/recording.js. Texts and looks are stored once each, and a drawing
 * as its differences from the one a choice earlier. */
#include "view/export/recorder.h"

#include "base/fail.h"
#include "base/machine.h"
#include "view/export/escape.h"
#include "view/model/cell_style.h"
#include "view/model/narrate.h"

#include <math.h>
#include <string.h>

enum { BYTES_MAX = 16 << 20, CELLS_MAX = 50000000 };

static size_t number_of(bt_recorder *self, bt_intern_table *table, const char *text)
{
    uint32_t number = 0;
    size_t known = table->count;
    self->out_of_memory |= bt_intern_table_add(table, 0, text, &number, NULL) != BT_OK;
    if (table->count > known)
        self->bytes += strlen(text);
    return number;
}

static void put(bt_recorder *self, size_t number)
{
    self->bytes += (size_t)fprintf(self->file, ",%zu", number);
}

static void put_text(bt_recorder *self, const char *text)
{
    put(self, number_of(self, &self->texts, text));
}

static void put_style(bt_recorder *self, bt_cell cell)
{
    char key[128];
    bt_cell_style style = bt_cell_style_of(cell);
    snprintf(key, sizeof key, "[\"%s\",\"%s\",\"%s\",%zu,%d]", style.ground, style.ink, style.piece,
             number_of(self, &self->texts, cell.text), !!(cell.marks & BT_MARK_ATTACKED));
    put(self, number_of(self, &self->styles, key));
}

static bool same_cell(bt_cell a, bt_cell b)
{
    return a.piece == b.piece && a.player == b.player && a.tint == b.tint && a.marks == b.marks &&
           strcmp(a.text, b.text) == 0;
}

static void put_drawing(bt_recorder *self)
{
    const bt_drawing *now = self->stack.drawing, *earlier = self->stack.earlier;
    size_t rows = bt_drawing_rows(now), columns = bt_drawing_columns(now), skipped = 0;
    put(self, rows);
    put(self, bt_drawing_is_lines(now) ? 0 : columns);
    for (size_t row = 0; row <= rows; row++)
        for (size_t column = 0; column <= columns; column++, skipped++) {
            bt_cell cell = bt_drawing_cell(now, row, column);
            if (same_cell(cell, bt_drawing_cell(earlier, row, column)))
                continue;
            put(self, skipped);
            put_style(self, cell);
            skipped = 0;
        }
    self->cells += rows * columns;
}

static void put_finding(bt_recorder *self, const bt_step *now)
{
    put_text(self, now->kind == BT_STEP_PRUNE    ? "pruned"
                   : now->kind == BT_STEP_RECALL ? "remembered"
                   : now->improves               ? "best"
                                                 : "solution");
    put_text(self, now->kind == BT_STEP_SOLUTION ? bt_narrate_costs(now->cost, NAN).text : "");
    put_text(self, isnan(now->best) ? "" : bt_narrate_number(now->best).text);
}

static bt_status put_step(bt_recorder *self, const bt_step *before, const bt_step *now,
                          bt_error *error)
{
    bt_replay *stack = &self->stack;
    bool is_node = bt_step_is_try(now) || now->kind == BT_STEP_START;
    BT_TRY(bt_replay_follow(stack, now, error));
    BT_TRY((is_node ? bt_replay_draw : bt_replay_settle)(stack, error));
    fputs(self->bytes ? "," : "", self->file);
    fprintf(self->file, "[%zu",
            number_of(self, &self->texts, bt_narrate_role(self->shown, before, now)));
    put_text(self, bt_narrate_step(stack, before, now).text);
    if (now->kind == BT_STEP_VALUE)
        put_text(self, bt_step_is_settled(now) ? bt_value_label(now->outcome.value) : "unsettled");
    else if (now->kind == BT_STEP_SOLUTION || now->kind == BT_STEP_PRUNE ||
             now->kind == BT_STEP_RECALL)
        put_finding(self, now);
    if (is_node) {
        put_text(self, now->depth ? bt_replay_name(stack, now->depth, now->choice) : "");
        put_text(self, now->depth ? bt_narrate_record(stack, now->depth).text : "start");
        put(self, self->shown->game ? (size_t)now->mover
                  : stack->rejected ? 1 + now->verdict.conflict
                                    : 0);
        put_text(self, bt_narrate_costs(now->cost, now->bound).text);
        put_text(self, stack->rejected ? stack->reason : "");
        put_drawing(self);
    }
    fputc(']', self->file);
    self->recorded++;
    return self->out_of_memory ? bt_fail_memory(error) : BT_OK;
}

static bt_status put_steps(bt_recorder *self, uint64_t most, double deadline, bt_error *error)
{
    const bt_step *now = &self->steps.now;
    if (!self->recorded)
        BT_TRY(put_step(self, now, now, error));
    for (; most && !bt_recorder_is_complete(self) && !ferror(self->file); most--) {
        bt_step before = *now;
        BT_TRY(bt_stepper_next(&self->steps, error));
        BT_TRY(put_step(self, &before, now, error));
        if (self->bytes > BYTES_MAX || self->cells > CELLS_MAX || bt_machine_seconds() > deadline)
            break;
    }
    return BT_OK;
}

static void put_table(FILE *file, const char *name, const bt_intern_table *table, size_t *written,
                      bool quoted)
{
    fprintf(file, "\n\"%s\":[", name);
    for (size_t number = *written; number < table->count; number++) {
        fputs(number > *written ? "," : "", file);
        if (quoted)
            bt_escape_json(file, bt_intern_table_text(table, number));
        else
            fputs(bt_intern_table_text(table, number), file);
    }
    fputs("],", file);
    *written = table->count;
}

/* The lines for the memo, for bounds and for the limit of depth are left out where they could never
 * run. */
static bool applies(const bt_view *shown, const bt_pseudocode_line *line)
{
    if (strcmp(line->roles, "prune") == 0)
        return shown->problem->cost && shown->problem->bound;
    if (strcmp(line->roles, "limit") == 0)
        return shown->solves_leaves;
    return shown->remember || strcmp(line->roles, "recall") != 0;
}

static void put_form(const bt_recorder *self, const bt_pseudocode *form)
{
    fputs("{\"title\":", self->file);
    bt_escape_json(self->file, form->title);
    fprintf(self->file, ",\"array\":\"%s\",\"lines\":[", form->array ? form->array : "");
    for (const bt_pseudocode_line *at = form->lines; at->text; at++) {
        if (!applies(self->shown, at))
            continue;
        fputs(at == form->lines ? "[" : ",[", self->file);
        bt_escape_json(self->file, self->shown->each_move && at->with_each_move ? at->with_each_move
                                                                                : at->text);
        fprintf(self->file, ",\"%s\"]", at->roles);
    }
    fputs("]}", self->file);
}

static void put_subject(const bt_recorder *self)
{
    const bt_view *shown = self->shown;
    const bt_pseudocode *forms = shown->commentary.forms ? shown->commentary.forms
                                 : shown->game           ? bt_game_forms
                                                         : bt_problem_forms;
    fputs("\n\"title\":", self->file);
    bt_escape_json(self->file, shown->title);
    fputs(",\"key\":", self->file);
    bt_escape_json(self->file, shown->commentary.key ? shown->commentary.key : "");
    fputs(",\"notice\":", self->file);
    bt_escape_json(self->file, self->notice ? self->notice : "");
    fprintf(self->file, ",\"rejected\":%s,\"players\":[", shown->rejected ? "true" : "false");
    for (int player = 1; shown->game && player <= 2; player++) {
        fputs(player > 1 ? "," : "", self->file);
        bt_escape_json(self->file, bt_view_player_name(shown->game, player));
    }
    fputs("],\"forms\":[", self->file);
    put_form(self, &forms[0]);
    fputc(',', self->file);
    put_form(self, &forms[1]);
    fputs("],\n", self->file);
}

bt_status bt_recorder_open(bt_recorder *self, const bt_view *shown, bt_error *error)
{
    *self = (bt_recorder){.shown = shown};
    BT_TRY(bt_stepper_open(&self->steps, shown, error));
    BT_TRY(bt_replay_open(&self->stack, shown, error));
    return bt_replay_draw(&self->stack, error);
}

void bt_recorder_close(bt_recorder *self)
{
    bt_intern_table_close(&self->texts);
    bt_intern_table_close(&self->styles);
    bt_replay_close(&self->stack);
    bt_stepper_close(&self->steps);
}

bt_status bt_recorder_write(bt_recorder *self, FILE *file, uint64_t most, double seconds,
                            bt_error *error)
{
    self->file = file;
    self->bytes = self->cells = 0;
    fputc('{', file);
    if (!self->recorded)
        put_subject(self);
    fputs("\"steps\":[", file);
    bt_status status = put_steps(self, most, bt_machine_seconds() + seconds, error);
    fputs("],", file);
    put_table(file, "texts", &self->texts, &self->texts_written, true);
    put_table(file, "looks", &self->styles, &self->styles_written, false);
    fprintf(file, "\"complete\":%s}",
            status == BT_OK && bt_recorder_is_complete(self) ? "true" : "false");
    return status;
}
