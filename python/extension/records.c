/* Records lie end to end in one array. While `deliver` waits for its reader, it holds the lock, so
 * the search waits too. The lock is always taken before the GIL, unless all is on one thread. */
#include "records.h"

#include "base/array.h"

enum { HEAD_WORDS = sizeof(record) / sizeof(int64_t), MOST_BATCH = 4096, MOST_WORDS = 1 << 18 };

static PyObject *take_all(records *self)
{
    PyObject *batch = PyList_New(0);
    for (size_t at = 0; batch && at < self->length;) {
        const record *row = (const record *)(self->words + at);
        PyObject *made = self->convert(self->context, row);
        if (!made || PyList_Append(batch, made) < 0)
            Py_CLEAR(batch);
        Py_XDECREF(made);
        at += HEAD_WORDS + row->length;
    }
    self->length = self->count = 0;
    return batch;
}

static void deliver_all(records *self)
{
    PyGILState_STATE before = PyGILState_Ensure();
    PyObject *batch = take_all(self);
    PyObject *answer = batch ? PyObject_CallFunctionObjArgs(self->deliver, batch, NULL) : NULL;
    if (!answer)
        call_catch(self->owner);
    Py_XDECREF(answer);
    Py_XDECREF(batch);
    PyGILState_Release(before);
}

/* Records come slowly, so the batches get small again. */
static void deliver_waiting(void *context)
{
    records *self = context;
    pthread_mutex_lock(&self->lock);
    if (self->count && !self->owner->failed) {
        self->batch = self->count;
        deliver_all(self);
    }
    pthread_mutex_unlock(&self->lock);
}

void records_open(records *self, call *owner, PyObject *deliver)
{
    *self = (records){.owner = owner,
                      .deliver = deliver == Py_None ? NULL : deliver,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .batch = 1};
    owner->on_report = self->deliver ? deliver_waiting : NULL;
    owner->context = self;
}

static void fail_memory(const records *self)
{
    PyGILState_STATE before = PyGILState_Ensure();
    PyErr_NoMemory();
    call_catch(self->owner);
    PyGILState_Release(before);
}

bool records_add(records *self, double number, int64_t other, const void *words, size_t length)
{
    pthread_mutex_lock(&self->lock);
    if (BT_RESERVE(self->words, self->capacity, self->length + HEAD_WORDS + length, NULL) != BT_OK)
        fail_memory(self);
    if (!self->owner->failed) {
        memcpy(self->words + self->length, &(record){number, other, length}, sizeof(record));
        if (length)
            memcpy(self->words + self->length + HEAD_WORDS, words, length * sizeof(int64_t));
        self->length += HEAD_WORDS + length;
        if (self->deliver && (++self->count >= self->batch || self->length > MOST_WORDS)) {
            self->batch = bt_min(2 * self->batch, MOST_BATCH);
            deliver_all(self);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return !self->owner->failed;
}

PyObject *records_close(records *self)
{
    if (self->count && self->owner->failed) /* the exception will take the place of the answer */
        deliver_all(self);
    PyObject *rest = take_all(self);
    free(self->words);
    pthread_mutex_destroy(&self->lock);
    return rest;
}
