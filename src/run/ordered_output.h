/* Passes on the solutions of many threads in the order of their units, in bounded memory. */
#ifndef BT_RUN_ORDERED_OUTPUT_H
#define BT_RUN_ORDERED_OUTPUT_H

#include "run/thread_pool.h"

typedef struct bt_reorder_buffer bt_reorder_buffer;

/* The memory that each worker adds to a reorder buffer. */
enum { BT_REORDER_BUFFER_WORKER_BYTES = 1 << 20 };

/* A `limit` of 0 is none. NULL without memory. */
bt_reorder_buffer *bt_reorder_buffer_new(unsigned workers, uint64_t limit, bt_solution_visit *visit,
                                         void *context);
void bt_reorder_buffer_free(bt_reorder_buffer *buffer);

/* One worker's place in the reorder buffer. Every unit from 0 up must be begun and ended. Any
 * status other than BT_OK means that the listing is over. */
typedef struct bt_reorder_writer {
    bt_reorder_buffer *buffer;
    const bt_worker *worker;
    uint64_t unit;
} bt_reorder_writer;

bt_status bt_reorder_writer_begin(bt_reorder_writer *writer, uint64_t unit);
bt_status bt_reorder_writer_put(bt_reorder_writer *writer, const bt_choice *choices, size_t length);
/* Passes on what the unit has held back, if its turn has come. */
bt_status bt_reorder_writer_catch_up(bt_reorder_writer *writer);
bt_status bt_reorder_writer_end(bt_reorder_writer *writer);

#endif
