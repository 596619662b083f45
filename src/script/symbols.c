/* Interns strings and large integers in chained hash tables, which are sharded with a lock each. A
 * symbol never moves or changes once it is made. */
#include "script/symbols.h"

#include "base/hash.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

enum { SHARDS = 64, ALLOCATION_BYTES = 16 };

typedef struct shard {
    _Alignas(64) pthread_mutex_t lock;
    symbol **chains;
    size_t chain_count, count;
} shard;

struct symbols {
    shard shards[SHARDS];
    bt_memory_budget *memory;
};

symbols *symbols_new(bt_memory_budget *memory)
{
    symbols *self = aligned_alloc(_Alignof(symbols), sizeof *self);
    if (!self)
        return NULL;
    self->memory = memory;
    for (size_t i = 0; i < SHARDS; i++)
        self->shards[i] = (shard){.lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

void symbols_free(symbols *self)
{
    for (size_t i = 0; self && i < SHARDS; i++) {
        shard *at = &self->shards[i];
        for (size_t chain = 0; chain < at->chain_count; chain++)
            for (symbol *entry = at->chains[chain], *next; entry; entry = next) {
                next = entry->next;
                free(entry);
            }
        free((void *)at->chains);
        pthread_mutex_destroy(&at->lock);
    }
    free(self);
}

static symbol **chain_of(const shard *self, int64_t number)
{
    assert(self->chain_count && !(self->chain_count & (self->chain_count - 1)));
    return &self->chains[(size_t)number / SHARDS & (self->chain_count - 1)];
}

static void link_in(shard *self, symbol *entry)
{
    entry->next = *chain_of(self, entry->number);
    *chain_of(self, entry->number) = entry;
}

static bool enlarge(shard *self, bt_memory_budget *memory)
{
    size_t old_count = self->chain_count, count = old_count ? 2 * old_count : 4;
    if (!bt_memory_budget_take(memory, (count - old_count) * sizeof(symbol *)))
        return false;
    symbol **old = self->chains, **chains = (symbol **)calloc(count, sizeof(symbol *));
    if (!chains)
        return false;
    self->chains = chains;
    self->chain_count = count;
    for (size_t chain = 0; chain < old_count; chain++)
        for (symbol *entry = old[chain], *next; entry; entry = next) {
            next = entry->next;
            link_in(self, entry);
        }
    free((void *)old);
    return true;
}

static symbol *create(shard *self, bt_memory_budget *memory, const symbol *wanted, const char *text)
{
    size_t bytes = sizeof *wanted + wanted->length + 1;
    bool room = self->count < self->chain_count || enlarge(self, memory);
    symbol *made =
        room && bt_memory_budget_take(memory, bytes + ALLOCATION_BYTES) ? malloc(bytes) : NULL;
    if (!made)
        return NULL;
    *made = *wanted;
    memcpy(made->text, text, wanted->length);
    made->text[wanted->length] = '\0';
    link_in(self, made);
    self->count++;
    return made;
}

/* Whatever has that number. If nothing has and there is a text, a new symbol. */
static const symbol *look_up(symbols *self, symbol_cache *cache, const symbol *wanted,
                             const char *text)
{
    assert(wanted->number >= NARROW_SYMBOLS);
    const symbol **cached = cache ? &cache->entries[wanted->number % SYMBOLS_CACHED] : NULL;
    if (cached && *cached && (*cached)->number == wanted->number)
        return *cached;
    shard *home = &self->shards[wanted->number % SHARDS];
    pthread_mutex_lock(&home->lock);
    const symbol *found = home->count ? *chain_of(home, wanted->number) : NULL;
    while (found && found->number != wanted->number)
        found = found->next;
    if (!found && text)
        found = create(home, self->memory, wanted, text);
    pthread_mutex_unlock(&home->lock);
    return cached ? *cached = found : found;
}

const symbol *symbols_add(symbols *self, symbol_cache *cache, int64_t first, const char *text,
                          size_t length, bool is_integer)
{
    assert(first == WIDE_SYMBOLS || first == NARROW_SYMBOLS);
    for (uint64_t hash = bt_hash_bytes(text, length) + ((uint64_t)is_integer << 20);; hash++) {
        int64_t number = first + (int64_t)(hash & (uint64_t)(first - 1));
        const symbol *found =
            look_up(self, cache, &(symbol){NULL, number, length, is_integer}, text);
        if (!found || (found->length == length && found->is_integer == is_integer &&
                       memcmp(found->text, text, length) == 0))
            return found;
    }
}

const symbol *symbols_find(symbols *self, symbol_cache *cache, int64_t number)
{
    return look_up(self, cache, &(symbol){.number = number}, NULL);
}
