/* One Lua state that has run the script, for one thread at a time. A function that returns false
 * has passed its failure to script_fail. */
#ifndef BT_SCRIPT_INTERPRETER_H
#define BT_SCRIPT_INTERPRETER_H

#include "script/script.h"

#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>

/* The rest of the stack between calls. */
enum {
    ERROR_HANDLER = 1,
    SCRIPT_TABLE = FUNCTIONS_END,
    EARLIER_STATES, /* a list: the state before each choice that has been made */
    STATE,
    HELD = STATE, /* the last that is kept; what a call returns comes after it */
};

enum { SPARE_CLASSES = 14 };

typedef struct interpreter {
    lua_State *lua;
    script *script;
    struct interpreter *next_idle;
    int last_line;
    bool undoes;
    bool started;   /* the script has been loaded, and `start` has returned */
    uint64_t calls; /* so far */

    bt_choice *path, tried; /* the choices made, and the one that `apply` is trying */
    size_t depth, path_capacity;
    bool trying;

    const char *suspicion; /* what the script has used that calls for a twin, or NULL */
    struct interpreter *twin;
    bool is_twin;
    uint64_t seed, setup_draws; /* digests of the last seed, and of those of its setup's draws */
    size_t clock_readings;
    int exit_status; /* of the last os.execute, its own or its original's */

    size_t credit;                     /* taken from the script's memory, and not yet used */
    size_t debt;                       /* used between calls, and not yet taken */
    size_t refused;                    /* the size of the last allocation, if it was refused */
    uint64_t objects;                  /* the last serial number given */
    void *spare_blocks[SPARE_CLASSES]; /* by size, each linked through its first word */
    size_t spare_count;
    bool calling;
    volatile sig_atomic_t ticks; /* of the watchdog, during this call */

    FILE *input, *discarded;
    size_t input_used;
    unsigned commands; /* that its setup has read from */
    int64_t key;       /* the last that was a number */
    size_t kilobytes_at_start;
    bt_choices moves;
    symbol_cache symbols;
} interpreter;

extern const char *const FUNCTION_NAMES[FUNCTIONS_END];

void interpreter_free(interpreter *self);

static inline interpreter *interpreter_of(lua_State *lua)
{
    return *(interpreter **)lua_getextraspace(lua);
}

static inline bool interpreter_has(const interpreter *self, function wanted)
{
    return !lua_isnil(self->lua, (int)wanted);
}

/* The script has used something that another interpreter would see otherwise. */
static inline void interpreter_suspect(interpreter *self, const char *cause)
{
    if (self->script->is_replicated && !self->is_twin && !self->suspicion)
        self->suspicion = cause;
}

/* `needed` ends in 0. `kind` says what has them, for the message. */
bool interpreter_require(interpreter *self, const function *needed, const char *kind);

/* The value on top of the stack in words, for a message. It may push the text. */
const char *interpreter_describe_top(lua_State *lua);

/* Fails with a message that names the line where the function is defined. */
__attribute__((format(printf, 3, 4))) bool interpreter_blame(interpreter *self, function source,
                                                             const char *format, ...);
/* For a value, on top of the stack, that is not what the function must return. */
bool interpreter_expected(interpreter *self, function source, const char *expected);

/* For a field that an older script may use for its own ends: it must be a function or nil. False
 * after a failure. */
bool interpreter_check_new_name(interpreter *self, function field);

#endif
