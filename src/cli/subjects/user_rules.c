/* Scripts and plug-ins as subjects. Which kind one is shows only once it is open. */
#include "cli/subject.h"

#include "base/digest.h"
#include "base/fail.h"
#include "cli/suggest.h"
#include "cli/verbs/unit_count.h"
#include "run/units.h"
#include "script/rules.h"
#include "view/export/escape.h"
#include "view/model/cell_style.h"
#include "view/model/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void warn_of_field(const char *file, const char *field, const char *const *unused)
{
    suggestion best = suggest_for(field, strlen(field));
    for (; *unused; unused++)
        suggest_offer(&best, *unused);
    if (best.word)
        output_remark("warning: %s: the field '%s' is ignored; %s", file, field,
                      suggest_cure(&best, "").text);
}

/* Whatever is wrong with the ledger is told later, when it is opened for the count. */
static bool keeps_lua_order(const char *name)
{
    ledger records;
    bool keeps = ledger_open(&records, name, false, NULL) == BT_OK && records.keeps_lua_order;
    ledger_close(&records);
    return keeps;
}

static bt_status open_with(user_rules_open *open, const command_options *options, bt_run *run,
                           void **instance, bt_error *error)
{
    user_rules *rules = NULL;
    const char *target = options->values[OPTION_OUTPUT], *records = options->values[OPTION_LEDGER];
    rules_setting setting = {target && strcmp(target, "-") != 0 ? target : NULL,
                             unit_count_is_wanted(options), cluster_has_followers(),
                             open == script_open && records && keeps_lua_order(records),
                             warn_of_field};
    bt_status status =
        open(options->word_count - 1, options->words + 1, setting, run, &rules, error);
    *instance = rules;
    if (status == BT_OK && options->given & WITH(SHOW) && !rules->is_game &&
        !rules->problem.text.draw)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has no function to draw a state, so leave out --show",
                       options->words[1]);
    return status;
}

static bt_status open_script(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    return open_with(script_open, options, run, instance, error);
}

static bt_status open_plugin(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    return open_with(plugin_open, options, run, instance, error);
}

static void close_rules(void *instance)
{
    ((user_rules *)instance)->close(instance);
}

static bt_problem plain_rules(void *instance)
{
    return ((const user_rules *)instance)->problem;
}

static bt_status count(void *instance, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_problem_count(&((user_rules *)instance)->problem, run, total, error);
}

static bt_status list(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                      bt_error *error)
{
    return bt_problem_list(&((user_rules *)instance)->problem, run, visit, context, error);
}

static bt_status solve(void *instance, bt_run *run, bt_solution *solution, bt_error *error)
{
    return bt_problem_solve(&((user_rules *)instance)->problem, run, solution, error);
}

static bt_status estimate(void *instance, const bt_probing *probing, bt_run *run, bt_estimate *made,
                          bt_error *error)
{
    return bt_problem_estimate(&((user_rules *)instance)->problem, probing, run, made, error);
}

/* Cutting has made the rules read what they need. Their own name is no part of the problem. */
static bt_status cut(void *instance, uint64_t wanted, bt_run *run, bt_units **units,
                     bt_error *error)
{
    user_rules *self = instance;
    BT_TRY(bt_problem_units(&self->problem, wanted, run, units, error));
    for (int i = 1; i < self->argc; i++)
        bt_digest_text(&(*units)->fingerprint, self->argv[i]);
    return bt_units_finish(units, self->digest(self, &(*units)->fingerprint, error));
}

static bt_inputs *inputs(void *instance)
{
    return ((const user_rules *)instance)->inputs;
}

static double tries_per_second(void *instance)
{
    double own = ((const user_rules *)instance)->tries_per_second;
    return own > 0 ? own : 5e6;
}

static void write_choice(const user_rules *self, output *out, bt_choice choice)
{
    const bt_problem *problem = &self->problem;
    char room[BT_TEXT_SIZE];
    const char *name = problem->text.name ? problem->text.name(problem->rules, choice, room) : NULL;
    if (!name)
        fprintf(out->file, "%" PRId64, choice);
    else if (out->format == OUTPUT_TEXT ||
             (self->is_number && self->is_number(problem->rules, choice)))
        escape_plain(out->file, name);
    else
        (out->format == OUTPUT_JSON ? escape_json : escape_csv)(out->file, name);
}

static void write_choices(void *instance, output *out, const bt_choice *choices, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        fputs(i ? output_separator(out) : "", out->file);
        write_choice(instance, out, choices[i]);
    }
}

static bt_status draw(void *instance, output *out, const bt_choice *choices, size_t length,
                      bt_error *error)
{
    view shown = {.problem = &((const user_rules *)instance)->problem};
    replay made;
    bt_status status = replay_open(&made, &shown, error);
    for (size_t i = 0; i < length && status == BT_OK; i++)
        status = replay_set(&made, i + 1, choices[i], error);
    if (status == BT_OK && (status = replay_draw(&made, error)) == BT_OK)
        drawing_write(out->file, made.drawing, (plain_style){escape_plain, "\n", true});
    replay_close(&made);
    return status;
}

static const subject USER_PROBLEM = {PROBLEM,
                                     .close = close_rules,
                                     .problem = plain_rules,
                                     .count = count,
                                     .list = list,
                                     .solve = solve,
                                     .estimate = estimate,
                                     .units = cut,
                                     .inputs = inputs,
                                     .tries_per_second = tries_per_second,
                                     .write = write_choices,
                                     .draw = draw,
                                     .may_hang = true};
static const subject USER_GAME = {GAME, .close = close_rules, .may_hang = true};

static const subject *kind_of(void *instance)
{
    return ((const user_rules *)instance)->is_game ? &USER_GAME : &USER_PROBLEM;
}

const subject SCRIPT = {
    EITHER,      "PATH.lua",  "[ARG...]",         "your own rules, as a Lua script",
    open_script, close_rules, .resolve = kind_of, .may_hang = true};
const subject PLUGIN = {
    EITHER,      "PATH.so",   "[ARG...]",         "your own rules, as a C plug-in",
    open_plugin, close_rules, .resolve = kind_of, .may_hang = true};
