/* A hash of bytes that is the same in every run. It is no defence against an adversary. */
#ifndef BT_BASE_HASH_H
#define BT_BASE_HASH_H

#include "base/random.h"

#include <string.h>

static inline uint64_t bt_hash_word(uint64_t word)
{
    return bt_random_next(&(bt_random){word});
}

static inline uint64_t bt_hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t hash = length, word;
    for (; length >= sizeof word; length -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = bt_hash_word(hash ^ word);
    }
    for (word = 0; length--;)
        word = word << 8 | at[length];
    return bt_hash_word(hash * 257 ^ word);
}

#endif
