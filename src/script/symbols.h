/* Lua's integers and strings as the engine's numbers, the same for every interpreter.
 *
 * Most integers stand for themselves. Any other value is a symbol, whose number lies in the top
 * quarter of the range and comes from a hash. So it is also the same in every run, unless two
 * hashes collide, in which case the later takes the next free number. */
#ifndef BT_SCRIPT_SYMBOLS_H
#define BT_SCRIPT_SYMBOLS_H

#include "base/memory_budget.h"

#include <stdint.h>

/* The first symbol of each width. */
#define WIDE_SYMBOLS (INT64_C(1) << 62)
#define NARROW_SYMBOLS (INT64_C(1) << 30)

typedef struct symbol {
    struct symbol *next;
    int64_t number;
    size_t length;
    bool is_integer; /* and the text is its digits */
    char text[];
} symbol;

typedef struct symbols symbols;

/* One thread's latest symbols, which spares it the locks. All zeros is empty. */
enum { SYMBOLS_CACHED = 1024 };
typedef struct symbol_cache {
    const symbol *entries[SYMBOLS_CACHED];
} symbol_cache;

/* NULL without memory. */
symbols *symbols_new(bt_memory_budget *memory);
void symbols_free(symbols *self);

/* `first` is one of the two above. NULL if the memory has run out. A symbol lasts as long as the
 * table. */
const symbol *symbols_add(symbols *self, symbol_cache *cache, int64_t first, const char *text,
                          size_t length, bool is_integer);
/* For a number that was given out. `cache` may be NULL. */
const symbol *symbols_find(symbols *self, symbol_cache *cache, int64_t number);

#endif
