/* Alpha-beta with a null window, on an explicit stack, for rules that may be slow and may repeat
 * positions. Children are made only as they are needed, unless move_order.c says that it pays to
 * look at them all first. Threads share the work as in Weill's ABDADA.
 *
 * Endless play has the margin 0. So under an open target one player, the attacker, needs the game
 * to end, and a repetition holds for the other. The attacker's successes never rest on a
 * repetition. A position that holds by a return to the stack is only marked, as in Tarjan's
 * algorithm for strongly connected components. The marks become entries of the table once all that
 * they rest on has held too, and are dropped if it falls. */
#include "game/learning_search.h"

#include "base/array.h"
#include "base/intern.h"
#include "base/machine.h"
#include "game/move_order.h"

#include <assert.h>

enum { SHARED_WORK = 64 }; /* the least that a child must seem to take, to be claimed */

typedef struct child {
    bt_move move;
    bool made, again, examined, deferred;
    int turn;
    uint32_t replies, reply_count; /* in `moves`, once it has been examined */
    uint32_t slot;                 /* of its position and key */
    float promise;
    bt_rating_range range;
} child;

typedef struct frame {
    size_t own;                 /* among the children; the root is the first */
    size_t first, current, end; /* its own children */
    size_t moves_before;
    bt_rating target;
    bt_rating best; /* the highest upper bound of the children so far, or the lower bound found */
    bt_move move;
    bool second, in_trial, began_trial;
    bt_ordering ordering;
    uint32_t mark, lowest; /* its own number, and the lowest that it rests on */
    uint64_t work_before;
} frame;

struct bt_learning_search {
    bt_game game;
    size_t key_words, slot_words;
    const bt_rating_question *question;
    bool opened, marks_positions;
    size_t horizon;

    frame *frames;
    child *children;
    bt_word *slots;
    bt_move *moves;
    size_t depth, move_count; /* the first is that of the top frame */
    size_t frames_capacity, children_capacity, slots_capacity, moves_capacity;
    bt_intern_table
        marks; /* the keys on the stack, and those that hold so far; attackers' in group 1 */

    bt_move_order order;
    uint64_t work;
    bt_search_report report;
};

bt_learning_search *bt_learning_search_new(const bt_game *game)
{
    bt_learning_search *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->game = *game;
    self->key_words = bt_game_key_words(game);
    self->slot_words = game->words + (game->hints.key ? self->key_words : 0);
    return self;
}

void bt_learning_search_free(bt_learning_search *search)
{
    if (!search)
        return;
    free(search->frames);
    free(search->children);
    free(search->slots);
    free(search->moves);
    bt_intern_table_close(&search->marks);
    free(search);
}

void bt_learning_search_start(bt_learning_search *search, const bt_rating_question *question)
{
    assert(question->is_open || !search->game.score);
    search->question = question;
    search->opened = false;
}

/* --- The table --- */

static bt_status read_range(void *range, bt_memo_value value, bt_error *error)
{
    (void)error;
    assert(value.length * sizeof *value.words == sizeof(bt_rating_range));
    memcpy(range, value.words, sizeof(bt_rating_range));
    return BT_OK;
}

static void narrow_by_table(bt_memo *table, bt_key key, bt_rating_range *range)
{
    bt_rating_range known = *range;
    bool hit;
    bt_memo_read(table, key, read_range, &known, &hit, NULL);
    range->low = known.low > range->low ? known.low : range->low;
    range->high = known.high < range->high ? known.high : range->high;
}

static void store(bt_memo *table, bt_key key, bt_rating_range range)
{
    bt_limb words[sizeof range / sizeof(bt_limb)];
    memcpy(words, &range, sizeof range);
    bt_memo_write(table, key, (bt_memo_value){.words = words, .length = BT_LENGTH(words)});
}

/* --- Children --- */

static bt_word *position_of(const bt_learning_search *self, const child *at)
{
    return self->slots + at->slot * self->slot_words;
}

static bt_key key_of(const bt_learning_search *self, const child *at)
{
    return (bt_key){.bytes = position_of(self, at) + self->slot_words - self->key_words,
                    .length = self->key_words * sizeof(bt_word)};
}

