/* Scripts and plug-ins as subjects. Which kind one is shows only once it is open. */
#include "cli/subject.h"

#include "base/digest.h"
#include "base/fail.h"
#include "cli/campaign.h"
#include "cli/suggest.h"
#include "run/units.h"
#include "script/rules.h"
#include "view/escape.h"
#include "view/look.h"
#include "view/trail.h"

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
    ledger book;
    bool keeps = ledger_open(&book, name, false, NULL) == BT_OK && book.keeps_lua_order;
    ledger_close(&book);
    return keeps;
}

static bt_status open_with(own_rules_open *open, const request *asked, bt_run *run, void **instance,
                           bt_error *error)
{
    own_rules *rules = NULL;
    const char *target = asked->values[OPTION_OUTPUT], *book = asked->values[OPTION_LEDGER];
    rules_setting setting = {target && strcmp(target, "-") != 0 ? target : NULL,
                             campaign_is_wanted(asked), cluster_has_followers(),
                             open == script_open && book && keeps_lua_order(book), warn_of_field};
    bt_status status = open(asked->word_count - 1, asked->words + 1, setting, run, &rules, error);
    *instance = rules;
    if (status == BT_OK && asked->given & WITH(SHOW) && !rules->is_game &&
        !rules->problem.text.draw)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has no function to draw a state, so leave out --show", asked->words[1]);
    return status;
}

static bt_status open_script(const request *asked, bt_run *run, void **instance, bt_error *error)
{
    return open_with(script_open, asked, run, instance, error);
}

static bt_status open_plugin(const request *asked, bt_run *run, void **instance, bt_error *error)
{
    return open_with(plugin_open, asked, run, instance, error);
}

static void close_own(void *instance)
{
    ((own_rules *)instance)->close(instance);
}

static bt_problem plain_rules(void *instance)
{
    return ((const own_rules *)instance)->problem;
}

static bt_status count(void *instance, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_problem_count(&((own_rules *)instance)->problem, run, total, error);
}

static bt_status list(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                      bt_error *error)
{
    return bt_problem_list(&((own_rules *)instance)->problem, run, visit, context, error);
}

static bt_status solve(void *instance, bt_run *run, bt_solution *solution, bt_error *error)
{
    return bt_problem_solve(&((own_rules *)instance)->problem, run, solution, error);
}

static bt_status estimate(void *instance, const bt_probing *probing, bt_run *run, bt_estimate *made,
                          bt_error *error)
{
    return bt_problem_estimate(&((own_rules *)instance)->problem, probing, run, made, error);
}

/* Cutting has made the rules read what they need. Their own name is no part of the problem. */
static bt_status cut(void *instance, uint64_t wanted, bt_run *run, bt_units **units,
                     bt_error *error)
{
    own_rules *self = instance;
    BT_TRY(bt_problem_units(&self->problem, wanted, run, units, error));
    for (int i = 1; i < self->argc; i++)
        bt_digest_text(&(*units)->fingerprint, self->argv[i]);
    return bt_units_finish(units, self->digest(self, &(*units)->fingerprint, error));
}

static bt_inputs *inputs(void *instance)
{
    return ((const own_rules *)instance)->inputs;
}

static double pace(void *instance)
{
    double own = ((const own_rules *)instance)->pace;
    return own > 0 ? own : 5e6;
}

static void write_choice(const own_rules *self, output *out, bt_choice choice)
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
    view shown = {.problem = &((const own_rules *)instance)->problem};
    trail made;
    bt_status status = trail_open(&made, &shown, error);
    for (size_t i = 0; i < length && status == BT_OK; i++)
        status = trail_set(&made, i + 1, choices[i], error);
    if (status == BT_OK && (status = trail_draw(&made, error)) == BT_OK)
        look_write(out->file, made.drawing, (plain_style){escape_plain, "\n", true});
    trail_close(&made);
    return status;
}

static const subject OWN_PROBLEM = {
    PROBLEM,          .close = close_own, .problem = plain_rules, .count = count,
    .list = list,     .solve = solve,     .estimate = estimate,   .units = cut,
    .inputs = inputs, .pace = pace,       .write = write_choices, .draw = draw,
    .unruly = true};
static const subject OWN_GAME = {GAME, .close = close_own, .unruly = true};

static const subject *kind_of(void *instance)
{
    return ((const own_rules *)instance)->is_game ? &OWN_GAME : &OWN_PROBLEM;
}

const subject SCRIPT = {
    EITHER,      "PATH.lua", "[ARG...]",         "your own rules, as a Lua script",
    open_script, close_own,  .resolve = kind_of, .unruly = true};
const subject PLUGIN = {
    EITHER,      "PATH.so", "[ARG...]",         "your own rules, as a C plug-in",
    open_plugin, close_own, .resolve = kind_of, .unruly = true};
