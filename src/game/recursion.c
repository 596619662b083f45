/* Zermelo's good and bad positions, as a loop over an explicit stack. See Jeff Erickson,
 * Algorithms, section 2.2.
 *
 * Frame d holds the position after d moves. A return to a position on the stack counts as a draw.
 * That is exact for the first position, because the quickest win never repeats one. */
#include "game/recursion.h"

#include "base/array.h"
#include "game/game.h"
#include "search/memo.h"

#include <assert.h>
#include <stdlib.h>

enum { CHAINS = 1 << 14 };

typedef struct frame {
    size_t first, current, end; /* its moves */
    bt_rating best;
    bool again;             /* its mover made the move that led here */
    size_t lowest_repeated; /* the lowest frame that a repetition below this one returned to */
    bool cut;               /* the limit on the depth was met here or below */
    size_t chained;         /* one more than the last frame with a like hash, or 0 */
} frame;

typedef enum phase { ENTER, ANNOUNCE, RETURN } phase;

struct bt_recursion {
    bt_game game;
    bool value_only;
    phase phase;
    size_t depth, ceiling, memory;
    frame *frames;
    bt_word *positions;
    bt_move *moves;
    size_t frames_capacity, positions_capacity, moves_capacity;
    bt_game_event event;
    bt_memo *memo;     /* optional: ratings by position */
    bt_solver *solver; /* optional: for the positions at the limit of depth */
    bt_run *run;
    bool recalled, solved;
    size_t chains[CHAINS]; /* the open frames by hash, each as one more than its number */
};

bt_status bt_recursion_new(const bt_game *game, const bt_word *position, bool value_only,
                           bt_recursion **recursion, bt_error *error)
{
    *recursion = NULL;
    bt_word *root = NULL;
    BT_TRY(bt_game_root(game, position, &root, error));
    bt_recursion *self = calloc(1, sizeof *self);
    frame *first = calloc(1, sizeof *first);
    if (!self || !first) {
        free(root);
        free(self);
        free(first);
        return bt_fail_memory(error);
    }
    self->game = *game;
    self->value_only = value_only && !game->score;
    self->ceiling = self->memory = SIZE_MAX;
    self->frames = first;
    self->frames_capacity = 1;
    self->positions = root;
    self->positions_capacity = game->words;
    *recursion = self;
    return BT_OK;
}

void bt_recursion_free(bt_recursion *recursion)
{
    if (!recursion)
        return;
    bt_memo_free(recursion->memo);
    bt_solver_free(recursion->solver);
    free(recursion->frames);
    free(recursion->positions);
    free(recursion->moves);
    free(recursion);
}

void bt_recursion_limit_depth(bt_recursion *recursion, size_t depth)
{
    recursion->ceiling = depth;
}

void bt_recursion_limit_memory(bt_recursion *recursion, size_t bytes)
{
    recursion->memory = bytes;
}

bt_status bt_recursion_remember(bt_recursion *recursion, size_t memory, bt_error *error)
{
    assert(!recursion->memo);
    return (recursion->memo = bt_memo_new(memory, 1)) ? BT_OK : bt_fail_memory(error);
}

bool bt_recursion_has_recalled(const bt_recursion *recursion)
{
    return recursion->recalled;
}

bt_status bt_recursion_solve_leaves(bt_recursion *recursion, bt_run *run, bt_error *error)
{
    assert(!recursion->solver);
    recursion->run = run;
    return bt_solver_new(&recursion->game, &recursion->solver, error);
}

bool bt_recursion_has_solved(const bt_recursion *recursion)
{
    return recursion->solved;
}

static bt_word *position_at(const bt_recursion *self, size_t depth)
{
    return self->positions + depth * self->game.words;
}

static size_t *top_chain(bt_recursion *self)
{
    uint64_t hash = bt_words_hash(position_at(self, self->depth), self->game.words);
    return &self->chains[bt_hash_place(hash, CHAINS)];
}

/* The frame that holds the top position already, or the top itself. */
static size_t find_repetition(bt_recursion *self)
{
    for (size_t link = *top_chain(self); link; link = self->frames[link - 1].chained)
        if (bt_words_equal(position_at(self, link - 1), position_at(self, self->depth),
                           self->game.words))
            return link - 1;
    return self->depth;
}

static bt_key top_key(const bt_recursion *self)
{
    return (bt_key){.bytes = position_at(self, self->depth),
                    .length = self->game.words * sizeof(bt_word)};
}

static bt_status read_rating(void *rating, bt_memo_value value, bt_error *error)
{
    (void)error;
    *(bt_rating *)rating = (bt_rating)value.words[0];
    return BT_OK;
}

/* A win or a loss never rests on a repetition, though its distance may. */
static void remember(bt_recursion *self)
{
    const frame *top = &self->frames[self->depth];
    bt_limb rating = (bt_limb)top->best;
    if (self->memo && (!self->event.provisional || (self->value_only && top->best)))
        bt_memo_write(self->memo, top_key(self), (bt_memo_value){.words = &rating, .length = 1});
}

