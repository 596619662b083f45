/* Allocates and grows the transposition table. A table starts small enough to stay in the cache,
 * and grows only when a search fills it. The old and the new one are both in memory while it
 * does. */
#include "game/transposition.h"

#include "base/array.h"
#include "base/pages.h"

#include <assert.h>
#include <stdlib.h>

enum { FIRST_BYTES = 4 << 20, GROWTH = 4, BUCKETS_PER_POLL = 1 << 14 };

static size_t next_bytes(const bt_tt *table, size_t budget)
{
    size_t bytes = bt_tt_bytes(table), room = budget - bt_min(budget, bytes);
    size_t wanted = bytes ? GROWTH * bytes : FIRST_BYTES;
    /* A step that would leave no room for another goes all the way. */
    return 3 * wanted > budget ? room : wanted;
}

bool bt_tt_can_grow(const bt_tt *table, size_t budget)
{
    return next_bytes(table, budget) > bt_tt_bytes(table) * 3 / 2;
}

void bt_tt_close(bt_tt *table)
{
    bt_pages_free(table->memory, bt_tt_bytes(table));
    *table = (bt_tt){.key_words = table->key_words};
}

static void move_bucket(bt_bucket *bucket, const bt_tt *to, bt_word *key)
{
    size_t words = to->key_words;
    for (size_t way = 0; way < bt_tt_ways(words); way++) {
        uint32_t entry = BT_RELAXED(&bucket[1 + way]);
        for (size_t i = 0; i < words; i++)
            key[i] = BT_RELAXED(bt_bucket_key(bucket, way, words) + i);
        if (entry)
            bt_bucket_write(bt_tt_bucket(to, key, words), key, words, entry);
    }
}

static bt_status move_entries(const bt_tt *from, const bt_tt *to, bt_progress_tracker *progress,
                              bt_error *error)
{
    bt_word *key = calloc(from->key_words, sizeof *key);
    bt_status status = key ? BT_OK : bt_fail_memory(error);
    for (size_t i = 0; i < from->buckets && status == BT_OK; i++) {
        move_bucket((bt_bucket *)(from->memory + i * bt_tt_bucket_bytes(from->key_words)), to, key);
        if (i % BUCKETS_PER_POLL == 0)
            status = bt_progress_poll(progress, error);
    }
    free(key);
    return status;
}

bt_status bt_tt_grow(bt_tt *table, size_t budget, bt_progress_tracker *progress, bt_error *error)
{
    assert(table->key_words > 0);
    bt_tt grown = *table;
    grown.buckets = bt_max(next_bytes(table, budget) / bt_tt_bucket_bytes(table->key_words), 1);
    grown.memory = bt_pages_new(bt_tt_bytes(&grown));
    if (!grown.memory)
        return bt_fail_memory(error);
    bt_status status = move_entries(table, &grown, progress, error);
    bt_tt_close(table);
    *table = grown;
    return status;
}
