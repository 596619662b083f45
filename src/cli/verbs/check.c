/* Tests a user's rules, and prints the fault with its examples, and how much was covered. */
#include "cli/verbs/check.h"

#include "base/character.h"
#include "base/fail.h"
#include "cli/crash.h"
#include "view/export/escape.h"

#include <backtrack/check.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A call of the rules that has not returned by this many times the check's seconds, or this many
 * seconds, is taken for one that never will. */
enum { PATIENCE = 10 };

static void write_text(output *out, const char *text)
{
    (out->format == OUTPUT_JSON  ? bt_escape_json
     : out->format == OUTPUT_CSV ? bt_escape_csv
                                 : bt_escape_plain)(out->file, text);
}

/* The last move may be the one on which the rules fail, so it is not made. */
static void write_moves(output *out, const bt_game *game, const bt_check_example *example)
{
    bt_word *position = calloc(2 * game->words, sizeof *position), *next = position + game->words;
    if (!position) {
        output_fail_memory(out);
        return;
    }
    game->start(game->rules, position);
    for (size_t i = 0; i < example->length; i++) {
        char name[BT_TEXT_SIZE];
        if (i) {
            bt_game_apply(game, position, (bt_move)example->choices[i - 1], next);
            memcpy(position, next, game->words * sizeof *next);
        }
        bt_game_name_move(game, position, (bt_move)example->choices[i], name);
        fputs(i ? output_separator(out) : "", out->file);
        write_text(out, name);
    }
    free(position);
}

static void write_example(command_context *self, const bt_check_example *example)
{
    if (self->subject->kind == GAME)
        write_moves(&self->out, self->instance, example);
    else
        self->subject->write(self->instance, &self->out, example->choices, example->length);
}

static void write_json(command_context *self, const bt_check_report *report)
{
    output *out = &self->out;
    output_print(out, "{\"fault\": ");
    if (report->fault) {
        output_print(out, "\"%s\", \"message\": ", report->fault);
        write_text(out, report->message);
    }
    output_print(out, "%s, \"examples\": [", report->fault ? "" : "null");
    for (size_t i = 0; i < BT_CHECK_EXAMPLES && report->examples[i].role; i++) {
        output_print(out, "%s{\"role\": \"%s\", \"choices\": [", i ? ", " : "",
                     report->examples[i].role);
        write_example(self, &report->examples[i]);
        output_print(out, "]}");
    }
    output_print(out,
                 "], \"states\": \"%" PRIu64 "\", \"exhaustive\": %s, \"whole_depth\": %zu, "
                 "\"deepest\": %zu, \"may_repeat\": %s}\n",
                 report->states, report->complete ? "true" : "false", report->whole_depth,
                 report->deepest, report->may_repeat ? "true" : "false");
}

static void write_csv(command_context *self, const bt_check_report *report)
{
    output_print(&self->out, "%s,", report->fault ? report->fault : "");
    write_text(&self->out, report->message);
    output_print(&self->out, ",%" PRIu64 "\n", report->states);
    for (size_t i = 0; i < BT_CHECK_EXAMPLES && report->examples[i].role; i++) {
        output_print(&self->out, "%s,", report->examples[i].role);
        write_example(self, &report->examples[i]);
        output_print(&self->out, "\n");
    }
}

static void write_coverage(output *out, const bt_check_report *report, const char *noun)
{
    if (report->complete && !report->fault)
        output_print(out, "checked all %" PRIu64 " %s, to depth %zu\n", report->states, noun,
                     report->deepest);
    else if (report->fault)
        output_print(out, "checked %" PRIu64 " %s before that\n", report->states, noun);
    else
        output_print(out,
                     "checked %" PRIu64 " %s: all above depth %zu, and a sample to depth %zu\n",
                     report->states, noun, report->whole_depth, report->deepest);
    if (report->may_repeat && !report->fault)
        output_print(out, "a branch went on alike for as long as it was followed; if that is a "
                          "cycle, name the states with a function 'subproblem'\n");
}

static void write_lines(command_context *self, const bt_check_report *report)
{
    output *out = &self->out;
    if (report->fault)
        output_print(out, "a fault (%s): ", report->fault);
    write_text(out, report->fault ? report->message : "no fault found");
    output_print(out, "\n");
    for (size_t i = 0; i < BT_CHECK_EXAMPLES && report->examples[i].role; i++) {
        output_print(out, "  %s: %s", report->examples[i].role,
                     report->examples[i].length ? "" : "the start");
        write_example(self, &report->examples[i]);
        output_print(out, "\n");
    }
    write_coverage(out, report, self->subject->kind == GAME ? "positions" : "states");
}

static bt_status check_rules(command_context *self, bt_error *error)
{
    const bt_user_rules *rules = self->instance;
    bt_choices path = {0};
    bt_check_report report;
    bt_checking checking = {.seconds = self->options->time_limit > 0 ? self->options->time_limit
                                                                     : BT_CHECKING_SECONDS,
                            .seed = self->options->seed,
                            .copies_states = rules->copies_states,
                            .survives_cycles = rules->is_interpreted,
                            .lacks_parse = rules->lacks_parse,
                            .path = &path};
    context_start_clock(self, PATIENCE * (checking.seconds > 1 ? checking.seconds : 1));
    crash_follow(&path);
    bt_status status =
        rules->is_game ? bt_game_check(&rules->game, &checking, self->run, &report, error)
                       : bt_problem_check(&rules->problem, &checking, self->run, &report, error);
    crash_follow(NULL);
    self->refuted = report.fault;
    if (status == BT_OK)
        (self->out.format == OUTPUT_JSON  ? write_json
         : self->out.format == OUTPUT_CSV ? write_csv
                                          : write_lines)(self, &report);
    bt_check_report_close(&report);
    return status;
}

bt_status check(command_context *self, bt_error *error)
{
    return self->subject->check
               ? self->subject->check(self->options, &self->out, &self->refuted, error)
               : check_rules(self, error);
}
