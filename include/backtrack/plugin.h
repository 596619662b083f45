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

#ifdef __cplusplus
extern "C" {
#endif

/* It changes whenever a struct that a plug-in fills in does. */
enum { BT_PLUGIN_VERSION = 1 };

typedef struct bt_plugin {
    int version; /* BT_PLUGIN_VERSION */
    /* One of these two fills in a struct of zeros. As for main, the first argument is the plug-in's
     * own name. The arguments outlive the rules. */
    bt_status (*open_problem)(int argc, char **argv, bt_problem *problem, bt_error *error);
    bt_status (*open_game)(int argc, char **argv, bt_game *game, bt_error *error);
    /* Optional: frees the rules. */
    void (*close)(void *rules);
} bt_plugin;

#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
extern const bt_plugin bt_plugin_entry;

#ifdef __cplusplus
}
#endif
#endif