static void describe(bt_learning_search *self, child *at)
{
    const bt_game *game = &self->game;
    bt_word *position = position_of(self, at);
    at->turn = game->turn ? game->turn(game->rules, position) : 0;
    if (game->hints.key)
        game->hints.key(game->rules, position, position + game->words);
    at->range = bt_rating_range_of(game);
    at->made = true;
    self->work += game->hints.key ? 2 : 1;
}

static void make(bt_learning_search *self, const frame *top, child *at)
{
    const child *parent = &self->children[top->own];
    self->game.apply(self->game.rules, position_of(self, parent), at->move, position_of(self, at));
    describe(self, at);
    at->again = at->turn && at->turn == parent->turn;
}

static bt_status list_replies(bt_learning_search *self, child *at, bt_error *error)
{
    const bt_game *game = &self->game;
    BT_TRY(
        BT_RESERVE(self->moves, self->moves_capacity, self->move_count + game->most_moves, error));
    at->replies = (uint32_t)self->move_count;
    at->reply_count =
        (uint32_t)game->moves(game->rules, position_of(self, at), self->moves + at->replies);
    self->move_count += at->reply_count;
    self->work += 1 + at->reply_count / 4;
    if (!at->reply_count) {
        BT_TRY(bt_game_final_rating(game, position_of(self, at), &at->range.low, error));
        at->range.high = at->range.low;
    }
    return BT_OK;
}

/* Finds out whether the game is over. A position where it is not lies a ply from any end. */
static bt_status examine(bt_learning_search *self, child *at, bool with_replies, bt_error *error)
{
    const bt_game *game = &self->game;
    bt_rating rating;
    if (!at->examined) {
        at->examined = true;
        self->work += game->result || game->score;
        if (bt_game_is_over(game, position_of(self, at), &rating)) {
            bool valid = llabs(rating) <= bt_rating_range_of(game).high;
            at->range = (bt_rating_range){.low = rating, .high = rating};
            return valid ? BT_OK
                         : bt_game_final_rating(game, position_of(self, at), &rating, error);
        }
    }
    if (!with_replies || at->reply_count)
        return BT_OK;
    BT_TRY(list_replies(self, at, error));
    bt_rating most = bt_rating_range_of(game).high - (at->reply_count > 0);
    at->range.low = at->range.low < -most ? -most : at->range.low;
    at->range.high = at->range.high > most ? most : at->range.high;
    return BT_OK;
}

/* Applies a child's range to its parent. True if that leaves the child open. */
static bool stays_open(frame *top, const child *at)
{
    bt_rating low = bt_rating_back(at->again ? at->range.low : at->range.high, at->again);
    bt_rating high = bt_rating_back(at->again ? at->range.high : at->range.low, at->again);
    if (low < top->target && high >= top->target)
        return true;
    bt_rating known = low >= top->target ? low : high;
    top->move = known > top->best ? at->move : top->move;
    top->best = known > top->best ? known : top->best;
    return false;
}

static bt_rating child_target(const bt_learning_search *self, const frame *top, const child *at)
{
    bt_rating target = top->target + (self->question->is_open ? 0 : top->target > 0 ? 1 : -1);
    return at->again ? target : 1 - target;
}

/* --- Ordering --- */

static bt_move_context context_of(const bt_learning_search *self, const frame *top)
{
    return (bt_move_context){.ply = (size_t)(top - self->frames),
                             .second = top->second,
                             .last = self->children[top->own].move};
}

/* Brings the most promising of the children from `from` on to the front, and keeps the others in
 * their order. Most positions need only their first child, so the rest stay unsorted. */
static child *most_promising(bt_learning_search *self, const frame *top, size_t from)
{
    child *first = &self->children[from], *best = first;
    for (child *other = first + 1; other < self->children + top->end; other++)
        best = other->promise > best->promise ? other : best;
    if (best != first) {
        child chosen = *best;
        memmove(first + 1, first, (size_t)(best - first) * sizeof *first);
        *first = chosen;
    }
    return first;
}

/* Drops the children that a stage settles. The stages are the table, the game's end, and the
 * replies. The root goes through them all, to take the quickest of the wins that it sees. */
