/* Counts or lists the reachable sugar-packet positions, as game/retrograde_ranked.c would but with
 * no call for each move. The places are the digits of a board's number, so a move adds a constant
 * to it. A slot is twice that number, plus one if Vera is to move. */
#include "game/rules/sugar/enumerate.h"

#include "game/rules/sugar/cells.h"
#include "game/rules/sugar/position.h"
#include "run/solution_sink.h"

#include <assert.h>
#include <stdlib.h>

/* Above every byte of a score. */
enum { NO_MOVE = 255 };

typedef struct enumerator {
    const bt_sugar *rules;
    bt_progress_tracker *progress;
    bt_position_visit *visit;
    void *context;
    size_t placings; /* of one player's tokens */
    size_t step[2][BT_SUGAR_SWEEP_MAX];
    uint32_t *tokens; /* by the number of a placing */
    uint8_t *reached, *scores;
    uint64_t count;
} enumerator;

static size_t count_placings(int size)
{
    assert(size <= BT_SUGAR_SWEEP_MAX);
    size_t placings = 1;
    for (int lane = 0; lane < size; lane++)
        placings *= (size_t)size + 2;
    return placings;
}

size_t bt_sugar_enumeration_bytes(const void *rules, bool listing)
{
    size_t placings = count_placings(((const bt_sugar *)rules)->size),
           slots = 2 * placings * placings;
    return placings * sizeof(uint32_t) + slots / 8 + 1 + (listing ? slots : 0);
}

static bool is_reached(const enumerator *self, size_t slot)
{
    return self->reached[slot / 8] >> slot % 8 & 1;
}

/* Where a token's move leads; the other player's slot of the same board if it has none. */
static size_t child_slot(const enumerator *self, const bt_word *board, size_t slot, int lane)
{
    size_t mover = slot % 2;
    int stride =
        bt_sugar_stride(self->rules->size, board[!mover], lane, bt_sugar_place(board[mover], lane));
    return (slot ^ 1) + (size_t)stride * self->step[mover][lane];
}

/* False if the player must pass. */
static bool mark_children(enumerator *self, const bt_word *board, size_t slot)
{
    bool moved = false;
    for (int lane = 0; lane < self->rules->size; lane++) {
        size_t child = child_slot(self, board, slot, lane);
        self->reached[child / 8] |= (uint8_t)((child != (slot ^ 1)) << child % 8);
        moved |= child != (slot ^ 1);
    }
    return moved;
}

static bool is_over(const enumerator *self, const bt_word *board)
{
    return board[BT_HORACE] == self->rules->home || board[BT_VERA] == self->rules->home;
}

static void mark_board(enumerator *self, const bt_word *board, size_t first)
{
    for (size_t slot = first; slot < first + 2 && !is_over(self, board); slot++)
        if (is_reached(self, slot) && !mark_children(self, board, slot)) {
            self->reached[slot / 8] |= (uint8_t)(1 << (slot ^ 1) % 8);
            mark_children(self, board, slot ^ 1);
        }
    self->count += (uint64_t)is_reached(self, first) + is_reached(self, first + 1);
}

static uint8_t lowest_child(const enumerator *self, const bt_word *board, size_t slot)
{
    int lowest = NO_MOVE;
    for (int lane = 0; lane < self->rules->size; lane++) {
        size_t child = child_slot(self, board, slot, lane);
        int score = self->scores[child] | (child == (slot ^ 1)) * NO_MOVE;
        lowest = score < lowest ? score : lowest;
    }
    return (uint8_t)lowest;
}

static bt_status score_slot(enumerator *self, const bt_word *board, size_t slot, bt_error *error)
{
    uint8_t score = board[slot % 2] == self->rules->home ? WON : 0;
    if (!is_over(self, board)) {
        uint8_t lowest = lowest_child(self, board, slot);
        score =
            byte_back(lowest == NO_MOVE ? byte_back(lowest_child(self, board, slot ^ 1)) : lowest);
    }
    if (score == TOO_FAR)
        return bt_fail(error, BT_BAD_INPUT, "this game is too long to measure");
    self->scores[slot] = score;
    bt_word position[] = {board[BT_HORACE] | (bt_word)slot << 63, board[BT_VERA]};
    bt_outcome outcome = bt_score_outcome(byte_score(score), false);
    return self->visit(self->context, position, outcome) ? BT_OK : bt_fail_stopped(error);
}

static bt_status mark_all(enumerator *self, bt_error *error)
{
    for (size_t his = 0, slot = 0; his < self->placings; his++) {
        self->progress->share = (self->visit ? 0.2 : 1) * (double)his / (double)self->placings;
        BT_TRY(bt_progress_poll(self->progress, error));
        for (size_t hers = 0; hers < self->placings; hers++, slot += 2)
            if (self->reached[slot / 8] >> slot % 8 & 3)
                mark_board(self, (bt_word[]){self->tokens[his], self->tokens[hers]}, slot);
    }
    return BT_OK;
}

static bt_status score_all(enumerator *self, bt_error *error)
{
    for (size_t his = self->placings; his--;) {
        self->progress->share = 1 - 0.8 * (double)his / (double)self->placings;
        BT_TRY(bt_progress_poll(self->progress, error));
        for (size_t first = 2 * his * self->placings, at = 2 * self->placings; at--;)
            if (is_reached(self, first + at))
                BT_TRY(score_slot(self, (bt_word[]){self->tokens[his], self->tokens[at / 2]},
                                  first + at, error));
    }
    return BT_OK;
}

static bt_status run_passes(enumerator *self, const bt_word *root, bt_error *error)
{
    size_t radix = (size_t)self->rules->size + 2, slot = (size_t)bt_sugar_mover(root);
    for (size_t number = 1; number < self->placings; number++)
        self->tokens[number] = self->tokens[number / radix] << 4 | (uint32_t)(number % radix);
    for (int lane = 0; lane < self->rules->size; lane++) {
        self->step[BT_VERA][lane] = lane ? radix * self->step[BT_VERA][lane - 1] : 2;
        self->step[BT_HORACE][lane] = self->placings * self->step[BT_VERA][lane];
        for (int player = 0; player < 2; player++)
            slot += self->step[player][lane] * (size_t)bt_sugar_place(root[player], lane);
    }
    self->reached[slot / 8] = (uint8_t)(1 << slot % 8);
    BT_TRY(mark_all(self, error));
    return self->visit ? score_all(self, error) : BT_OK;
}

bt_status bt_sugar_enumerate(const void *rules, const bt_word *root, bt_progress_tracker *progress,
                             bt_position_visit *visit, void *context, uint64_t *count,
                             bt_error *error)
{
    size_t placings = count_placings(((const bt_sugar *)rules)->size),
           slots = 2 * placings * placings;
    enumerator self = {.rules = rules,
                       .progress = progress,
                       .visit = visit,
                       .context = context,
                       .placings = placings,
                       .tokens = calloc(placings, sizeof(uint32_t)),
                       .reached = calloc(slots / 8 + 1, 1),
                       .scores = visit ? calloc(slots, 1) : NULL};
    bt_status status = self.tokens && self.reached && (self.scores || !visit)
                           ? run_passes(&self, root, error)
                           : bt_fail_memory(error);
    *count = self.count;
    free(self.tokens);
    free(self.reached);
    free(self.scores);
    return status;
}
