/* trace, tree and watch, each written once for every problem and game. */
#include "cli/verbs.h"

#include "base/fail.h"
#include "base/machine.h"
#include "cli/game_text.h"
#include "cli/signals.h"

#include <inttypes.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

typedef bt_status view_method(errand *self, const view *shown, bt_error *error);

static void add_to_title(phrase *title, const char *before, const char *word)
{
    size_t used = strlen(title->text);
    if (word)
        snprintf(title->text + used, sizeof title->text - used, "%s%s", before, word);
}

/* The subject as it was typed, but for the folders of a file. */
static phrase title_of(const request *asked)
{
    phrase title = {""};
    for (int i = 1; i < asked->word_count; i++)
        add_to_title(&title, i > 1 ? " " : "",
                     i == 1 ? basename(asked->words[i]) : asked->words[i]);
    add_to_title(&title, " from ", asked->values[OPTION_START]);
    add_to_title(&title, " from ", asked->values[OPTION_POSITION]);
    return title;
}

static bt_status show(errand *self, view_method *method, bt_error *error)
{
    const request *asked = self->asked;
    const subject *shown = self->subject;
    phrase title = title_of(asked), remark;
    view made = {title.text,
                 .forms = shown->forms,
                 .run = self->run,
                 .depth = asked->given & WITH(DEPTH) ? asked->depth : SIZE_MAX,
                 .limit = asked->limit,
                 .rejected = asked->given & WITH(REJECTED),
                 .each_move = asked->given & WITH(EACH_MOVE),
                 .value_only = asked->given & WITH(VALUE_ONLY)};
    if (shown->kind == PROBLEM) {
        bt_problem problem = shown->problem(self->instance);
        made.problem = &problem;
        if (shown->explain && shown->explain(self->instance, remark.text, sizeof remark.text))
            made.remark = remark.text;
        BT_TRY(method(self, &made, error));
        return view_fault(&made, error);
    }
    bt_word *position;
    bt_status status = position_asked(self->instance, asked, &position, error);
    made.game = self->instance;
    made.position = position;
    if (status == BT_OK)
        status = method(self, &made, error);
    free(position);
    return status == BT_OK ? view_fault(&made, error) : status;
}

static bt_status show_trace(errand *self, const view *shown, bt_error *error)
{
    self->quiet = self->out.terminal;
    return view_trace(shown, self->out.file, error);
}

static bt_status show_tree(errand *self, const view *shown, bt_error *error)
{
    output_format format = self->out.format;
    bool unicode = self->out.terminal && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    self->started = bt_machine_seconds();
    return view_tree(shown,
                     format == OUTPUT_JSON  ? TREE_JSON
                     : format == OUTPUT_DOT ? TREE_DOT
                     : format == OUTPUT_SVG ? TREE_SVG
                     : unicode              ? TREE_TEXT
                                            : TREE_ASCII,
                     self->out.file, error);
}

static void set_clock(void *context, bool running)
{
    errand *self = context;
    errand_start_clock(self, running ? self->asked->time_limit : 0);
}

static bt_status show_search(errand *self, const view *shown, bt_error *error)
{
    if (self->out.format != OUTPUT_HTML) {
        if (self->out.file != stdout)
            return bt_fail(error, BT_BAD_INPUT, "watch writes a page; name it as in page.html");
        signals_on_finish(view_terminal_rescue);
        return view_terminal(shown, set_clock, self, error);
    }
    uint64_t cut_after;
    BT_TRY(view_page(shown, self->out.file, &cut_after, error));
    if (cut_after)
        output_remark("the search is longer than a page holds, so it has the first %" PRIu64
                      " steps, and says so",
                      cut_after);
    return BT_OK;
}

bt_status any_trace(errand *self, bt_error *error)
{
    return show(self, show_trace, error);
}

bt_status any_tree(errand *self, bt_error *error)
{
    return show(self, show_tree, error);
}

bt_status any_watch(errand *self, bt_error *error)
{
    return show(self, show_search, error);
}