static bt_status sift(bt_learning_search *self, frame *top, int stage, bt_error *error)
{
    size_t kept = top->first;
    for (size_t i = top->first; i < top->end && (top->best < top->target || !self->depth); i++) {
        child *at = &self->children[i];
        if (!stage) {
            make(self, top, at);
            narrow_by_table(self->question->table, key_of(self, at), &at->range);
        } else {
            BT_TRY(examine(self, at, stage == 2, error));
        }
        if (stays_open(top, at))
            self->children[kept++] = *at;
    }
    top->end = kept;
    return BT_OK;
}

/* What is added to a move's promise if it keeps the turn, and taken off for each reply. It
 * outweighs all that has been learnt of the move. */
static const float DECISIVE = 4;

static bt_status look_ahead(bt_learning_search *self, frame *top, bt_error *error)
{
    bool by_replies = top->ordering == BT_ORDER_REPLIES;
    if (top->ordering != BT_ORDER_GIVEN)
        for (size_t i = top->first; i + 1 < bt_min(top->end, top->first + 4); i++)
            most_promising(self, top, i);
    BT_TRY(sift(self, top, 0, error));
    BT_TRY(sift(self, top, 1, error));
    if (by_replies && top->end - top->first > 1)
        BT_TRY(sift(self, top, 2, error));
    for (child *at = self->children + top->first; at < self->children + top->end; at++)
        if (at->again)
            at->promise += DECISIVE;
        else if (by_replies)
            at->promise -= DECISIVE * (float)at->reply_count;
    return BT_OK;
}

/* --- The stack --- */

static size_t stack_bytes(const bt_learning_search *self, size_t children)
{
    return self->depth * sizeof(frame) + self->move_count * sizeof(bt_move) +
           children * (sizeof(child) + self->slot_words * sizeof(bt_word)) +
           bt_intern_table_bytes(&self->marks);
}

/* A frame's slots start where its children do, and its children never lie past its last slot. */
static bt_status add_children(bt_learning_search *self, frame *top, bt_error *error)
{
    size_t count = self->children[top->own].reply_count;
    top->current = top->first;
    top->end = top->first + count;
    if (stack_bytes(self, top->end) > self->question->memory || top->end > UINT32_MAX / 2)
        return bt_fail_depth(error, self->depth);
    BT_TRY(BT_RESERVE(self->children, self->children_capacity, top->end, error));
    BT_TRY(BT_RESERVE(self->slots, self->slots_capacity, top->end * self->slot_words, error));
    const bt_move *moves = self->moves + self->children[top->own].replies;
    bt_move_context context = context_of(self, top);
    for (size_t i = 0; i < count; i++)
        self->children[top->first + i] =
            (child){.move = moves[i],
                    .slot = (uint32_t)(top->first + i),
                    .promise = top->ordering == BT_ORDER_GIVEN
                                   ? 0
                                   : bt_move_order_promise(&self->order, context, moves[i]) -
                                         (float)i / (float)count};
    return BT_OK;
}

static bt_status open_frame(bt_learning_search *self, frame made, bt_error *error)
{
    if (self->depth >= self->horizon)
        return bt_fail(error, BT_BAD_INPUT,
                       "a line of play outlasted the game's horizon; if the field 'horizon' means "
                       "something else, rename it");
    BT_TRY(BT_RESERVE(self->frames, self->frames_capacity, self->depth + 1, error));
    frame *top = &self->frames[self->depth];
    *top = made;
    top->best = INT64_MIN;
    top->lowest = UINT32_MAX;
    top->moves_before = self->move_count;
    top->work_before = self->work;
    if (!top->in_trial)
        top->in_trial = top->began_trial =
            bt_move_order_begins_trial(&self->order, self->depth, &top->ordering);
    self->report.nodes++;
    self->report.deepest = bt_max(self->report.deepest, self->depth);
    bt_key key = key_of(self, &self->children[top->own]);
    if (self->marks_positions)
        BT_TRY(bt_intern_table_add_bytes(&self->marks, top->target > 0, key.bytes, key.length,
                                         &top->mark, error));
    BT_TRY(add_children(self, top, error));
    bool looks =
        !self->depth || bt_move_order_looks_ahead(&self->order, self->depth, top->end - top->first);
    return looks ? look_ahead(self, top, error) : BT_OK;
}

