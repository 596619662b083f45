/* A Problem's methods as the rules of a bt_problem. */
#ifndef BT_PYTHON_PROBLEM_RULES_H
#define BT_PYTHON_PROBLEM_RULES_H

#include "methods.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct problem_rules {
    methods user;
    bt_problem problem;
    PyObject *start, *choices, *apply, *solved, *undo, *cost, *bound, *key, *show,
        *name;          /* borrowed */
    PyObject *receiver; /* if not NULL, the methods that take a state are unbound, and take this */
    const char *key_name;
    bool restores; /* a state that is finished early is first taken back to the start */
} problem_rules;

/* Close `user` even after a failure. */
bool problem_rules_open(problem_rules *self, call *owner, PyObject *table);

#endif
