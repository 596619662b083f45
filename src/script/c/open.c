/* Opens a file of rules in C: has it built, calls its `start` once, and from then on keeps it from
 * changing anything that threads share. A file that is a plug-in is compiled alone. */
#include "script/rules.h"

#include "base/array.h"
#include "base/digest.h"
#include "game/game.h"
#include "script/c/build.h"
#include "script/c/functions.h"
#include "script/c/module/interface.h"
#include "script/c/protection.h"
#include "script/plugin.h"
#include "script/sources.h"
#include "search/problem.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>

typedef struct c_rules {
    bt_user_rules user;
    bt_module module;
    rules_setting setting;
    bt_fingerprint source;
    size_t most_choices;
    protection shared;
    jmp_buf refused;
    bt_error refusal;
} c_rules;

static c_rules *owner_of(bt_module *module)
{
    return (c_rules *)((char *)module - offsetof(c_rules, module));
}

/* --- What the module calls --- */

static void refuse(bt_module *module, const char *message)
{
    c_rules *self = owner_of(module);
    if (!module->starting)
        self->setting.on_refusal(message);
    bt_fail(&self->refusal, BT_BAD_INPUT, "%s", message);
    longjmp(self->refused, 1); /* NOLINT(cert-err52-cpp): the rules have no way to fail */
}

static bt_status reserve(bt_module *module, bt_choices *list, size_t count, bt_error *error)
{
    if (count > owner_of(module)->most_choices)
        return bt_fail(error, BT_OUT_OF_MEMORY, "the choices do not fit in the memory budget");
    return BT_RESERVE(list->items, list->capacity, count, error);
}

static void *allocate(bt_module *module, size_t bytes)
{
    return protection_allocate(&owner_of(module)->shared, bytes);
}

static void forget(bt_module *module, void *block)
{
    protection_forget(&owner_of(module)->shared, block);
}

/* --- The rules --- */

/* The object stays loaded, as a plug-in does. */
static void close_rules(bt_user_rules *user)
{
    c_rules *self = (c_rules *)user;
    protection_set(&self->shared, false);
    free(self->module.first_state);
    free(self);
}

/* Which files the rules read cannot be seen, so any that an argument names is taken for one. */
static bt_status digest_rules(bt_user_rules *user, bt_fingerprint *print, bt_error *error)
{
    bt_digest_print(print, ((c_rules *)user)->source);
    return sources_digest_arguments(user->argv, 1, user->argc, print, error);
}

static bool is_shared(const bt_user_rules *user, const void *address)
{
    return protection_covers(&((const c_rules *)user)->shared, address);
}

static bool has_started(c_rules *self, bt_module_entry *entry)
{
    if (setjmp(self->refused)) /* NOLINT(cert-err52-cpp) */
        return self->module.starting = false;
    entry(&self->module);
    self->module.starting = false;
    return true;
}

static bool points_into_itself(const bt_module *module)
{
    for (size_t at = 0; at + sizeof(uintptr_t) <= module->state_bytes; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, (const char *)module->first_state + at, sizeof word);
        if (word - (uintptr_t)module->first_state <= module->state_bytes)
            return true;
    }
    return false;
}

static void report_unused_functions(const c_rules *self)
{
    for (const char *at = self->module.unused_functions; *at; at = strchr(at, ' ') + 1) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at, " "), at);
        self->setting.on_unknown_name(self->user.argv[0], "function", name,
                                      self->module.is_game ? C_GAME_FUNCTIONS
                                                           : C_PROBLEM_FUNCTIONS);
    }
}

/* A stack of states takes as much of the memory as it may need beside the search's own stack. */
static void share_memory(c_rules *self, bt_run *run)
{
    const bt_module *module = &self->module;
    size_t all = bt_run_memory(run), wanted = module->state_bytes * bt_run_threads(run);
    size_t taken = module->is_game ? 0 : module->undoes ? bt_min(2 * wanted, all / 2) : all / 2;
    self->module.memory.left = taken;
    self->most_choices = all / 2 / sizeof(bt_choice);
    bt_run_set_memory(run, all - taken);
}

static bt_status start_rules(c_rules *self, void *symbol, bt_run *run, bt_error *error)
{
    const bt_module *module = &self->module;
    bt_module_entry *entry;
    memcpy((void *)&entry, (void *)&symbol, sizeof entry);
    if (!has_started(self, entry))
        return bt_fail(error, BT_BAD_INPUT, "%s", self->refusal.message);
    if (module->argc - 1 > module->arguments_read)
        return bt_fail(error, BT_BAD_INPUT, "start reads %d argument%s, so '%s' is one too many",
                       module->arguments_read, module->arguments_read == 1 ? "" : "s",
                       module->argv[module->arguments_read + 1]);
    if (points_into_itself(module))
        return bt_fail(error, BT_BAD_INPUT,
                       "states are copied, so one must not point into itself; keep an index");
    protection_add_object(&self->shared, symbol);
    protection_set(&self->shared, true);
    report_unused_functions(self);
    share_memory(self, run);
    self->user.is_game = module->is_game;
    self->user.copies_states = !module->undoes;
    self->user.problem = module->problem;
    self->user.game = module->game;
    return module->is_game ? bt_game_validate(&module->game, error)
                           : bt_problem_validate(&module->problem, error);
}

bt_status c_rules_open(int argc, char **argv, rules_setting setting, bt_run *run,
                       bt_user_rules **rules, bt_error *error)
{
    void *object = NULL;
    bt_fingerprint source;
    BT_TRY(build_and_load(argv[0], &object, &source, error));
    void *entry = dlsym(object, "bt_module_open");
    if (!entry)
        return plugin_adopt(object, &source, argc, argv, rules, error);
    c_rules *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->user = (bt_user_rules){.digest = digest_rules,
                                 .argc = argc,
                                 .argv = argv,
                                 .is_shared = is_shared,
                                 .close = close_rules};
    self->module = (bt_module){.argc = argc,
                               .argv = argv,
                               .refuse = refuse,
                               .reserve = reserve,
                               .allocate = allocate,
                               .forget = forget};
    self->setting = setting;
    self->source = source;
    *rules = &self->user;
    bt_error reason;
    bt_status status = start_rules(self, entry, run, &reason);
    return status == BT_OK ? BT_OK : bt_fail(error, status, "%s: %s", argv[0], reason.message);
}
