/* A problem or a game as a shared object, for `backtrack VERB ./mine.so [ARG...]`.
 *
 * A plug-in defines `bt_plugin_entry`. It needs no linking, since the command lends it the library:
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags backtrack) mine.c -o mine.so
 *
 * A program may also link the same file, and call the entry's functions itself. */
#ifndef BACKTRACK_PLUGIN_H
#define BACKTRACK_PLUGIN_H

#include <backtrack/game.h>
#include <backtrack/search.h>

BT_BEGIN_API

/* It changes only with the major version, so a plug-in loads in every later minor one. */
enum { BT_PLUGIN_VERSION = 1 };

typedef struct bt_plugin {
    int version; /* BT_PLUGIN_VERSION */
    /* One of these two fills in a struct of zeros. As for main, the first argument is the plug-in's
     * own name. The arguments outlive the rules. */
    bt_status (*open_problem)(int argc, char **argv, bt_problem *problem, bt_error *error);
    bt_status (*open_game)(int argc, char **argv, bt_game *game, bt_error *error);
    /* Optional: frees the rules. */
    void (*close)(void *rules);
    bt_reserved reserved[4];
} bt_plugin;

extern const bt_plugin bt_plugin_entry;

BT_END_API

#endif