static void announce_value(bt_recursion *self, bt_game_event_kind kind)
{
    const frame *top = &self->frames[self->depth];
    self->event =
        (bt_game_event){.kind = kind,
                        .depth = self->depth,
                        .position = position_at(self, self->depth),
                        .outcome = bt_rating_outcome(&self->game, top->best, self->value_only),
                        .margin = bt_rating_margin(top->best),
                        .provisional = top->cut || top->lowest_repeated < self->depth};
    self->phase = RETURN;
}

/* Makes the move at which the top frame stands. */
static void descend(bt_recursion *self, bt_game_event_kind kind)
{
    const frame *from = &self->frames[self->depth];
    assert(from->current < from->end && self->depth + 1 < self->frames_capacity);
    bt_move move = self->moves[from->current];
    bt_word *next = position_at(self, self->depth + 1);
    bool again = bt_game_apply(&self->game, position_at(self, self->depth), move, next);
    self->frames[++self->depth] = (frame){.first = from->end, .again = again};
    self->event =
        (bt_game_event){.kind = kind, .depth = self->depth, .position = next, .move = move};
    self->phase = ENTER;
}

static bt_status solve_leaf(bt_recursion *self, bt_error *error)
{
    frame *top = &self->frames[self->depth];
    bt_answer answer;
    BT_TRY(bt_solver_solve(self->solver, position_at(self, self->depth),
                           &(bt_question){.value_only = self->value_only}, self->run, &answer,
                           error));
    int sign = (answer.outcome.value == BT_WIN) - (answer.outcome.value == BT_LOSS);
    top->best = sign * (bt_rating_of(self->game.score ? abs(answer.least_margin) : 1) -
                        (answer.outcome.plies > 0 ? answer.outcome.plies : 0));
    top->cut = false;
    self->solved = true;
    announce_value(self, BT_GAME_VALUE);
    remember(self);
    return BT_OK;
}

static bt_status enter(bt_recursion *self, bt_error *error)
{
    size_t first = self->frames[self->depth].first, frames = self->depth + 2;
    if (self->depth * (sizeof(frame) + self->game.words * sizeof(bt_word)) +
            first * sizeof(bt_move) >
        self->memory)
        return bt_fail_depth(error, self->depth);
    BT_TRY(BT_RESERVE(self->frames, self->frames_capacity, frames, error));
    BT_TRY(BT_RESERVE(self->positions, self->positions_capacity, frames * self->game.words, error));
    BT_TRY(BT_RESERVE(self->moves, self->moves_capacity, first + self->game.most_moves, error));
    frame *top = &self->frames[self->depth];
    bt_value result = BT_DRAW;
    top->lowest_repeated = find_repetition(self);
    top->current = top->end = first;
    if (self->memo)
        BT_TRY(bt_memo_read(self->memo, top_key(self), read_rating, &top->best, &self->recalled,
                            error));
    if (self->recalled) {
        announce_value(self, BT_GAME_VALUE);
        return BT_OK;
    }
    if (top->lowest_repeated == self->depth)
        top->end += bt_game_moves(&self->game, position_at(self, self->depth), self->moves + first,
                                  &result);
    top->cut = top->end > first && self->depth == self->ceiling;
    if (top->cut && self->solver)
        return solve_leaf(self, error);
    if (top->end == first || top->cut) {
        top->best = 0;
        if (!top->cut && top->lowest_repeated == self->depth)
            BT_TRY(bt_game_final_rating(&self->game, position_at(self, self->depth), &top->best,
                                        error));
        announce_value(self, BT_GAME_VALUE);
        return BT_OK;
    }
    top->best = INT64_MIN;
    top->chained = *top_chain(self);
    *top_chain(self) = self->depth + 1;
    descend(self, BT_GAME_PUSH);
    return BT_OK;
}

static void shift_or_pop(bt_recursion *self)
{
    assert(self->depth > 0 && self->phase == RETURN);
    const frame *child = &self->frames[self->depth];
    frame *top = &self->frames[--self->depth];
    bt_rating rating = bt_rating_back(child->best, child->again);
    top->best = rating > top->best ? rating : top->best;
    top->lowest_repeated = bt_min(top->lowest_repeated, child->lowest_repeated);
    top->cut |= child->cut;
    if (++top->current < top->end && !(self->value_only && top->best > 0)) {
        descend(self, BT_GAME_SHIFT);
        return;
    }
    assert(*top_chain(self) == self->depth + 1);
    *top_chain(self) = top->chained;
    self->event = (bt_game_event){
        .kind = BT_GAME_POP, .depth = self->depth + 1, .position = position_at(self, self->depth)};
    self->phase = ANNOUNCE;
}

bt_status bt_recursion_step(bt_recursion *recursion, const bt_game_event **event, bt_error *error)
{
    *event = &recursion->event;
    recursion->recalled = recursion->solved = false;
    if (recursion->phase == ENTER) {
        BT_TRY(enter(recursion, error));
    } else if (recursion->phase == ANNOUNCE) {
        announce_value(recursion, BT_GAME_VALUE);
        remember(recursion);
    } else if (recursion->depth) {
        shift_or_pop(recursion);
    } else {
        announce_value(recursion, BT_GAME_END);
    }
    return bt_game_fault(&recursion->game, error);
}
