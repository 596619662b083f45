/* One unit at a time has the turn, and its solutions go straight out. The next few units fill a
 * slot each, and wait if it is full. Whoever ends the unit with the turn also empties the slots of
 * the ended units after it. A visit that ends the listing keeps the turn for good. */
#include "run/relay.h"

#include "base/fail.h"
#include "run/quota.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS_PER_WORKER = 4,
    SLOT_CHOICES = BT_RELAY_WORKER_BYTES / SLOTS_PER_WORKER / sizeof(bt_choice) - 2,
};

/* Each solution is its length and then its choices. */
typedef struct slot {
    size_t used;
    bool ended;
    bt_choice held[SLOT_CHOICES];
} slot;

struct bt_relay {
    bt_quota quota;       /* for whoever has the turn */
    pthread_mutex_t lock; /* guards `ended`, and changes of turn */
    pthread_cond_t moved;
    _Atomic uint64_t turn;
    size_t slot_count;
    slot slots[];
};

bt_relay *bt_relay_new(unsigned workers, uint64_t limit, bt_solution_visit *visit, void *context)
{
    size_t slot_count = (size_t)workers * SLOTS_PER_WORKER;
    bt_relay *relay = calloc(1, sizeof *relay + slot_count * sizeof(slot));
    if (!relay)
        return NULL;
    relay->quota = (bt_quota){limit, visit, .context = context};
    relay->slot_count = slot_count;
    pthread_mutex_init(&relay->lock, NULL);
    bt_pool_condition_init(&relay->moved);
    return relay;
}

void bt_relay_free(bt_relay *relay)
{
    pthread_cond_destroy(&relay->moved);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}

static slot *slot_of(bt_relay *relay, uint64_t unit)
{
    return &relay->slots[unit % relay->slot_count];
}

static bt_status empty(bt_relay *relay, slot *full)
{
    for (size_t at = 0; at < full->used; at += 1 + (size_t)full->held[at])
        BT_TRY(bt_quota_list(&relay->quota, &full->held[at + 1], (size_t)full->held[at], NULL));
    full->used = 0;
    return BT_OK;
}

/* Waits until the leg's unit is at most `distance` past the turn. Nobody signals a stop, hence the
 * timeout. */
static bt_status wait_within(bt_leg *leg, uint64_t distance)
{
    bt_relay *relay = leg->relay;
    pthread_mutex_lock(&relay->lock);
    while (leg->unit - relay->turn > distance && !bt_worker_stopped(leg->worker))
        bt_pool_wait(&relay->moved, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return bt_worker_stopped(leg->worker) ? BT_CANCELLED : BT_OK;
}

bt_status bt_leg_begin(bt_leg *leg, uint64_t unit)
{
    leg->unit = unit;
    return wait_within(leg, leg->relay->slot_count - 1);
}

bt_status bt_leg_catch_up(bt_leg *leg)
{
    bt_relay *relay = leg->relay;
    return relay->turn == leg->unit ? empty(relay, slot_of(relay, leg->unit)) : BT_OK;
}

bt_status bt_leg_put(bt_leg *leg, const bt_choice *choices, size_t length)
{
    slot *own = slot_of(leg->relay, leg->unit);
    if (own->used + 1 + length > SLOT_CHOICES)
        BT_TRY(wait_within(leg, 0));
    if (leg->relay->turn == leg->unit) {
        BT_TRY(empty(leg->relay, own));
        return bt_quota_list(&leg->relay->quota, choices, length, NULL);
    }
    own->held[own->used++] = (bt_choice)length;
    if (length)
        memcpy(&own->held[own->used], choices, length * sizeof *choices);
    own->used += length;
    return BT_OK;
}

/* Gives the turn to the next unit. True if that one has ended already, so that the caller must
 * empty its slot. */
static bool move_turn(bt_relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    slot_of(relay, relay->turn)->ended = false;
    bool ended = slot_of(relay, ++relay->turn)->ended;
    pthread_cond_broadcast(&relay->moved);
    pthread_mutex_unlock(&relay->lock);
    return ended;
}

bt_status bt_leg_end(bt_leg *leg)
{
    bt_relay *relay = leg->relay;
    pthread_mutex_lock(&relay->lock);
    slot_of(relay, leg->unit)->ended = true;
    bool has_turn = relay->turn == leg->unit;
    pthread_mutex_unlock(&relay->lock);
    for (; has_turn; has_turn = move_turn(relay))
        BT_TRY(empty(relay, slot_of(relay, relay->turn)));
    return BT_OK;
}
