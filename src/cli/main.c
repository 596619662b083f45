/* The command: sets up a run for the verb, and turns the outcome into an exit status. */
#include "base/fail.h"
#include "base/machine.h"
#include "cli/help.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/validate.h"
#include "cli/verbs.h"
#include "cli/verbs/unit_count.h"
#include "cluster/cluster.h"

#include <assert.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { COMPILING_SECONDS = 10 };

static bt_status open_run(command_context *self, bool shared, bt_error *error)
{
    self->run = bt_run_new();
    if (!self->run)
        return bt_fail_memory(error);
    /* The defaults are fixed now, to spare each question of a batch from asking the system. */
    unsigned threads = bt_run_threads(NULL);
    size_t memory = bt_run_memory(NULL);
    if (shared)
        cluster_share_machine(&threads, &memory);
    bt_run_set_threads(self->run, self->options->threads ? self->options->threads : threads);
    bt_run_set_memory(self->run, self->options->memory ? self->options->memory : memory);
    context_start_clock(self, self->options->time_limit);
    bt_run_set_limit(self->run, self->options->limit);
    bt_run_set_cost_limits(self->run, self->options->min_cost, self->options->max_cost);
    bt_run_set_optimal(self->run, self->options->given & WITH(OPTIMAL));
    bt_run_set_seed(self->run, self->options->given & WITH(SEED) ? &self->options->seed : NULL);
    if (cluster_leads())
        bt_run_on_progress(self->run, context_on_progress, self);
    return BT_OK;
}

static void begin_work(const command_context *self)
{
    bool may_hang = self->subject && self->subject->is_own;
    signals_set_activity(may_hang ? ACTIVITY_UNCHECKED : ACTIVITY_CHECKED);
}

static bt_status perform(command_context *self, const verb_variant *use, output_format format,
                         bt_error *error)
{
    assert(use->perform);
    assert(!self->subject || self->subject->kind != EITHER);
    if (format != OUTPUT_TEXT && format != OUTPUT_SVG && self->options->given & WITH(SHOW) &&
        !self->subject->spell)
        return bt_fail(error, BT_BAD_INPUT, "--show draws text, not JSON or CSV; choose one");
    BT_TRY(output_open(&self->out, self->options, format, error));
    self->out.run = self->run;
    signals_cancel(self->instance || use->cleans_up ? self->run : NULL);
    begin_work(self);
    bt_status status = use->perform(self, error);
    signals_set_activity(ACTIVITY_CHECKED);
    progress_clear();
    return output_close(&self->out, status, error);
}

static bt_status follow(command_context *self, bt_error *error)
{
    assert(!cluster_leads() && self->instance);
    signals_cancel(self->run);
    begin_work(self);
    if (self->subject->kind == GAME)
        return BT_OK;
    return cluster_follow(&self->opened, self->options->units, self->run, error);
}

/* Whether the followers of a cluster have a part in it. If not, they leave it to the leader. */
static bool is_shared(const command_context *self, const verb *action)
{
    return action->on[PROBLEM].shared && self->subject->kind != GAME &&
           !(self->options->given & WHOLE_TREE_OPTIONS);
}

/* Compiling rules or kernels is no part of the time for which a verb samples. */
static bt_status open_instance(command_context *self, const verb *action, bt_error *error)
{
    const command_options *options = self->options;
    bool compiles = self->subject == &C_RULES || options->given & DEVICE_OPTIONS;
    if (!action->samples || !compiles || options->time_limit <= 0)
        return self->subject->open(options, self->run, &self->instance, error);
    context_start_clock(self, options->time_limit + COMPILING_SECONDS);
    BT_TRY(self->subject->open(options, self->run, &self->instance, error));
    context_start_clock(self, options->time_limit);
    return BT_OK;
}

static bt_status open_subject(command_context *self, const verb *action, bool shared,
                              bt_error *error)
{
    assert(!self->subject == (action->needs == NEEDS_NOTHING));
    const command_options *options = self->options;
    if (shared && cluster_has_followers() && options->word_count > 2 &&
        self->subject->kind == PROBLEM && strcmp(options->words[2], "-") == 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "only rank 0 has standard input; put it in a file that every rank can read");
    if (!self->subject || (action->needs == NEEDS_SUBJECT && self->subject->check))
        return BT_OK;
    BT_TRY(open_instance(self, action, error));
    if (self->subject->kind == EITHER) { /* so far, the options of both kinds were accepted */
        self->subject = self->subject->resolve(self->instance);
        BT_TRY(validate_options(options, action, self->subject, error));
    }
    if (self->subject->kind == PROBLEM)
        self->opened = self->subject->problem(self->instance);
    return BT_OK;
}