static bt_status open_root(bt_learning_search *self, bt_error *error)
{
    const bt_game *game = &self->game;
    const bt_rating_question *asked = self->question;
    self->depth = self->move_count = 0;
    bt_intern_table_truncate(&self->marks, 0);
    self->horizon =
        game->hints.horizon ? game->hints.horizon(game->rules, asked->position) : SIZE_MAX;
    self->marks_positions = asked->is_open && !game->hints.horizon;
    BT_TRY(BT_RESERVE(self->children, self->children_capacity, 1, error));
    BT_TRY(BT_RESERVE(self->slots, self->slots_capacity, self->slot_words, error));
    self->children[0] = (child){0};
    bt_words_copy(self->slots, asked->position, game->words);
    describe(self, self->children);
    BT_TRY(list_replies(self, self->children, error));
    self->opened = true;
    return open_frame(self, (frame){.first = 1, .target = asked->target}, error);
}

static bt_status push_frame(bt_learning_search *self, bt_error *error)
{
    const frame *top = &self->frames[self->depth++];
    const child *at = &self->children[top->current];
    return open_frame(self,
                      (frame){.own = top->current,
                              .first = top->first + self->children[top->own].reply_count,
                              .target = child_target(self, top, at),
                              .second = top->second == at->again,
                              .in_trial = top->in_trial,
                              .ordering = top->ordering},
                      error);
}

/* --- Repetitions --- */

/* The least that says that the defender holds. */
static bt_rating_range holding_range(const bt_learning_search *self, bt_rating target)
{
    bt_rating_range range = bt_rating_range_of(&self->game);
    *(target > 0 ? &range.high : &range.low) = target - (target > 0);
    return range;
}

static bool is_marked(bt_learning_search *self, frame *top, child *at)
{
    bt_rating target = child_target(self, top, at);
    bt_key key = key_of(self, at);
    uint32_t mark;
    if (!self->marks_positions ||
        !bt_intern_table_find_bytes(&self->marks, target > 0, key.bytes, key.length, &mark))
        return false;
    self->report.repetitions++;
    top->lowest = (uint32_t)bt_min(top->lowest, mark);
    at->range = holding_range(self, target);
    return true;
}

static void confirm_marks(const bt_learning_search *self, const frame *done)
{
    const bt_intern_table *marks = &self->marks;
    bt_rating attack = done->target > 0 ? done->target : 1 - done->target;
    for (size_t mark = done->mark + 1; mark < marks->count; mark++) {
        bt_key key = {.bytes = bt_intern_table_text(marks, mark),
                      .length = bt_intern_table_length(marks, mark)};
        bt_rating_range range = holding_range(self, marks->names[mark].group ? attack : 1 - attack);
        narrow_by_table(self->question->table, key, &range);
        store(self->question->table, key, range);
    }
}

/* Says whether the frame's bound is the position's own. Marks are dropped if memory is short, which
 * only means that they are found again. */
static bool settle_marks(bt_learning_search *self, const frame *done)
{
    bool holds = (done->best >= done->target) == (done->target <= 0);
    bool own = !holds || done->lowest >= done->mark;
    if (holds && own)
        confirm_marks(self, done);
    if (!own)
        self->frames[self->depth].lowest = (uint32_t)bt_min(done[-1].lowest, done->lowest);
    if (own || stack_bytes(self, done->first) > self->question->memory / 2)
        bt_intern_table_truncate(&self->marks, done->mark);
    return own;
}

/* --- The search --- */

static _Atomic uint32_t *claim_of(const bt_learning_search *self, size_t ply, const child *at,
                                  uint32_t *tag)
{
    if (!self->question->claims || !bt_move_order_looks_ahead(&self->order, ply + 1, SHARED_WORK))
        return NULL;
    uint64_t hash = bt_words_hash(key_of(self, at).bytes, self->key_words);
    *tag = (uint32_t)(hash >> 16) | 1;
    return &self->question->claims[bt_hash_place(hash, BT_LEARNING_CLAIMS)];
}

