/* A board of queens as a subject. */
#ifndef BT_SUBJECT_QUEENS_H
#define BT_SUBJECT_QUEENS_H

#include "subject/subject.h"

#include <backtrack/queens.h>

typedef struct bt_queens_instance {
    bt_queens *board;
    bt_queens_options options;
    bool whole;     /* its units are not for a shard, so they may have the fastest scheme */
    bool from_zero; /* texts and drawings number the columns from 0, but choices never do */
} bt_queens_instance;

bt_subject bt_queens_subject(bt_queens_instance *instance);

/* Writes a fault as a sentence. */
void bt_queens_describe(const bt_queens_fault *fault, bool from_zero, char *text, size_t size);

#endif
