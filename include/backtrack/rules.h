/* For a file of rules in C, which `backtrack VERB mine.c [ARG...]` compiles together with its
 * search. docs/c_rules.md lists the functions that such a file defines.
 *
 * The command supplies all that is declared here. None of it is in the library. */
#ifndef BACKTRACK_RULES_H
#define BACKTRACK_RULES_H

#include <backtrack/game.h>
#include <backtrack/search.h>

#include <stdio.h>

/* --- For `choices` and `moves`. If the list turns out too short, they are called again. --- */

static inline void bt_offer(bt_choices *list, bt_choice choice)
{
    if (__builtin_expect(list->length < list->capacity, 1))
        list->items[list->length] = choice;
    list->length++;
}

/* Offers the numbers from `first` to `last`, if there are any. It writes many at a time, which
 * spares the processor from guessing how many there are. */
static inline void bt_offer_range(bt_choices *list, bt_choice first, bt_choice last)
{
    if (first > last)
        return;
    uint64_t span = (uint64_t)last - (uint64_t)first, at = list->length;
    size_t count = span >> 40 ? (size_t)1 << 40 : (size_t)span + 1; /* no memory holds more */
    list->length += count;
    if (__builtin_expect(list->length + 32 > list->capacity, 0))
        for (size_t i = 0; i < count && list->length <= list->capacity; i++)
            list->items[at + i] = (bt_choice)((uint64_t)first + i);
    else
        for (size_t done = 0; done < count; done += 32)
            for (size_t i = 0; i < 32; i++)
                list->items[at + done + i] = (bt_choice)((uint64_t)first + done + i);
}

/* Offers the number of each bit that is set, from the lowest. It too writes several at a time. */
static inline void bt_offer_bits(bt_choices *list, uint64_t bits)
{
    size_t count = (size_t)__builtin_popcountll(bits), at = list->length;
    list->length += count;
    if (__builtin_expect(list->length + 4 > list->capacity, 0))
        for (; bits && at < list->capacity; bits &= bits - 1)
            list->items[at++] = __builtin_ctzll(bits);
    else
        for (; bits; at += 4)
            for (size_t i = 0; i < 4; i++, bits &= bits - 1)
                list->items[at + i] = bits ? __builtin_ctzll(bits) : 64;
}

/* --- For `start`. Arguments count from 1, and any after the last that is asked for are refused.
 * --- */

/* NULL if it was not given. */
const char *bt_argument(int number);
/* `usual` if it was not given. Anything but an integer within the limits is refused. */
int bt_integer_argument(int number, int usual, int least, int most);

/* Ends the command with exit 2, and a message that is written as by printf. Any of the rules'
 * functions may call it. */
__attribute__((noreturn, format(printf, 1, 2))) void bt_refuse(const char *format, ...);

/* --- What the rules say of themselves, as in BT_DECLARE(.goal = BT_GOAL_MAX); --- */

typedef struct bt_declarations {
    bt_goal goal; /* these three are as in bt_problem */
    bool ordered_by_bound, never_extends;
    const char *players[2]; /* of a game */
} bt_declarations;

#define BT_DECLARE(...) const bt_declarations bt_declared = {__VA_ARGS__}

#endif
