/* What the preprocessor's output says of a file of rules: the files that went into it, and the
 * functions and types that the user has declared. */
#ifndef BT_SCRIPT_C_OUTLINE_H
#define BT_SCRIPT_C_OUTLINE_H

#include "base/intern.h"
#include "script/c/buffer.h"

#include <backtrack/units.h>

/* The first character of each word in a list of files. */
enum { USER_FILE = 'u', SYSTEM_FILE = 's' };

typedef struct outline_name {
    bool is_function, ends_declaration; /* at the top level of the user's own files */
    unsigned mentions;
} outline_name;

/* All zeros is the empty one. */
typedef struct outline {
    bt_fingerprint digest; /* of the text */
    buffer files;          /* each once, in the order of their inclusion */
    bt_intern_table names, seen_files;
    outline_name *uses; /* by the number of the name */
    size_t capacity;
} outline;

/* The files in `workspace` count for nothing, nor does its name. */
bt_status outline_read(outline *self, const char *text, const char *workspace, bt_error *error);
void outline_close(outline *self);

/* All zeros for a name that is not there. */
outline_name outline_find(const outline *self, const char *name);

#endif
