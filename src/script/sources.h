/* The files that a user's rules are made from, so that a ledger can tell when one has changed. */
#ifndef BT_SCRIPT_SOURCES_H
#define BT_SCRIPT_SOURCES_H

#include <backtrack/units.h>

enum { SOURCES_MAX = 1024 };

/* All zeros is none. For one thread at a time. */
typedef struct sources {
    char *names[SOURCES_MAX];
    size_t count;
} sources;

void sources_close(sources *self);

/* False without memory. A name that is there already, or is one too many, is left out. */
bool sources_add(sources *self, const char *name);

/* Folds in what they hold, whatever their names and order. What is no plain file is passed over. */
bt_status sources_digest(const sources *self, bt_fingerprint *print, bt_error *error);

#endif
