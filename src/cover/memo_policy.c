/* Decides which nodes of the exact cover search to memoise, writes their keys, and adds each node's
 * count to its parent's exactly once. A key lists the words of the live options only where they
 * differ from the word before, so a large instance that is worked through from one end has short
 * keys. */
#include "cover/memo_policy.h"

#include "base/array.h"
#include "base/count.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LOOKUP_WORK = 250,
    FIRST_CREDIT = 100000,
    MOST_CREDIT = 20000000,
    FUNDING_PERIOD = 1000000,
    FUNDING = 400,   /* for each class, in each period */
    LARGE_WORK = 40, /* a subtree of this many lookups' work is always worth one */
};

static bt_status add_pending(bt_memo_policy *self, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->pending, self->pending_capacity, self->pending_count + 1, error));
    bt_count *solutions = bt_count_new_metered(&self->count_bytes);
    if (!solutions)
        return bt_fail_memory(error);
    self->pending[self->pending_count++] = (struct bt_pending){solutions, 0};
    return BT_OK;
}

bt_status bt_memo_policy_open(bt_memo_policy *memo_policy, bt_memo *memo, bt_cover_memo policy,
                              bool listing, bt_error *error)
{
    *memo_policy = (bt_memo_policy){.memo = memo, .policy = policy, .listing = listing};
    for (size_t i = 0; i < BT_NODE_CLASSES; i++)
        memo_policy->classes[i] = (bt_node_class){FIRST_CREDIT, FIRST_CREDIT};
    return add_pending(memo_policy, error);
}

void bt_memo_policy_close(bt_memo_policy *memo_policy)
{
    for (size_t i = 0; i < memo_policy->pending_count; i++)
        bt_count_free(memo_policy->pending[i].solutions);
    free(memo_policy->pending);
    free(memo_policy->keys);
}

size_t bt_memo_policy_bytes(const bt_memo_policy *memo_policy)
{
    return memo_policy->count_bytes + memo_policy->pending_count * sizeof *memo_policy->pending +
           memo_policy->keys_capacity * sizeof *memo_policy->keys;
}

static void add_unreported(bt_memo_policy *self, uint64_t solutions)
{
    self->unreported =
        solutions > UINT64_MAX - self->unreported ? UINT64_MAX : self->unreported + solutions;
}

static bt_status flush_fresh(bt_memo_policy *self, bt_error *error)
{
    uint64_t fresh = self->fresh;
    self->fresh = 0;
    add_unreported(self, fresh);
    return fresh ? bt_count_add_u64(self->pending[self->depth].solutions, fresh, error) : BT_OK;
}

bt_status bt_memo_policy_flush(bt_memo_policy *memo_policy, bt_error *error)
{
    if (memo_policy->work > memo_policy->funded_at + FUNDING_PERIOD) {
        memo_policy->funded_at = memo_policy->work;
        for (size_t i = 0; i < BT_NODE_CLASSES; i++)
            memo_policy->classes[i].credit +=
                FUNDING * (memo_policy->classes[i].credit < FIRST_CREDIT);
    }
    return flush_fresh(memo_policy, error);
}

bt_status bt_cover_key_begin(bt_memo_policy *memo_policy, size_t parts, bt_error *error)
{
    memo_policy->key_start = memo_policy->keys_length;
    memo_policy->next_word = memo_policy->last_word = 0;
    return BT_RESERVE(memo_policy->keys, memo_policy->keys_capacity,
                      memo_policy->keys_length + 6 * (parts + 2), error);
}

static void put(bt_memo_policy *self, uint32_t a, uint32_t b, uint32_t c)
{
    assert(self->keys_length + 3 <= self->keys_capacity);
    uint32_t *at = self->keys + self->keys_length;
    at[0] = a;
    at[1] = b;
    at[2] = c;
    self->keys_length += 3;
}

static void put_word(bt_memo_policy *self, size_t place, uint64_t word)
{
    if (word != self->last_word)
        put(self, (uint32_t)place, (uint32_t)word, (uint32_t)(word >> 32));
    self->last_word = word;
}

void bt_cover_key_put_words(bt_memo_policy *memo_policy, size_t first, const uint64_t *words,
                            size_t count)
{
    assert(first >= memo_policy->next_word);
    if (first > memo_policy->next_word)
        put_word(memo_policy, memo_policy->next_word, 0);
    for (size_t i = 0; i < count; i++)
        put_word(memo_policy, first + i, words[i]);
    memo_policy->next_word = first + count;
}

void bt_cover_key_end_words(bt_memo_policy *memo_policy)
{
    put_word(memo_policy, memo_policy->next_word, 0);
}

/* The top bit tells it from a word's place. */
void bt_cover_key_put_item(bt_memo_policy *memo_policy, uint32_t item, uint32_t need, uint32_t room)
{
    assert(item < 1U << 31);
    put(memo_policy, item | 1U << 31, need, room);
}

static bt_key key_from(const bt_memo_policy *self, size_t start)
{
    return (bt_key){self->keys + start, (self->keys_length - start) * sizeof *self->keys};
}

static void update_credit(bt_memo_policy *self, bt_node_class *kind, size_t effort, bool hit)
{
    int64_t cost = LOOKUP_WORK + (int64_t)effort;
    self->work += (uint64_t)cost;
    self->hits += hit;
    if (self->policy != BT_COVER_FULL_MEMO)
        kind->credit += (hit ? kind->work : kind->work / LARGE_WORK) - cost;
    kind->credit = kind->credit < MOST_CREDIT ? kind->credit : MOST_CREDIT;
}

bt_status bt_memo_policy_enter(bt_memo_policy *memo_policy, bt_node_class *kind, size_t effort,
                               bool *hit, bt_error *error)
{
    assert(memo_policy->depth < memo_policy->pending_count);
    *hit = false;
    BT_TRY(flush_fresh(memo_policy, error));
    if (memo_policy->depth + 1 == memo_policy->pending_count)
        BT_TRY(add_pending(memo_policy, error));
    struct bt_pending *node = &memo_policy->pending[memo_policy->depth + 1];
    node->key = memo_policy->key_start;
    bt_count_set(node->solutions, 0);
    if (memo_policy->memo)
        BT_TRY(bt_memo_lookup(memo_policy->memo, key_from(memo_policy, node->key), node->solutions,
                              hit, error));
    update_credit(memo_policy, kind, effort, *hit);
    if (!*hit) {
        memo_policy->depth++;
        return BT_OK;
    }
    memo_policy->keys_length = node->key;
    add_unreported(memo_policy, bt_count_clipped(node->solutions));
    return bt_count_move(node[-1].solutions, node->solutions, error);
}

bt_status bt_memo_policy_leave(bt_memo_policy *memo_policy, bool whole, bt_error *error)
{
    assert(memo_policy->depth > 0);
    BT_TRY(flush_fresh(memo_policy, error));
    struct bt_pending *node = &memo_policy->pending[memo_policy->depth--];
    if (whole && memo_policy->memo && !(memo_policy->listing && bt_count_clipped(node->solutions)))
        bt_memo_store(memo_policy->memo, key_from(memo_policy, node->key), node->solutions);
    memo_policy->keys_length = node->key;
    return bt_count_move(node[-1].solutions, node->solutions, error);
}
