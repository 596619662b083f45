/* The parts of the command that a browser cannot have say so. */
#include "cli/crash.h"
#include "cli/subjects/variant_cache.h"
#include "cli/verbs/merge.h"
#include "cli/verbs/status.h"
#include "cli/verbs/unit_count.h"
#include "cli/verbs/verify.h"
#include "script/rules.h"

#include <stdlib.h>

static bt_status refuse(const char *what, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT, "the playground has no %s; the command has", what);
}

bt_status count_by_units(command_context *command, bt_error *error)
{
    (void)command;
    return refuse("ledgers, shards or units", error);
}

bt_status problem_verify(command_context *self, bt_error *error)
{
    return count_by_units(self, error);
}

bt_status ledger_status(command_context *self, bt_error *error)
{
    return count_by_units(self, error);
}

bt_status ledgers_merge(command_context *self, bt_error *error)
{
    return count_by_units(self, error);
}

bt_status ledger_open(ledger *self, const char *name, bool writing, bt_error *error)
{
    (void)name, (void)writing;
    *self = (ledger){0};
    return refuse("ledgers", error);
}

void ledger_close(ledger *self)
{
    (void)self;
}

bool ledger_file_is_part(const char *name)
{
    (void)name;
    return false;
}

bt_status plugin_open(int argc, char **argv, rules_setting setting, bt_run *run,
                      bt_user_rules **rules, bt_error *error)
{
    (void)argc, (void)argv, (void)setting, (void)run;
    *rules = NULL;
    return refuse("rules in C", error);
}

bt_status c_rules_open(int argc, char **argv, rules_setting setting, bt_run *run,
                       bt_user_rules **rules, bt_error *error)
{
    return plugin_open(argc, argv, setting, run, rules, error);
}

bool variant_cache_get(const bt_device *device, bt_variant *variant)
{
    (void)device, (void)variant;
    return false;
}

bool variant_cache_put(const bt_device *device, bt_variant variant)
{
    return variant_cache_get(device, &variant);
}

/* Only rules in C can crash. */
void crash_watch(const char *file, bt_user_rules *const *rules, bool forbids_exit)
{
    (void)file, (void)rules, (void)forbids_exit;
}

void crash_follow(const bt_choices *path)
{
    (void)path;
}

void crash_refuse(const char *message)
{
    (void)message;
    abort();
}
