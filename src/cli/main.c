/* The command: finds the verb and the subject, sets up a run, and turns the outcome into an exit
 * status. */
#include "base/fail.h"
#include "base/text.h"
#include "cli/campaign.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/verbs.h"

#include <locale.h>
#include <string.h>
#include <strings.h>

enum { EXIT_ANSWERED, EXIT_REFUTED, EXIT_BAD_INPUT, EXIT_OVER_BUDGET };

static bt_status fail_unknown(const char *kind, const char *word, bt_error *error)
{
    bt_fail(error, BT_BAD_INPUT, "there is no %s '%s'; 'backtrack --help' lists them", kind,
            bt_text_quote(word).text);
    return BT_BAD_INPUT;
}

static bt_status find_verb(const char *name, const verb **found, bt_error *error)
{
    for (*found = VERBS; (*found)->name; ++*found)
        if (strcmp((*found)->name, name) == 0)
            return BT_OK;
    return fail_unknown("verb", name, error);
}

static bool is_named(const subject *entry, const char *word)
{
    const char *extension = strchr(entry->name, '.'), *dot = strrchr(word, '.');
    return extension ? dot && strcasecmp(dot, extension) == 0 : strcmp(entry->name, word) == 0;
}

static const char *example_of(const verb *action)
{
    return action->on[!action->on[PROBLEM].perform].example;
}

static bt_status find_subject(errand *self, const verb *action, bt_error *error)
{
    const request *asked = self->asked;
    if (action->needs == NEEDS_NOTHING)
        return asked->word_count == 1 || action->files
                   ? BT_OK
                   : bt_fail(error, BT_BAD_INPUT, "%s takes no subject", action->name);
    if (asked->word_count == 1)
        return bt_fail(error, BT_BAD_INPUT, "%s needs a subject, as in 'backtrack %s'",
                       action->name, example_of(action));
    for (const subject *const *entry = SUBJECTS; *entry; entry++)
        if (is_named(*entry, asked->words[1]))
            self->subject = *entry;
    return self->subject ? BT_OK : fail_unknown("subject", asked->words[1], error);
}

/* Before a subject of either kind is open, it may take the options of both. */
static bt_status check_usage(const errand *self, const verb *action, bt_error *error)
{
    const request *asked = self->asked;
    subject_kind kind = self->subject ? self->subject->kind : PROBLEM;
    const char *name = self->subject ? asked->words[1] : "at all";
    if (kind != EITHER && !action->on[kind].perform)
        return bt_fail(error, BT_BAD_INPUT, "%s is a %s, and %s is for %ss, as in 'backtrack %s'",
                       name, kind == GAME ? "game" : "problem", action->name,
                       kind == GAME ? "problem" : "game", example_of(action));
    if (self->subject && action->needs == NEEDS_SUBJECT && !self->subject->check)
        return bt_fail(error, BT_BAD_INPUT, "%s is for queens, as in 'backtrack %s'", action->name,
                       example_of(action));
    unsigned allowed = action->on[kind == GAME].options | action->on[kind != PROBLEM].options;
    allowed &= ~(unsigned)PRIVATE_OPTIONS | (self->subject ? self->subject->options : 0);
    if (action->on[PROBLEM].perform == problem_solve && self->subject != &QUEENS)
        allowed &= ~WITH(SEED); /* no other subject is solved at random */
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if ((asked->given & ~allowed) >> id & 1)
            return bt_fail(error, BT_BAD_INPUT,
                           "--%s does not apply to %s %s; 'backtrack %s --help' lists what does",
                           OPTIONS[id].name, action->name, name, action->name);
    return BT_OK;
}

static bt_status open_run(errand *self, bool shared, bt_error *error)
{
    self->run = bt_run_new();
    if (!self->run)
        return bt_fail_memory(error);
    /* The defaults are fixed now, to spare each question of a batch from asking the system. */
    unsigned threads = bt_run_threads(NULL);
    size_t memory = bt_run_memory(NULL);
    if (shared)
        cluster_share_machine(&threads, &memory);
    bt_run_set_threads(self->run, self->asked->threads ? self->asked->threads : threads);
    bt_run_set_memory(self->run, self->asked->memory ? self->asked->memory : memory);
    errand_start_clock(self, self->asked->time_limit);
    bt_run_set_limit(self->run, self->asked->limit);
    if (cluster_leads())
        bt_run_on_progress(self->run, errand_on_progress, self);
    return BT_OK;
}

