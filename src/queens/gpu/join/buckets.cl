/* Gives each bucket of halves its place in its list, by a prefix sum. One kernel adds up each
 * tile of buckets, the host turns those sums into the tiles' places, and another kernel shares
 * each tile out.
 *
 * Buckets lie in the order of the Gray code, where neighbours differ in one bit. So the halves
 * of a block have most of their key in common, wherever the block begins. */

/* An item's stretch of a tile. */
typedef struct stretch {
    global bucket *buckets;
    uint first, end, which;
} stretch;

INLINE stretch find_stretch(global const bt_join_descriptor *descriptor, uint group,
                            global bucket *buckets)
{
    uint bits = min(descriptor->key_bits, (uint)BT_TILE_BITS),
         tiles = 1U << (descriptor->key_bits - bits);
    uint which = group / tiles, start = group % tiles << bits, item = (uint)get_local_id(0);
    stretch found = {buckets + descriptor->halves[which].first_bucket,
                     start + (item << bits) / GROUP, start + ((item + 1) << bits) / GROUP, which};
    return found;
}

INLINE global bucket *bucket_at(const stretch *own, uint place)
{
    return &own->buckets[place ^ place >> 1];
}

INLINE uint room_for(const stretch *own, uint halves)
{
    return own->which == TOP ? halves : (halves + BT_CHUNK - 1) / BT_CHUNK * BT_CHUNK;
}

/* For the whole group: the room that the stretches take, up to and with this item's. */
INLINE uint room_so_far(const stretch *own, local uint *sums)
{
    uint item = (uint)get_local_id(0), room = 0;
    for (uint place = own->first; place < own->end; place++)
        room += room_for(own, bucket_at(own, place)->end);
    for (uint reach = 1; reach <= GROUP; reach *= 2) {
        sums[item] = room;
        barrier(CLK_LOCAL_MEM_FENCE);
        room += item >= reach ? sums[item - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return room;
}

KERNEL(GROUP) add_tiles(PARAMETERS)
{
    local uint sums[GROUP];
    assignment at = find_assignment(descriptors, joins, BT_STAGE_TILES, first_group);
    stretch own = find_stretch(&descriptors[at.join], at.group, buckets);
    uint room = room_so_far(&own, sums);
    if (get_local_id(0) == GROUP - 1)
        tiles[first_group + get_group_id(0)] = room;
    report_group_done(&reports[at.join].groups);
}

KERNEL(GROUP) place_buckets(PARAMETERS)
{
    local uint sums[GROUP];
    assignment at = find_assignment(descriptors, joins, BT_STAGE_TILES, first_group);
    stretch own = find_stretch(&descriptors[at.join], at.group, buckets);
    uint end = tiles[first_group + get_group_id(0)] + room_so_far(&own, sums);
    for (uint place = own.end; place > own.first; place--) {
        global bucket *each = bucket_at(&own, place - 1);
        end -= room_for(&own, each->end);
        each->start = each->end = end;
    }
    report_group_done(&reports[at.join].groups);
}
