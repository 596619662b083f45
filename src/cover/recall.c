/* A key lists the words of the live options only where they differ from the word before, so a large
 * instance that is worked through from one end has short keys. */
#include "cover/recall.h"

#include "base/array.h"
#include "base/count.h"

#include <stdlib.h>

enum {
    LOOKUP_WORK = 250,
    FIRST_CREDIT = 100000,
    MOST_CREDIT = 20000000,
    FUNDING_PERIOD = 1000000,
    FUNDING = 400,   /* for each class, in each period */
    LARGE_WORK = 40, /* a subtree of this many lookups' work is always worth one */
};

static bt_status add_pending(bt_recall *self, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->pending, self->pending_capacity, self->pending_count + 1, error));
    bt_count *solutions = bt_count_new_metered(&self->count_bytes);
    if (!solutions)
        return bt_fail_memory(error);
    self->pending[self->pending_count++] = (struct bt_pending){solutions, 0};
    return BT_OK;
}

bt_status bt_recall_open(bt_recall *recall, bt_memo *memo, bt_cover_memo policy, bool listing,
                         bt_error *error)
{
    *recall = (bt_recall){memo, policy, .listing = listing};
    for (size_t i = 0; i < BT_NODE_CLASSES; i++)
        recall->classes[i] = (bt_node_class){FIRST_CREDIT, FIRST_CREDIT};
    return add_pending(recall, error);
}

void bt_recall_close(bt_recall *recall)
{
    for (size_t i = 0; i < recall->pending_count; i++)
        bt_count_free(recall->pending[i].solutions);
    free(recall->pending);
    free(recall->keys);
}

size_t bt_recall_bytes(const bt_recall *recall)
{
    return recall->count_bytes + recall->pending_count * sizeof *recall->pending +
           recall->keys_capacity * sizeof *recall->keys;
}

static void tell(bt_recall *self, uint64_t solutions)
{
    self->untold = solutions > UINT64_MAX - self->untold ? UINT64_MAX : self->untold + solutions;
}

static bt_status bank(bt_recall *self, bt_error *error)
{
    uint64_t fresh = self->fresh;
    self->fresh = 0;
    tell(self, fresh);
    return fresh ? bt_count_add_u64(self->pending[self->depth].solutions, fresh, error) : BT_OK;
}

bt_status bt_recall_settle(bt_recall *recall, bt_error *error)
{
    if (recall->work > recall->funded_at + FUNDING_PERIOD) {
        recall->funded_at = recall->work;
        for (size_t i = 0; i < BT_NODE_CLASSES; i++)
            recall->classes[i].credit += FUNDING * (recall->classes[i].credit < FIRST_CREDIT);
    }
    return bank(recall, error);
}

bt_status bt_key_begin(bt_recall *recall, size_t parts, bt_error *error)
{
    recall->key_start = recall->keys_length;
    recall->next_word = recall->last_word = 0;
    return BT_RESERVE(recall->keys, recall->keys_capacity, recall->keys_length + 6 * (parts + 2),
                      error);
}

static void put(bt_recall *self, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *at = self->keys + self->keys_length;
    at[0] = a;
    at[1] = b;
    at[2] = c;
    self->keys_length += 3;
}

static void put_word(bt_recall *self, size_t place, uint64_t word)
{
    if (word != self->last_word)
        put(self, (uint32_t)place, (uint32_t)word, (uint32_t)(word >> 32));
    self->last_word = word;
}

void bt_key_put_words(bt_recall *recall, size_t first, const uint64_t *words, size_t count)
{
    if (first > recall->next_word)
        put_word(recall, recall->next_word, 0);
    for (size_t i = 0; i < count; i++)
        put_word(recall, first + i, words[i]);
    recall->next_word = first + count;
}

void bt_key_end_words(bt_recall *recall)
{
    put_word(recall, recall->next_word, 0);
}

/* The top bit tells it from a word's place. */
void bt_key_put_item(bt_recall *recall, uint32_t item, uint32_t need, uint32_t room)
{
    put(recall, item | 1U << 31, need, room);
}

static bt_key key_from(const bt_recall *self, size_t start)
{
    return (bt_key){self->keys + start, (self->keys_length - start) * sizeof *self->keys};
}

static void keep_account(bt_recall *self, bt_node_class *kind, size_t effort, bool hit)
{
    int64_t cost = LOOKUP_WORK + (int64_t)effort;
    self->work += (uint64_t)cost;
    self->hits += hit;
    if (self->policy != BT_COVER_FULL_MEMO)
        kind->credit += (hit ? kind->work : kind->work / LARGE_WORK) - cost;
    kind->credit = kind->credit < MOST_CREDIT ? kind->credit : MOST_CREDIT;
}

bt_status bt_recall_enter(bt_recall *recall, bt_node_class *kind, size_t effort, bt_error *error)
{
    BT_TRY(bank(recall, error));
    if (recall->depth + 1 == recall->pending_count)
        BT_TRY(add_pending(recall, error));
    struct bt_pending *node = &recall->pending[recall->depth + 1];
    node->key = recall->key_start;
    bt_count_set(node->solutions, 0);
    bt_status known = recall->memo ? bt_memo_lookup(recall->memo, key_from(recall, node->key),
                                                    node->solutions, error)
                                   : BT_END;
    keep_account(recall, kind, effort, known == BT_OK);
    if (known == BT_END) {
        recall->depth++;
        return BT_OK;
    }
    BT_TRY(known);
    recall->keys_length = node->key;
    tell(recall, bt_count_clipped(node->solutions));
    BT_TRY(bt_count_move(node[-1].solutions, node->solutions, error));
    return BT_END;
}

bt_status bt_recall_leave(bt_recall *recall, bool whole, bt_error *error)
{
    BT_TRY(bank(recall, error));
    struct bt_pending *node = &recall->pending[recall->depth--];
    if (whole && recall->memo && !(recall->listing && bt_count_clipped(node->solutions)))
        bt_memo_store(recall->memo, key_from(recall, node->key), node->solutions);
    recall->keys_length = node->key;
    return bt_count_move(node[-1].solutions, node->solutions, error);
}