static bt_status perform(errand *self, const usage *use, output_format format, bt_error *error)
{
    BT_TRY(output_open(&self->out, self->asked, format, error));
    signals_cancel(self->instance || use->perform == ledgers_merge ? self->run : NULL);
    bt_status status = use->perform(self, error);
    signals_give_up_after(0);
    progress_clear();
    BT_TRY(output_close(&self->out, status == BT_OK, error));
    return status;
}

static bt_status follow(errand *self, bt_error *error)
{
    signals_cancel(self->run);
    bt_status status = self->subject->kind == PROBLEM ? campaign_follow(self, error) : BT_OK;
    signals_give_up_after(0);
    return status;
}

/* Whether the followers of a cluster have a part in it. If not, they leave it to the leader. */
static bool is_shared(const errand *self, const verb *action)
{
    const usage *use = &action->on[PROBLEM];
    return (use->perform == problem_count || use->perform == problem_verify) && self->subject &&
           self->subject->kind != GAME && !self->asked->limit;
}

static bt_status open_subject(errand *self, const verb *action, bool shared, bt_error *error)
{
    const request *asked = self->asked;
    if (shared && cluster_has_followers() && asked->word_count > 2 &&
        self->subject->kind == PROBLEM && strcmp(asked->words[2], "-") == 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "only rank 0 has standard input; put it in a file that every rank can read");
    if (self->subject && action->needs == NEEDS_INSTANCE)
        BT_TRY(self->subject->open(asked, self->run, &self->instance, error));
    if (!self->subject || !self->subject->resolve)
        return BT_OK;
    self->subject = self->subject->resolve(self->instance);
    return check_usage(self, action, error);
}

static bt_status write_help(errand *self, int topic_at, bt_error *error)
{
    const verb *topic = NULL;
    if (self->asked->word_count > topic_at)
        BT_TRY(find_verb(self->asked->words[topic_at], &topic, error));
    BT_TRY(output_open(&self->out, &(request){0}, OUTPUT_TEXT, error));
    if (self->asked->given & WITH(VERSION))
        output_print(&self->out, "backtrack %s\n", bt_version());
    else
        help_write(&self->out, topic);
    return output_close(&self->out, true, error);
}

static bt_status dispatch(errand *self, bt_error *error)
{
    const request *asked = self->asked;
    bool help_verb = asked->word_count && strcmp(asked->words[0], "help") == 0;
    if (help_verb || asked->given & (WITH(HELP) | WITH(VERSION)))
        return cluster_leads() ? write_help(self, help_verb, error) : BT_OK;
    if (!asked->word_count)
        return bt_fail(error, BT_BAD_INPUT,
                       "a verb is needed, as in 'backtrack count queens 8'; 'backtrack --help' "
                       "lists them");
    const verb *action;
    BT_TRY(find_verb(asked->words[0], &action, error));
    BT_TRY(find_subject(self, action, error));
    BT_TRY(check_usage(self, action, error));
    output_format format;
    BT_TRY(format_choose(asked, action->formats, &format, error));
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

static int conclude(bt_status status, bool refuted, const bt_error *error)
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

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    request asked;
    errand self = {.asked = &asked};
    bt_error error;
    bt_status status = cluster_start(&argc, &argv, &error);
    signals_prepare();
    if (status == BT_OK)
        status = request_parse(argc, argv, &asked, &error);
    if (status == BT_OK)
        status = dispatch(&self, &error);
    int exit_status = conclude(status, self.refuted, &error);
    cluster_leave(status, &error);
    signals_cancel(NULL);
    signals_finish();
    if (self.instance)
        self.subject->close(self.instance);
    bt_run_free(self.run);
    cluster_finish();
    return cluster_leads() ? exit_status : EXIT_ANSWERED;
}
