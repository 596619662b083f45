/* What rules have read from outside, by name and digest. Ledgers store these and the ranks of a
 * cluster exchange them, so that results from different input are never added up. */
#ifndef BT_BASE_INPUTS_H
#define BT_BASE_INPUTS_H

#include <backtrack/status.h>

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct bt_input {
    const char *name; /* its kind, a space, and which one: "variable HOME" */
    const char *digest;
    const char *path; /* the choices that led the rules to read it, where that is needed */
} bt_input;

/* Any thread may use it. Zeros but for the last three fields make an empty one. */
typedef struct bt_inputs {
    bt_input **items;
    size_t count, capacity;
    void *by_name;
    pthread_mutex_t lock;
    /* Reads an input that another process has read, and adds it, if these rules can come to it. */
    bt_status (*read_again)(void *context, const bt_input *input, bt_error *error);
    void *context;
} bt_inputs;

void bt_inputs_close(bt_inputs *self);

/* Copies the input, unless it is there. It `differs` if it is there with another digest. */
bt_status bt_inputs_add(bt_inputs *self, bt_input input, bool *differs, bt_error *error);

/* In the order of adding, and NULL past the last or if `self` is NULL. Its three texts lie end to
 * end. */
const bt_input *bt_inputs_at(bt_inputs *self, size_t index);

/* Adds an input that another process has read. It `differs` if it is not the same here. */
bt_status bt_inputs_confirm(bt_inputs *self, const bt_input *input, bool *differs, bt_error *error);

#endif