static bt_status write_help(command_context *self, int topic_at, bt_error *error)
{
    const verb *topic = NULL;
    if (self->options->word_count > topic_at)
        BT_TRY(validate_find_verb(self->options->words[topic_at], &topic, error));
    BT_TRY(output_open(&self->out, &(command_options){0}, OUTPUT_TEXT, error));
    if (self->options->given & WITH(VERSION))
        output_print(&self->out, "backtrack %s\n", bt_version());
    else
        help_write(&self->out, topic);
    return output_close(&self->out, BT_OK, error);
}

static bt_status dispatch(command_context *self, bt_error *error)
{
    const command_options *options = self->options;
    bool help_verb = options->word_count && strcmp(options->words[0], "help") == 0;
    if (help_verb || options->given & (WITH(HELP) | WITH(VERSION)))
        return cluster_leads() ? write_help(self, help_verb, error) : BT_OK;
    if (!options->word_count)
        return bt_fail(error, BT_BAD_INPUT,
                       "a verb is needed, as in 'backtrack count queens 8'; 'backtrack --help' "
                       "lists them");
    const verb *action;
    BT_TRY(validate_find_verb(options->words[0], &action, error));
    BT_TRY(validate_find_subject(options, action, &self->subject, error));
    BT_TRY(validate_options(options, action, self->subject, error));
    output_format format;
    BT_TRY(format_choose(options, action->formats, &format, error));
    bool shared = is_shared(self, action);
    if (!shared && !cluster_leads())
        return BT_OK;
    if (!shared && cluster_has_followers())
        output_remark("rank 0 does this alone; the ranks share only the whole count of a problem");
    BT_TRY(open_run(self, shared, error));
    BT_TRY(open_subject(self, action, shared, error));
    if (!cluster_leads())
        return follow(self, error);
    return perform(self, &action->on[self->subject ? self->subject->kind : PROBLEM], format, error);
}

static exit_status conclude(bt_status status, bool refuted, const bt_error *error)
{
    switch (status) {
    case BT_OK:
        return refuted ? EXIT_REFUTED : EXIT_ANSWERED;
    case BT_OUT_OF_TIME:
        output_remark("unfinished: %s; raise --time-limit, or ask for less", error->message);
        return EXIT_OVER_BUDGET;
    case BT_OUT_OF_MEMORY:
        output_remark("unfinished: %s; set --memory to suit", error->message);
        return EXIT_OVER_BUDGET;
    case BT_CANCELLED:
        output_remark("unfinished: interrupted");
        return EXIT_OVER_BUDGET;
    default:
        output_remark("%s", error->message);
        return EXIT_BAD_INPUT;
    }
}

/* Only the terminal's encoding is taken from the user's locale. The two that are used agree on
 * every single byte, so a script's letters and cases are the same everywhere. */
static void set_locale(void)
{
    setlocale(LC_CTYPE, "");
    bool unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    setlocale(LC_CTYPE, "C");
    if (unicode)
        setlocale(LC_CTYPE, "C.UTF-8");
}

/* glibc reserves 64 MiB of addresses for each thread's arena, or twice that for a moment. Under
 * `ulimit -v` those would leave none for the work. */
static void limit_arenas(void)
{
#ifdef M_ARENA_MAX
    size_t arenas = 1 + (bt_machine_address_space() >> 29);
    if (arenas < BT_THREADS_MAX)
        mallopt(M_ARENA_MAX, (int)arenas);
#endif
}

int main(int argc, char **argv)
{
    set_locale();
    limit_arenas();
    command_options options;
    command_context self = {.options = &options};
    bt_error error;
    bt_status status = cluster_start(&argc, &argv, &error);
    signals_prepare();
    if (status == BT_OK)
        status = options_parse(argc, argv, &options, &error);
    if (status == BT_OK)
        status = dispatch(&self, &error);
    signals_set_activity(ACTIVITY_CHECKED);
    exit_status outcome = conclude(status, self.refuted, &error);
    signals_give_up_after(0);
    cluster_leave(status, &error);
    signals_cancel(NULL);
    signals_finish();
    if (self.instance)
        self.subject->close(self.instance);
    bt_run_free(self.run);
    cluster_finish();
    return cluster_leads() ? (int)outcome : EXIT_ANSWERED;
}
