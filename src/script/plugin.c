/* Loads a shared object, and asks its entry for the rules. */
#include "script/plugin.h"

#include "base/digest.h"
#include "base/reserved.h"
#include "game/game.h"
#include "script/rules.h"
#include "script/sources.h"
#include "search/problem.h"

#include <backtrack/plugin.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct plugin {
    bt_user_rules user;
    const bt_plugin *entry; /* once its rules are open */
    bool has_source;
    bt_fingerprint source;
} plugin;

/* The object stays loaded, since it may have left threads or handlers behind. */
static void close_plugin(bt_user_rules *user)
{
    plugin *self = (plugin *)user;
    if (self->entry && self->entry->close)
        self->entry->close((void *)(user->is_game ? user->game.rules : user->problem.rules));
    free(self);
}

/* Which files a plug-in reads cannot be seen, so any that an argument names is taken for one. */
static bt_status digest_plugin(bt_user_rules *user, bt_fingerprint *print, bt_error *error)
{
    const plugin *self = (const plugin *)user;
    if (self->has_source)
        bt_digest_print(print, self->source);
    return sources_digest_arguments(user->argv, self->has_source, user->argc, print, error);
}

static bt_status find_entry(void *object, const char *name, const bt_plugin **entry,
                            bt_error *error)
{
    if (!(*entry = dlsym(object, "bt_plugin_entry"))) {
        bt_fail(error, BT_BAD_INPUT,
                "%s is no plug-in: it must define bt_plugin_entry, as <backtrack/plugin.h> "
                "describes",
                name);
        return BT_BAD_INPUT;
    }
    if ((*entry)->version != BT_PLUGIN_VERSION)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s was built for version %d of the plug-in interface, and this is version "
                       "%d; build it again with this backtrack's headers",
                       name, (*entry)->version, BT_PLUGIN_VERSION);
    if (!(*entry)->open_problem == !(*entry)->open_game)
        return bt_fail(error, BT_BAD_INPUT, "%s must have one of open_problem and open_game", name);
    return BT_OK;
}

static bt_status open_rules(plugin *self, const bt_plugin *entry, int argc, char **argv,
                            bt_error *error)
{
    bt_user_rules *user = &self->user;
    BT_TRY(BT_CHECK_RESERVED(bt_plugin, entry, error));
    user->is_game = entry->open_game;
    BT_TRY(user->is_game ? entry->open_game(argc, argv, &user->game, error)
                         : entry->open_problem(argc, argv, &user->problem, error));
    self->entry = entry;
    return user->is_game ? bt_game_validate(&user->game, error)
                         : bt_problem_validate(&user->problem, error);
}

bt_status plugin_adopt(void *object, const bt_fingerprint *source, int argc, char **argv,
                       bt_user_rules **rules, bt_error *error)
{
    const bt_plugin *entry = NULL;
    BT_TRY(find_entry(object, argv[0], &entry, error));
    plugin *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->user =
        (bt_user_rules){.digest = digest_plugin, .argc = argc, .argv = argv, .close = close_plugin};
    self->has_source = source;
    self->source = source ? *source : (bt_fingerprint){0};
    *rules = &self->user;
    bt_error reason = {"it failed, and gave no reason"};
    bt_status status = open_rules(self, entry, argc, argv, &reason);
    return status == BT_OK ? BT_OK : bt_fail(error, status, "%s: %s", argv[0], reason.message);
}

/* A name without a slash would be looked for among the system's libraries. */
bt_status plugin_open(int argc, char **argv, rules_setting setting, bt_run *run,
                      bt_user_rules **rules, bt_error *error)
{
    (void)setting, (void)run;
    char *path;
    if (asprintf(&path, "%s%s", strchr(argv[0], '/') ? "" : "./", argv[0]) < 0)
        return bt_fail_memory(error);
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!object)
        return bt_fail(error, BT_BAD_INPUT, "cannot load %s", dlerror());
    return plugin_adopt(object, NULL, argc, argv, rules, error);
}
