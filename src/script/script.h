/* A Lua script: what all of its interpreters share. */
#ifndef BT_SCRIPT_SCRIPT_H
#define BT_SCRIPT_SCRIPT_H

#include "script/capture.h"
#include "script/file_versions.h"
#include "script/rules.h"
#include "script/sources.h"
#include "script/symbols.h"

#include <pthread.h>

/* What a script may give. Each interpreter keeps them at these places on its stack. */
typedef enum function {
    START = 2,
    CHOICES,
    APPLY,
    SOLVED,
    UNDO,
    COST,
    BOUND,
    SUBPROBLEM,
    GOAL, /* a string */
    KEY,
    SHOW,
    MOVES,
    RESULT,
    SCORE,
    HORIZON,
    TURN,
    FORMAT,
    PARSE,
    FUNCTIONS_END,
} function;

typedef struct script {
    bt_user_rules user;
    char *source;
    size_t source_length;
    rules_setting setting;
    bool is_replicated; /* the answer may rest on several interpreters */
    const bt_run *run;
    bt_memory_budget memory;
    size_t budget;
    symbols *symbols;
    _Atomic bt_status failure;
    atomic_uint interpreters; /* that have been started */

    _Atomic double clock_readings[64];
    bool *tests_emptiness; /* by line: see emptiness.h */
    size_t line_count;

    bt_inputs inputs;
    atomic_bool fingerprinted, has_run_commands;
    pthread_mutex_t reading_lock; /* guards these four, and may be held while a pipe is silent */
    sources read;                 /* the files that it read before its fingerprint was taken */
    file_versions versions;
    capture *captures;
    struct {
        char *bytes; /* as far as any interpreter has read */
        size_t length, capacity;
        bool ended;
    } standard_input;

    /* Of a game. */
    bt_word first_position; /* as one word */
    _Atomic size_t longest_position,
        longest_key; /* one more than the longest string that did not fit */
    char players[2][64];
    pthread_key_t thread_key;
    bool has_thread_key;

    pthread_mutex_t lock; /* guards the rest */
    bt_error failure_message;
    struct interpreter *idle;
} script;

/* The first failure is kept, and from then on no call runs. Returns false. */
bool script_fail(script *self, bt_status status, const bt_error *error);
/* As bt_problem's and bt_game's `fault`. */
bt_status script_fault(const void *rules, bt_error *error);
bt_status script_out_of_memory(const script *self, bt_error *error);

#endif
