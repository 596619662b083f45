/* Records the inputs that rules have read, in a list that only grows, with a search tree by
 * name. One lock guards both, and an input never moves once it is added. */
#include "base/inputs.h"

#include "base/array.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const bt_input *)one)->name, ((const bt_input *)other)->name);
}

void bt_inputs_close(bt_inputs *self)
{
    while (self->count) {
        tdelete(self->items[--self->count], &self->by_name, compare_names);
        free(self->items[self->count]);
    }
    free((void *)self->items);
    pthread_mutex_destroy(&self->lock);
}

static bt_input *copy_of(bt_input input)
{
    bt_input *copy =
        malloc(sizeof *copy + strlen(input.name) + strlen(input.digest) + strlen(input.path) + 3);
    if (!copy)
        return NULL;
    char *name = (char *)(copy + 1), *digest = stpcpy(name, input.name) + 1;
    char *path = stpcpy(digest, input.digest) + 1;
    stpcpy(path, input.path);
    *copy = (bt_input){name, digest, path};
    return copy;
}

static bt_status add(bt_inputs *self, bt_input input, bool *differs, bt_error *error)
{
    bt_input **known = (bt_input **)tfind(&input, &self->by_name, compare_names);
    *differs = known && strcmp((*known)->digest, input.digest) != 0;
    if (known)
        return BT_OK;
    BT_TRY(bt_array_grow((void *)&self->items, &self->capacity, self->count + 1, sizeof(void *),
                         error));
    bt_input *copy = copy_of(input);
    if (!copy || !tsearch(copy, &self->by_name, compare_names)) {
        free(copy);
        return bt_fail_memory(error);
    }
    self->items[self->count++] = copy;
    return BT_OK;
}

bt_status bt_inputs_add(bt_inputs *self, bt_input input, bool *differs, bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    bt_status status = add(self, input, differs, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

const bt_input *bt_inputs_at(bt_inputs *self, size_t index)
{
    if (!self)
        return NULL;
    pthread_mutex_lock(&self->lock);
    const bt_input *input = index < self->count ? self->items[index] : NULL;
    pthread_mutex_unlock(&self->lock);
    return input;
}

bt_status bt_inputs_confirm(bt_inputs *self, const bt_input *input, bool *differs, bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool known = tfind(input, &self->by_name, compare_names);
    pthread_mutex_unlock(&self->lock);
    if (!known)
        BT_TRY(self->read_again(self->context, input, error));
    return bt_inputs_add(self, *input, differs, error);
}
