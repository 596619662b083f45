/* The system's C compiler, as $CC names it, with the further flags of $BACKTRACK_CFLAGS. */
#ifndef BT_SCRIPT_C_COMPILER_H
#define BT_SCRIPT_C_COMPILER_H

#include "script/c/buffer.h"

#include <backtrack/units.h>

typedef struct compiler {
    buffer before, after; /* the words on each side of a call's own */
    /* Of the programs, the flags and the CPU. */
    bt_fingerprint identity;
    /* Of the flags that define macros. They are part of the problem, and the others are not. */
    bt_fingerprint definitions;
    bool has_other_folders; /* in which it looks for headers, or may have */
} compiler;

/* Close it even if it fails to open. */
bt_status compiler_open(compiler *self, bt_error *error);
void compiler_close(compiler *self);

/* Runs it with no shell. Its messages go to standard error. BT_BAD_INPUT, with a message that names
 * `file`, if it fails. */
bt_status compiler_run(const compiler *self, const buffer *words, const char *file,
                       bt_error *error);

/* Folds in what changes whenever a file or a folder does. Returns the time of its last change, or 0
 * if there is no such file. */
int64_t compiler_stamp_file(bt_fingerprint *print, const char *name);

#endif
