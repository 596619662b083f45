/* Scripts, files of C and plug-ins as subjects. Which kind one is shows only once it is open. */
#include "cli/subject.h"

#include "base/fail.h"
#include "cli/crash.h"
#include "cli/signals.h"
#include "cli/suggest.h"
#include "cli/verbs/unit_count.h"
#include "script/rules.h"
#include "view/export/escape.h"
#include "view/view.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void warn_of_name(const char *file, const char *kind, const char *name,
                         const char *const *meant)
{
    suggestion best = suggest_for(name, strlen(name));
    for (; *meant; meant++)
        suggest_offer(&best, *meant);
    if (best.word)
        output_remark("warning: %s: the %s '%s' is ignored; %s", file, kind, name,
                      suggest_advice(&best, "").text);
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
    static bt_user_rules *rules; /* where the report of a crash can find them */
    const char *target = options->values[OPTION_OUTPUT], *records = options->values[OPTION_LEDGER];
    rules_setting setting = {.output = target && strcmp(target, "-") != 0 ? target : NULL,
                             .by_units = unit_count_is_wanted(options),
                             .on_cluster = cluster_has_followers(),
                             .keeps_lua_order =
                                 open == script_open && records && keeps_lua_order(records),
                             .for_check = strcmp(options->words[0], "check") == 0,
                             .on_unknown_name = warn_of_name,
                             .on_refusal = crash_refuse,
                             .on_panic = signals_exit_out_of_memory};
    if (open != script_open)
        crash_watch(options->words[1], &rules, open == c_rules_open);
    bt_status status =
        open(options->word_count - 1, options->words + 1, setting, run, &rules, error);
    *instance = rules;
    if (!rules)
        crash_watch(NULL, NULL, false);
    BT_TRY(status);
    assert(rules);
    if (options->given & WITH(SHOW) && !rules->is_game && !rules->problem.text.draw)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has no function to draw a state, so leave out --show",
                       options->words[1]);
    option_set about_costs = options->given & COST_OPTIONS;
    if (about_costs && !rules->is_game && !rules->problem.cost)
        return bt_fail(error, BT_BAD_INPUT, "%s has no function 'cost', which --%s needs",
                       options->words[1], OPTIONS[__builtin_ctzll(about_costs)].name);
    return BT_OK;
}

static bt_status open_script(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    signals_repeat_on_cpu_time(script_tick, SCRIPT_TICK_MICROSECONDS);
    return open_with(script_open, options, run, instance, error);
}

static bt_status open_c_rules(const command_options *options, bt_run *run, void **instance,
                              bt_error *error)
{
    return open_with(c_rules_open, options, run, instance, error);
}

static bt_status open_plugin(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    return open_with(plugin_open, options, run, instance, error);
}

static void close_rules(void *instance)
{
    crash_watch(NULL, NULL, false);
    ((bt_user_rules *)instance)->close(instance);
}

static bt_subject problem(void *instance)
{
    assert(!((const bt_user_rules *)instance)->is_game);
    return bt_user_rules_subject(instance);
}

static void write_choice(const bt_user_rules *self, output *out, bt_choice choice)
{
    const bt_problem *rules = &self->problem;
    char room[BT_TEXT_SIZE];
    const char *name = rules->text.name ? rules->text.name(rules->rules, choice, room) : NULL;
    if (!name)
        fprintf(out->file, "%" PRId64, choice);
    else if (out->format == OUTPUT_TEXT ||
             (self->is_number && self->is_number(rules->rules, choice)))
        bt_escape_plain(out->file, name);
    else
        (out->format == OUTPUT_JSON ? bt_escape_json : bt_escape_csv)(out->file, name);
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
    return bt_view_solution(&((const bt_user_rules *)instance)->problem, choices, length, NULL,
                            out->file, error);
}

static const command_subject USER_PROBLEM = {.kind = PROBLEM,
                                             .close = close_rules,
                                             .options = COST_OPTIONS,
                                             .problem = problem,
                                             .write = write_choices,
                                             .draw = draw,
                                             .is_own = true};
static const command_subject USER_GAME = {.kind = GAME, .close = close_rules, .is_own = true};

static const command_subject *kind_of(void *instance)
{
    return ((const bt_user_rules *)instance)->is_game ? &USER_GAME : &USER_PROBLEM;
}

const command_subject SCRIPT = {.kind = EITHER,
                                .name = "PATH.lua",
                                .arguments = "[ARG...]",
                                .summary = "your own rules, as a Lua script",
                                .open = open_script,
                                .close = close_rules,
                                .resolve = kind_of,
                                .options = COST_OPTIONS,
                                .is_own = true};
const command_subject C_RULES = {.kind = EITHER,
                                 .name = "PATH.c",
                                 .arguments = "[ARG...]",
                                 .summary = "your own rules in C, compiled on first use",
                                 .open = open_c_rules,
                                 .close = close_rules,
                                 .resolve = kind_of,
                                 .options = COST_OPTIONS,
                                 .is_own = true};
const command_subject PLUGIN = {.kind = EITHER,
                                .name = "PATH.so",
                                .arguments = "[ARG...]",
                                .summary = "your own rules, as a C plug-in",
                                .open = open_plugin,
                                .close = close_rules,
                                .resolve = kind_of,
                                .options = COST_OPTIONS,
                                .is_own = true};
