/* Copies an instance, so that some options are in every solution and others in none. The copy is an
 * instance like any other, so no search knows of the restriction, and its units have a fingerprint
 * of their own. */
#include "cover/instance.h"

#include "base/array.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WITH = 1, WITHOUT = 2 };

typedef struct restricted_copy {
    const bt_cover *from;
    bt_cover *made;
    uint8_t *marks; /* by option */
    bt_cover_use *uses;
    size_t capacity;
} restricted_copy;

static bt_status mark(restricted_copy *self, const bt_choice *options, size_t count, uint8_t kind,
                      bt_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)options[i] - 1 >= self->from->option_count)
            return bt_fail(error, BT_BAD_INPUT,
                           "there is no option %" PRId64
                           "; they are numbered from 1, and there are %zu",
                           options[i], self->from->option_count);
        self->marks[options[i] - 1] |= kind;
    }
    return BT_OK;
}

static bt_status copy_item(restricted_copy *self, size_t item, bt_error *error)
{
    const bt_item *own = &self->from->items[item];
    const char *name = bt_cover_item_name(self->from, item);
    BT_TRY(own->primary ? bt_cover_add_primary(self->made, name, own->least, own->most, NULL, error)
                        : bt_cover_add_secondary(self->made, name, NULL, error));
    self->made->items[item].includes = own->includes;
    return BT_OK;
}

/* No name in a file has a colon. One from the library may, and is then avoided. */
static bt_status add_including_item(restricted_copy *self, size_t number, size_t *item,
                                    bt_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "with:%zu", number);
    for (size_t attempt = 2; bt_cover_find_item(self->made, name, item); attempt++)
        snprintf(name, sizeof name, "with:%zu:%zu", number, attempt);
    BT_TRY(bt_cover_add_primary(self->made, name, 1, 1, item, error));
    self->made->items[*item].includes = (uint32_t)number;
    return BT_OK;
}

/* An option that can be in no solution does not get its new item, which is then in no option. */
static bt_status copy_option(restricted_copy *self, size_t option, bt_error *error)
{
    size_t number = option + 1, item = 0;
    bool kept = !(self->marks[option] & WITHOUT), included = self->marks[option] & WITH;
    size_t count = kept ? bt_cover_option_length(self->from, number) : 0;
    BT_TRY(BT_RESERVE(self->uses, self->capacity, count + 1, error));
    for (size_t i = 0; i < count; i++)
        self->uses[i] = bt_cover_option_use(self->from, number, i);
    BT_TRY(included ? add_including_item(self, number, &item, error) : BT_OK);
    if (included && kept && bt_cover_is_usable(self->from, option))
        self->uses[count++] = (bt_cover_use){.item = item};
    BT_TRY(bt_cover_add_option(self->made, self->uses, count, error));
    return self->from->costs
               ? bt_cover_set_cost(self->made, number, self->from->costs[option], error)
               : BT_OK;
}

static bt_status copy(restricted_copy *self, bt_error *error)
{
    BT_TRY(bt_cover_new(&self->made, error));
    self->made->method = self->from->method;
    for (size_t item = 0; item < self->from->item_count; item++)
        BT_TRY(copy_item(self, item, error));
    for (size_t option = 0; option < self->from->option_count; option++)
        BT_TRY(copy_option(self, option, error));
    for (size_t item = 0; item < self->from->item_count; item++) {
        const bt_item *own = &self->from->items[item];
        bt_item *made = &self->made->items[item];
        made->excluded = own->excluded + own->options - made->options;
    }
    return BT_OK;
}

bt_status bt_cover_restrict(const bt_cover *cover, const bt_choice *with, size_t with_count,
                            const bt_choice *without, size_t without_count, bt_cover **restricted,
                            bt_error *error)
{
    restricted_copy self = {.from = cover, .marks = calloc(cover->option_count + 1, 1)};
    bt_status status =
        self.marks ? mark(&self, with, with_count, WITH, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = mark(&self, without, without_count, WITHOUT, error);
    if (status == BT_OK)
        status = copy(&self, error);
    if (status != BT_OK)
        bt_cover_free(self.made);
    *restricted = status == BT_OK ? self.made : NULL;
    free(self.marks);
    free(self.uses);
    return status;
}
