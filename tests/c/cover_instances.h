/* Random instances of exact cover, and a brute force that takes or leaves each option in turn. */
#ifndef TESTS_COVER_INSTANCES_H
#define TESTS_COVER_INSTANCES_H

#include "harness.h"

#include "base/hash.h"
#include "cover/instance.h"

enum { MOST_ITEMS = 160, MOST_OPTIONS = 1400, MOST_SOLUTIONS = 5000, LONGEST = 40, PLAIN = 1 };

typedef struct instance {
    int items, primaries, options;
    int least[MOST_ITEMS], most[MOST_ITEMS];
    struct option {
        int length, items[LONGEST], colours[LONGEST]; /* PLAIN is no colour */
    } all[MOST_OPTIONS];
} instance;

typedef struct tally {
    uint64_t count, hashes;
} tally;

static inline bool add_solution(void *context, const bt_choice *options, size_t count)
{
    tally *self = context;
    self->count++;
    self->hashes += bt_hash_bytes(options, count * sizeof *options);
    return true;
}

/* --- The brute force --- */

typedef struct attempt {
    const instance *of;
    int used[MOST_ITEMS], colour[MOST_ITEMS], last[MOST_ITEMS];
    bt_choice chosen[MOST_OPTIONS];
    size_t count;
    long steps_left;
    tally found;
    bt_solution_visit *visit;
    void *context;
} attempt;

static inline bool fits(const attempt *self, const struct option *option)
{
    bool primary = false;
    for (int i = 0; i < option->length; i++) {
        int item = option->items[i], colour = option->colours[i];
        primary |= item < self->of->primaries;
        if (self->used[item] >= self->of->most[item] &&
            (colour == PLAIN || colour != self->colour[item]))
            return false;
    }
    return primary;
}

/* An item that no later option has must have enough by now. */
static inline bool is_hopeful(const attempt *self, int number)
{
    const struct option *option = &self->of->all[number];
    for (int i = 0; i < option->length; i++)
        if (self->last[option->items[i]] == number &&
            self->used[option->items[i]] < self->of->least[option->items[i]])
            return false;
    return true;
}

static inline void extend(attempt *self, int from)
{
    for (int number = from; number < self->of->options; number++) {
        const struct option *option = &self->of->all[number];
        if (--self->steps_left < 0)
            return;
        if (fits(self, option)) {
            for (int i = 0; i < option->length; i++) {
                self->used[option->items[i]]++;
                self->colour[option->items[i]] = option->colours[i];
            }
            self->chosen[self->count++] = number + 1;
            extend(self, number + 1);
            self->count--;
            for (int i = 0; i < option->length; i++)
                self->used[option->items[i]]--;
        }
        if (!is_hopeful(self, number))
            return;
    }
    for (int item = 0; item < self->of->primaries; item++)
        if (self->used[item] < self->of->least[item])
            return;
    add_solution(&self->found, self->chosen, self->count);
    if (self->visit && self->found.count < MOST_SOLUTIONS)
        self->visit(self->context, self->chosen, self->count);
}

/* False if it would take too long. `visit` may be NULL. */
static inline bool solve_plainly(const instance *made, tally *found, bt_solution_visit *visit,
                                 void *context)
{
    attempt self = {made, .steps_left = 5000000, .visit = visit, .context = context};
    for (int number = 0; number < made->options; number++)
        for (int i = 0; i < made->all[number].length; i++)
            self.last[made->all[number].items[i]] = number;
    extend(&self, 0);
    *found = self.found;
    return self.steps_left >= 0 && found->count < MOST_SOLUTIONS;
}

/* --- Random instances --- */

typedef struct recipe {
    int primaries, secondaries, options, window;
    int ranged, density; /* in hundredths: of the items, and of a window that an option takes */
} recipe;

static inline void add_use(struct option *option, int item, int colour)
{
    for (int i = 0; i < option->length; i++)
        if (option->items[i] == item)
            return;
    option->items[option->length] = item;
    option->colours[option->length++] = colour;
}

/* Options keep to a window that moves along the items, so the brute force can close them off. */
static inline void make_instance(instance *made, recipe how, bt_random *random)
{
    *made = (instance){how.primaries + how.secondaries, how.primaries, .options = how.options};
    for (int item = 0; item < made->items; item++) {
        bool ranged = item < how.primaries && bt_random_below(random, 100) < how.ranged;
        made->least[item] = ranged ? bt_random_below(random, 3) : item < how.primaries;
        made->most[item] = ranged ? made->least[item] + bt_random_below(random, 3) : 1;
    }
    for (int number = 0; number < how.options; number++) {
        struct option *option = &made->all[number];
        int first = number * how.primaries / how.options;
        if (bt_random_below(random, 40) || !how.secondaries)
            add_use(option, first, PLAIN);
        for (int item = first + 1; option->length && item < first + how.window; item++)
            if (bt_random_below(random, 100) < how.density)
                add_use(option, item % how.primaries, PLAIN);
        for (int i = how.secondaries ? bt_random_below(random, 3) : 0; i--;) {
            int colour = PLAIN + bt_random_below(random, 4);
            add_use(option, how.primaries + bt_random_below(random, how.secondaries), colour);
        }
    }
}

static inline bt_cover *build(const instance *made)
{
    static const char *const COLOURS[] = {NULL, NULL, "red", "green", "blue"};
    bt_cover *cover;
    OK(bt_cover_new(&cover, NULL));
    for (int item = 0; item < made->items; item++) {
        char name[16];
        snprintf(name, sizeof name, "i%d", item);
        OK(item < made->primaries ? bt_cover_add_primary(cover, name, (uint64_t)made->least[item],
                                                         (uint64_t)made->most[item], NULL, NULL)
                                  : bt_cover_add_secondary(cover, name, NULL, NULL));
    }
    for (const struct option *option = made->all; option < made->all + made->options; option++) {
        bt_cover_use uses[LONGEST];
        for (int i = 0; i < option->length; i++)
            uses[i] = (bt_cover_use){(size_t)option->items[i], COLOURS[option->colours[i]]};
        OK(bt_cover_add_option(cover, uses, (size_t)option->length, NULL));
    }
    return cover;
}

#endif
