/* A greedy set cover. It takes all the largest groups that it meets, then the next largest, and so
 * on. Outer rows have the most open squares, so those are the first to be tried as last rows. */
#include "queens/gpu/colours/siblings.h"

#include "base/bits.h"

#include <assert.h>

enum { SLOTS = 1 << BT_OUTER_ROWS_MAX };

typedef struct family_cover {
    const bt_line_order *outwards;
    bt_line_set varying;          /* the rows in which the sets differ */
    uint32_t slots[BT_GPU_LINES]; /* by row: a bit for each of those */
    uint8_t waiting[SLOTS]; /* by the sum of a set's slots: its place plus 1, until it is covered */
} family_cover;

uint64_t bt_rows_listed(const bt_line_order *outwards, bt_line_set rows)
{
    uint64_t list = 0;
    for (int i = outwards->count; i--;)
        if (rows >> outwards->index[i] & 1)
            list = list << 4 | (uint64_t)outwards->index[i];
    return list;
}

static uint32_t slot_of(const family_cover *self, bt_line_set rows)
{
    uint32_t slot = 0;
    for (rows &= self->varying; rows; rows &= rows - 1)
        slot |= self->slots[bt_bits_first(rows)];
    return slot;
}

/* Takes `size` waiting sets that have this prefix, if there are so many. */
static bool take_siblings(family_cover *self, bt_line_set prefix, uint32_t size, bt_siblings *made)
{
    uint32_t slot = slot_of(self, prefix);
    *made = (bt_siblings){0};
    for (int i = self->outwards->count; i-- && made->count < size;) {
        int row = self->outwards->index[i];
        if (!(prefix >> row & 1) && self->slots[row] && self->waiting[slot | self->slots[row]]) {
            made->last_rows[made->count] = (uint8_t)row;
            made->sets[made->count++] = self->waiting[slot | self->slots[row]] - 1U;
        }
    }
    if (made->count < size)
        return false;
    for (uint32_t i = 0; i < BT_SIBLINGS_MAX; i++) {
        made->sets[i] = made->sets[i < size ? i : 0];
        self->waiting[slot | self->slots[made->last_rows[i < size ? i : 0]]] = 0;
    }
    made->prefix = bt_rows_listed(self->outwards, prefix);
    return true;
}

/* Its last row is the outermost, or any row if it has none. */
static bt_siblings lone_set(const bt_line_order *outwards, bt_line_set rows, uint32_t place)
{
    uint64_t list = bt_rows_listed(outwards, rows);
    return (bt_siblings){.prefix = list,
                         .count = 1,
                         .last_rows = {rows ? list >> 4 * (bt_bits_count(rows) - 1) & 15 : 0},
                         .sets = {place, place, place, place}};
}

uint32_t bt_siblings_find(const bt_line_order *outwards, const bt_line_set *family, size_t count,
                          uint32_t most, bt_siblings *siblings)
{
    assert(count > 0 && count <= BT_GPU_FAMILY && most > 0 && most <= BT_SIBLINGS_MAX);
    family_cover self = {.outwards = outwards};
    for (size_t i = 0; i < count; i++)
        self.varying |= family[i] ^ family[0];
    assert(bt_bits_count(self.varying) <= BT_OUTER_ROWS_MAX);
    for (bt_line_set rest = self.varying, slot = 1; rest; rest &= rest - 1, slot *= 2)
        self.slots[bt_bits_first(rest)] = slot;
    for (size_t i = 0; i < count; i++)
        self.waiting[slot_of(&self, family[i])] = (uint8_t)(i + 1);

    uint32_t found = 0;
    bt_siblings made;
    for (uint32_t size = most; size > 1; size--)
        for (int i = outwards->count; i--;) {
            bt_line_set last = self.varying & 1U << outwards->index[i];
            for (size_t set = 0; set < count; set++)
                if (family[set] & last && take_siblings(&self, family[set] ^ last, size, &made))
                    siblings[found++] = made;
        }
    for (uint32_t set = 0; set < count; set++)
        if (self.waiting[slot_of(&self, family[set])])
            siblings[found++] = lone_set(outwards, family[set], set);
    assert(found > 0 && found <= count);
    return found;
}
