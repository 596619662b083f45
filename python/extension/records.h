/* Collects what the library's visitors hear, on any thread and without the GIL, and turns it into
 * Python's values in batches. */
#ifndef BT_PYTHON_RECORDS_H
#define BT_PYTHON_RECORDS_H

#include "call.h"

#include <pthread.h>

/* A number, and some words. */
typedef struct record {
    double number;
    int64_t other;
    size_t length;
    int64_t words[];
} record;

typedef struct records {
    call *owner;
    /* Needs the GIL, and gives a new reference or NULL. */
    PyObject *(*convert)(void *context, const record *row);
    void *context;
    PyObject *deliver; /* optional: takes each batch as a list, and may wait */

    pthread_mutex_t lock; /* guards the rest */
    int64_t *words;
    size_t length, capacity, count, batch;
} records;

/* With `deliver`, the first batch is a single record. None is kept for over a tenth of a second. */
void records_open(records *self, call *owner, PyObject *deliver);
/* False once the call has failed. */
bool records_add(records *self, double number, int64_t other, const void *words, size_t length);
/* Gives the list of those that have not been delivered. It needs the GIL. */
PyObject *records_close(records *self);

#endif
