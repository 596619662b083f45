/* Keeps a variant's name in the folder of compiled rules. Another device, driver or text of the
 * kernels has another entry. */
#include "cli/subjects/variant_cache.h"

#include "base/digest.h"
#include "queens/gpu/colours/program.h"
#include "script/c/cache.h"

#include <stdlib.h>
#include <string.h>

static const char KIND[] = "variant";

static bt_fingerprint key_of(const bt_device *device)
{
    bt_fingerprint key = device->model;
    bt_digest_text(&key, (const char *)bt_colours_source);
    return key;
}

static bool get_from(cache *store, const bt_device *device, bt_variant *variant, buffer *name)
{
    return cache_get(store, key_of(device), KIND, name) && name->length &&
           !name->bytes[name->length - 1] && bt_variant_find(name->bytes, variant) &&
           bt_team_suits(variant->team, device);
}

static bool put_into(cache *store, const bt_device *device, bt_variant *variant, buffer *name)
{
    return cache_make_workspace(store, NULL) == BT_OK &&
           buffer_add_word(name, NULL, "%s", bt_variant_name_of(*variant).text) == BT_OK &&
           cache_put(store, key_of(device), KIND, name, NULL) == BT_OK;
}

typedef bool cache_use(cache *store, const bt_device *device, bt_variant *variant, buffer *name);

static bool try_each_place(cache_use *use, const bt_device *device, bt_variant *variant)
{
    bool done = false;
    for (cache_place place = 0; !done && place < CACHE_FOR_ONE_RUN; place++) {
        cache store;
        buffer name = {0};
        done = cache_open(&store, place, NULL) == BT_OK && use(&store, device, variant, &name);
        cache_close(&store);
        free(name.bytes);
    }
    return done;
}

bool variant_cache_get(const bt_device *device, bt_variant *variant)
{
    return try_each_place(get_from, device, variant);
}

bool variant_cache_put(const bt_device *device, bt_variant variant)
{
    return try_each_place(put_into, device, &variant);
}