/* Puts off a child that another thread is searching, unless it is the first. */
static bool is_put_off(const bt_learning_search *self, const frame *top, child *at)
{
    uint32_t tag = 0;
    _Atomic uint32_t *claim = claim_of(self, self->depth, at, &tag);
    if (!claim || atomic_exchange_explicit(claim, tag, memory_order_relaxed) != tag ||
        top->current == top->first || at->deferred)
        return false;
    at->deferred = true;
    at->promise -= 1e6F;
    return true;
}

static void leave_child(bt_learning_search *self, frame *top)
{
    const child *at = &self->children[top->current++];
    if (top->best < top->target)
        return;
    bt_move_context context = context_of(self, top);
    for (const child *tried = self->children + top->first; tried <= at; tried++)
        bt_move_order_note_move(&self->order, context, tried->move, tried == at);
}

static void pop_frame(bt_learning_search *self)
{
    const frame *done = &self->frames[self->depth--];
    child *own = &self->children[done->own];
    uint64_t work = self->work - done->work_before;
    *(done->best >= done->target ? &own->range.low : &own->range.high) = done->best;
    if (!self->marks_positions || settle_marks(self, done))
        store(self->question->table, key_of(self, own), own->range);
    bt_move_order_note_position(&self->order, self->depth + 1, work);
    if (done->began_trial)
        bt_move_order_end_trial(&self->order, done->ordering, work);
    self->move_count = done->moves_before;
    bool open = stays_open(&self->frames[self->depth], own);
    assert(!open && "a search settles its target");
    (void)open;
    leave_child(self, &self->frames[self->depth]);
}

static bt_status take_child(bt_learning_search *self, frame *top, bt_error *error)
{
    child *at = most_promising(self, top, top->current);
    bool looked_up = at->made && top->current == top->first;
    if (!at->made)
        make(self, top, at);
    if (!looked_up)
        narrow_by_table(self->question->table, key_of(self, at), &at->range);
    if (stays_open(top, at) && !is_marked(self, top, at))
        BT_TRY(examine(self, at, true, error));
    if (!stays_open(top, at))
        leave_child(self, top);
    else if (!is_put_off(self, top, at))
        return push_frame(self, error);
    return BT_OK;
}

/* Gives up the lowest line on the stack that another thread has settled meanwhile. */
static void drop_settled(bt_learning_search *self)
{
    for (size_t depth = 0; depth < bt_min(self->depth, BT_ORDER_PLIES); depth++) {
        frame *at = &self->frames[depth];
        child *own = &self->children[at->current];
        narrow_by_table(self->question->table, key_of(self, own), &own->range);
        if (stays_open(at, own))
            continue;
        if (self->marks_positions)
            bt_intern_table_truncate(&self->marks, at[1].mark);
        self->move_count = at[1].moves_before;
        self->depth = depth;
        at->current++;
    }
}

static bt_status advance(bt_learning_search *self, uint64_t until, bt_error *error)
{
    if (!self->opened)
        BT_TRY(open_root(self, error));
    if (self->question->claims)
        drop_settled(self);
    while (self->work < until) {
        frame *top = &self->frames[self->depth];
        if (top->best < top->target && top->current < top->end)
            BT_TRY(take_child(self, top, error));
        else if (self->depth)
            pop_frame(self);
        else
            return BT_OK;
    }
    return BT_END;
}

bt_status bt_learning_search_advance(bt_learning_search *search, uint64_t work,
                                     bt_search_report *report, bt_error *error)
{
    uint64_t before = search->work;
    search->report = (bt_search_report){0};
    bt_status status = advance(search, before + work, error);
    *report = search->report;
    report->work = search->work - before;
    BT_TRY(bt_game_fault(&search->game, error));
    if (status != BT_OK && status != BT_END)
        return status;
    const frame *root = search->frames;
    bool searching = root->best < root->target && root->current < root->end;
    report->bound = root->best;
    report->move = searching ? search->children[root->current].move : root->move;
    return status;
}
