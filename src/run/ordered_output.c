/* A reorder buffer, which puts the solutions of parallel units back in order. One unit at a time
 * has the turn, and its solutions go straight out. The next few units fill a slot each, and wait if
 * it is full. Whoever ends the unit with the turn also empties the slots of the ended units after
 * it. A visit that ends the listing keeps the turn for good. */
#include "run/ordered_output.h"

#include "base/fail.h"
#include "run/solution_sink.h"
#include "run/thread.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS_PER_WORKER = 4,
    SLOT_CHOICES = BT_REORDER_BUFFER_WORKER_BYTES / SLOTS_PER_WORKER / sizeof(bt_choice) - 2,
};

/* Each solution is its length and then its choices. */
typedef struct slot {
    size_t used;
    bool ended;
    bt_choice held[SLOT_CHOICES];
} slot;

struct bt_reorder_buffer {
    bt_solution_sink sink; /* for whoever has the turn */
    pthread_mutex_t lock;  /* guards `ended`, and changes of turn */
    pthread_cond_t moved;
    _Atomic uint64_t turn;
    size_t slot_count;
    slot slots[];
};

bt_reorder_buffer *bt_reorder_buffer_new(unsigned workers, uint64_t limit, bt_solution_visit *visit,
                                         void *context)
{
    assert(workers > 0);
    size_t slot_count = (size_t)workers * SLOTS_PER_WORKER;
    bt_reorder_buffer *buffer = calloc(1, sizeof *buffer + slot_count * sizeof(slot));
    if (!buffer)
        return NULL;
    buffer->sink = (bt_solution_sink){.limit = limit, .visit = visit, .context = context};
    buffer->slot_count = slot_count;
    pthread_mutex_init(&buffer->lock, NULL);
    bt_condition_init(&buffer->moved);
    return buffer;
}

void bt_reorder_buffer_free(bt_reorder_buffer *buffer)
{
    pthread_cond_destroy(&buffer->moved);
    pthread_mutex_destroy(&buffer->lock);
    free(buffer);
}

static slot *slot_of(bt_reorder_buffer *buffer, uint64_t unit)
{
    return &buffer->slots[unit % buffer->slot_count];
}

static bt_status empty(bt_reorder_buffer *buffer, slot *full)
{
    for (size_t at = 0; at < full->used; at += 1 + (size_t)full->held[at])
        BT_TRY(bt_solution_sink_list(&buffer->sink, &full->held[at + 1], (size_t)full->held[at],
                                     NULL));
    full->used = 0;
    return BT_OK;
}

/* Waits until the writer's unit is at most `distance` past the turn. Nobody signals a stop, hence
 * the timeout. */
static bt_status wait_within(bt_reorder_writer *writer, uint64_t distance)
{
    bt_reorder_buffer *buffer = writer->buffer;
    pthread_mutex_lock(&buffer->lock);
    while (writer->unit - buffer->turn > distance && !bt_worker_stopped(writer->worker))
        bt_condition_wait_briefly(&buffer->moved, &buffer->lock);
    pthread_mutex_unlock(&buffer->lock);
    return bt_worker_stopped(writer->worker) ? BT_CANCELLED : BT_OK;
}

bt_status bt_reorder_writer_begin(bt_reorder_writer *writer, uint64_t unit)
{
    assert(unit >= writer->buffer->turn);
    writer->unit = unit;
    return wait_within(writer, writer->buffer->slot_count - 1);
}

bt_status bt_reorder_writer_catch_up(bt_reorder_writer *writer)
{
    bt_reorder_buffer *buffer = writer->buffer;
    return buffer->turn == writer->unit ? empty(buffer, slot_of(buffer, writer->unit)) : BT_OK;
}

bt_status bt_reorder_writer_put(bt_reorder_writer *writer, const bt_choice *choices, size_t length)
{
    assert(writer->unit - writer->buffer->turn < writer->buffer->slot_count);
    slot *own = slot_of(writer->buffer, writer->unit);
    if (own->used + 1 + length > SLOT_CHOICES)
        BT_TRY(wait_within(writer, 0));
    if (writer->buffer->turn == writer->unit) {
        BT_TRY(empty(writer->buffer, own));
        return bt_solution_sink_list(&writer->buffer->sink, choices, length, NULL);
    }
    assert(own->used + 1 + length <= SLOT_CHOICES);
    own->held[own->used++] = (bt_choice)length;
    if (length)
        memcpy(&own->held[own->used], choices, length * sizeof *choices);
    own->used += length;
    return BT_OK;
}

/* Gives the turn to the next unit. True if that one has ended already, so that the caller must
 * empty its slot. */
static bool move_turn(bt_reorder_buffer *buffer)
{
    pthread_mutex_lock(&buffer->lock);
    assert(slot_of(buffer, buffer->turn)->ended && !slot_of(buffer, buffer->turn)->used);
    slot_of(buffer, buffer->turn)->ended = false;
    bool ended = slot_of(buffer, ++buffer->turn)->ended;
    pthread_cond_broadcast(&buffer->moved);
    pthread_mutex_unlock(&buffer->lock);
    return ended;
}

bt_status bt_reorder_writer_end(bt_reorder_writer *writer)
{
    bt_reorder_buffer *buffer = writer->buffer;
    pthread_mutex_lock(&buffer->lock);
    assert(!slot_of(buffer, writer->unit)->ended);
    slot_of(buffer, writer->unit)->ended = true;
    bool has_turn = buffer->turn == writer->unit;
    pthread_mutex_unlock(&buffer->lock);
    for (; has_turn; has_turn = move_turn(buffer))
        BT_TRY(empty(buffer, slot_of(buffer, buffer->turn)));
    return BT_OK;
}
