/* Loads a shared object, and asks its entry for the rules. */
#include "script/rules.h"

#include "base/reserved.h"
#include "game/game.h"
#include "script/sources.h"
#include "search/problem.h"

#include <backtrack/plugin.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct plugin {
    bt_user_rules user;
    const bt_plugin *entry; /* once its rules are open */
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
    sources named = {0};
    bool noted = true;
    for (int i = 0; i < user->argc; i++)
        noted &= access(user->argv[i], F_OK) != 0 || sources_add(&named, user->argv[i]);
    bt_status status =
        noted ? sources_digest(&named, user->argv[0], print, error) : bt_fail_memory(error);
    sources_close(&named);
    return status;
}

/* A name without a slash would be looked for among the system's libraries. */
static bt_status find_entry(const char *name, const bt_plugin **entry, bt_error *error)
{
    char *path;
    if (asprintf(&path, "%s%s", strchr(name, '/') ? "" : "./", name) < 0)
        return bt_fail_memory(error);
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!object) {
        bt_fail(error, BT_BAD_INPUT, "cannot load %s", dlerror());
        return BT_BAD_INPUT;
    }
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

bt_status plugin_open(int argc, char **argv, rules_setting setting, bt_run *run,
                      bt_user_rules **rules, bt_error *error)
{
    (void)setting, (void)run;
    const bt_plugin *entry = NULL;
    BT_TRY(find_entry(argv[0], &entry, error));
    plugin *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->user =
        (bt_user_rules){.digest = digest_plugin, .argc = argc, .argv = argv, .close = close_plugin};
    *rules = &self->user;
    bt_error reason = {"it failed, and gave no reason"};
    bt_status status = open_rules(self, entry, argc, argv, &reason);
    return status == BT_OK ? BT_OK : bt_fail(error, status, "%s: %s", argv[0], reason.message);
}
