/* A folder of compiled rules, and of what devices have found by tuning, that only this user can
 * read or change. Any number of processes may use it at once. */
#ifndef BT_SCRIPT_C_CACHE_H
#define BT_SCRIPT_C_CACHE_H

#include "script/c/buffer.h"

#include <backtrack/units.h>

#include <limits.h>

/* The places for a cache, in the order to try them. The last is for one run alone. */
typedef enum cache_place {
    CACHE_IN_HOME,
    CACHE_IN_TMP,
    CACHE_FOR_ONE_RUN,
    CACHE_PLACES
} cache_place;

typedef struct cache_path {
    char text[PATH_MAX + 128];
} cache_path;

typedef struct cache {
    cache_place place;
    char folder[PATH_MAX];
    char workspace[PATH_MAX + 24]; /* this process's own folder within it, or empty */
    int lock;                      /* a descriptor, or -1 */
} cache;

/* BT_SYSTEM_ERROR if that place cannot serve. Close it even then. */
bt_status cache_open(cache *self, cache_place place, bt_error *error);
/* Removes the workspace. */
void cache_close(cache *self);

/* Also removes what has not been made again for a month. */
bt_status cache_make_workspace(cache *self, bt_error *error);
cache_path cache_in_workspace(const cache *self, const char *name);

/* `kind` is the ending of the entry's name. */
cache_path cache_entry(const cache *self, bt_fingerprint key, const char *kind);
/* False if there is no such entry, or it is damaged. */
bool cache_get(const cache *self, bt_fingerprint key, const char *kind, buffer *into);
/* Needs the workspace. It adds a checksum to `bytes`, and so to the end of the file. */
bt_status cache_put(const cache *self, bt_fingerprint key, const char *kind, buffer *bytes,
                    bt_error *error);

/* Waits, for a minute at most, while another process holds the key, and holds it until the cache is
 * closed. That only saves work, so nothing is lost where locks fail. */
void cache_lock(cache *self, bt_fingerprint key);

#endif
