/* The files that a user's rules are made from, so that a ledger can tell when one has changed. */
#ifndef BT_SCRIPT_SOURCES_H
#define BT_SCRIPT_SOURCES_H

#include <backtrack/units.h>

enum { SOURCES_MAX = 1024 };

/* All zeros is none. For one thread at a time. */
typedef struct sources {
    char *names[SOURCES_MAX];
    size_t count;
    bool overflowed;
} sources;

void sources_close(sources *self);

/* False without memory. A name that is there already is left out. */
bool sources_add(sources *self, const char *name);

/* Reads the text of a file, in which every line then ends in a newline. The caller frees it, even
 * after a failure. With `is_lua`, a first line that starts with # is for the shell, and is left
 * empty. */
bt_status sources_read_text(const char *name, bool is_lua, char **text, size_t *length,
                            bt_error *error);

/* Folds in each of the files that the arguments name, as sources_digest does. */
bt_status sources_digest_arguments(char **argv, int first, int argc, bt_fingerprint *print,
                                   bt_error *error);

/* Of the folder in a file's name, with its slash. */
size_t sources_folder_length(const char *name);

/* Folds in what the file holds, if it exists. */
bt_status sources_digest_file(const char *name, bt_fingerprint *print, bt_error *error);

/* Folds in what each name holds, in any order. Names are taken from the folder of `home`, the
 * rules' own file, so that this may move. A pipe or a device is refused, since it cannot be read
 * twice. */
bt_status sources_digest(const sources *self, const char *home, bt_fingerprint *print,
                         bt_error *error);

#endif
