/* A table starts small enough to stay in the cache, and grows only when a search fills it. The old
 * and the new one are both in memory while it does. */
#include "game/table.h"

#include "base/array.h"
#include "base/pages.h"

#include <stdlib.h>

enum { FIRST_BYTES = 4 << 20, GROWTH = 4, BUCKETS_PER_POLL = 1 << 14 };

static size_t next_bytes(const bt_table *table, size_t budget)
{
    size_t bytes = bt_table_bytes(table), room = budget - bt_min(budget, bytes);
    size_t wanted = bytes ? GROWTH * bytes : FIRST_BYTES;
    /* A step that would leave no room for another goes all the way. */
    return 3 * wanted > budget ? room : wanted;
}

bool bt_table_can_grow(const bt_table *table, size_t budget)
{
    return next_bytes(table, budget) > bt_table_bytes(table) * 3 / 2;
}

void bt_table_close(bt_table *table)
{
    bt_pages_free(table->memory, bt_table_bytes(table));
    *table = (bt_table){.key_words = table->key_words};
}

static void move_bucket(bt_bucket *bucket, const bt_table *to, bt_word *key)
{
    size_t words = to->key_words;
    for (size_t way = 0; way < bt_table_ways(words); way++) {
        uint32_t note = BT_RELAXED(&bucket[1 + way]);
        for (size_t i = 0; i < words; i++)
            key[i] = BT_RELAXED(bt_bucket_key(bucket, way, words) + i);
        if (note)
            bt_bucket_write(bt_table_bucket(to, key, words), key, words, note);
    }
}

static bt_status move_entries(const bt_table *from, const bt_table *to,
                              bt_progress_tracker *progress, bt_error *error)
{
    bt_word *key = calloc(from->key_words, sizeof *key);
    bt_status status = key ? BT_OK : bt_fail_memory(error);
    for (size_t i = 0; i < from->buckets && status == BT_OK; i++) {
        move_bucket((bt_bucket *)(from->memory + i * bt_table_bucket_bytes(from->key_words)), to,
                    key);
        if (i % BUCKETS_PER_POLL == 0)
            status = bt_progress_poll(progress, error);
    }
    free(key);
    return status;
}

bt_status bt_table_grow(bt_table *table, size_t budget, bt_progress_tracker *progress,
                        bt_error *error)
{
    bt_table grown = *table;
    grown.buckets = bt_max(next_bytes(table, budget) / bt_table_bucket_bytes(table->key_words), 1);
    grown.memory = bt_pages_new(bt_table_bytes(&grown));
    if (!grown.memory)
        return bt_fail_memory(error);
    bt_status status = move_entries(table, &grown, progress, error);
    bt_table_close(table);
    *table = grown;
    return status;
}
