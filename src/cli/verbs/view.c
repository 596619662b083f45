/* The verbs `trace`, `tree` and `watch`, each written once for every problem and game. */
#include "cli/verbs/view.h"

#include "base/fail.h"
#include "base/machine.h"
#include "cli/subjects/game_text.h"
#include "cli/terminal/player.h"

#include <inttypes.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

typedef bt_status view_method(command_context *self, const bt_view *shown, bt_error *error);

static void add_to_title(bt_phrase *title, const char *before, const char *word)
{
    size_t used = strlen(title->text);
    if (word)
        snprintf(title->text + used, sizeof title->text - used, "%s%s", before, word);
}

bt_phrase view_title(const command_options *options)
{
    bt_phrase title = {""};
    for (int i = 1; i < options->word_count; i++)
        add_to_title(&title, i > 1 ? " " : "",
                     i == 1 ? basename(options->words[i]) : options->words[i]);
    add_to_title(&title, " from ", options->values[OPTION_START]);
    add_to_title(&title, " from ", options->values[OPTION_POSITION]);
    return title;
}

bt_problem view_drawable(const bt_subject *subject)
{
    bt_problem made = subject->problem;
    if (!made.text.draw)
        made.text.draw = subject->commentary.draw_plain;
    return made;
}

static bt_status show(command_context *self, view_method *method, bt_error *error)
{
    const command_options *options = self->options;
    const bt_subject *problem = &self->opened;
    bt_phrase title = view_title(options), remark;
    bt_view made = {.title = title.text,
                    .commentary = problem->commentary,
                    .run = self->run,
                    .depth = options->given & WITH(DEPTH) ? options->depth : SIZE_MAX,
                    .limit = options->limit,
                    .rejected = options->given & WITH(REJECTED),
                    .each_move = options->given & WITH(EACH_MOVE),
                    .value_only = options->given & WITH(VALUE_ONLY),
                    .remember = options->given & WITH(REMEMBER)};
    if (self->subject->kind == PROBLEM) {
        bt_problem drawn = view_drawable(problem);
        made.problem = &drawn;
        if (made.remember && !made.problem->subproblem && !made.problem->key)
            return bt_fail(error, BT_BAD_INPUT,
                           "--remember needs rules with a function 'subproblem' or 'key', to know "
                           "a state again; %s has neither",
                           options->words[1]);
        if (problem->methods->explain(problem, remark.text, sizeof remark.text))
            made.remark = remark.text;
        BT_TRY(method(self, &made, error));
        return bt_view_fault(&made, error);
    }
    bt_word *position;
    bt_status status = position_asked(self->instance, options, &position, error);
    made.game = self->instance;
    made.position = position;
    made.each_move |= made.game->score != NULL;
    if (status == BT_OK)
        status = method(self, &made, error);
    free(position);
    return status == BT_OK ? bt_view_fault(&made, error) : status;
}

static bt_status show_trace(command_context *self, const bt_view *shown, bt_error *error)
{
    self->quiet = self->out.terminal;
    return bt_view_trace(shown, self->out.file, error);
}

static bt_status show_tree(command_context *self, const bt_view *shown, bt_error *error)
{
    output_format format = self->out.format;
    bool unicode = self->out.terminal && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    self->started = bt_machine_seconds();
    return bt_view_tree(shown,
                        format == OUTPUT_JSON  ? BT_TREE_JSON
                        : format == OUTPUT_DOT ? BT_TREE_DOT
                        : format == OUTPUT_SVG ? BT_TREE_SVG
                        : unicode              ? BT_TREE_TEXT
                                               : BT_TREE_ASCII,
                        self->out.file, error);
}

static void set_clock(void *context, bool running)
{
    command_context *self = context;
    context_start_clock(self, running ? self->options->time_limit : 0);
}

static bt_status show_search(command_context *self, const bt_view *asked, bt_error *error)
{
    bt_view shown = *asked;
    shown.solves_leaves = shown.game && shown.depth != SIZE_MAX;
    if (self->out.format != OUTPUT_HTML) {
        if (self->out.file != stdout)
            return bt_fail(error, BT_BAD_INPUT, "watch writes a page; name it as in page.html");
        return player_run(&shown, set_clock, self, error);
    }
    bt_page_report report;
    BT_TRY(bt_view_page(&shown, self->out.file, &report, error));
    if (report.remembers)
        output_remark("the plain search is longer than a page holds, so the page has that of "
                      "--remember, and says so");
    if (report.cut_after)
        output_remark("the search is longer than a page holds, so it has the first %" PRIu64
                      " steps, and says so; --depth makes it shorter",
                      report.cut_after);
    return BT_OK;
}

bt_status view_trace(command_context *self, bt_error *error)
{
    return show(self, show_trace, error);
}

bt_status view_tree(command_context *self, bt_error *error)
{
    return show(self, show_tree, error);
}

bt_status view_watch(command_context *self, bt_error *error)
{
    return show(self, show_search, error);
}
