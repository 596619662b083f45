/* Grows the graph a position at a time, and finds the faults that show within one position's moves.
 */
#include "check/game_graph.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>

enum { MOST_POSITIONS = 1 << 20 };

static size_t bytes_of(const bt_game_graph *self)
{
    return self->game->words * sizeof(bt_word);
}

static bt_status add_position(bt_game_graph *self, bt_check_position made, uint32_t *number,
                              bt_error *error)
{
    size_t known = self->words.count;
    BT_TRY(BT_RESERVE(self->positions, self->position_capacity, known + 1, error));
    BT_TRY(bt_intern_table_add_bytes(&self->words, 0, self->next, bytes_of(self), number, error));
    if (*number == known)
        self->positions[known] = made;
    return BT_OK;
}

bt_status bt_game_graph_open(bt_game_graph *self, bt_inquiry *inquiry, const bt_game *game,
                             bt_error *error)
{
    uint32_t root;
    *self = (bt_game_graph){.inquiry = inquiry,
                            .game = game,
                            .now = calloc(game->words, sizeof(bt_word)),
                            .moves = calloc(game->most_moves, sizeof(bt_move))};
    if (!self->now || !self->moves)
        return bt_fail_memory(error);
    bt_inquiry_cut(inquiry, 0);
    BT_TRY(bt_game_root(game, NULL, &self->next, error));
    return add_position(self, (bt_check_position){0}, &root, error);
}

void bt_game_graph_close(bt_game_graph *self)
{
    bt_intern_table_close(&self->words);
    free(self->positions);
    free(self->arcs);
    free(self->now);
    free(self->next);
    free(self->moves);
}

bt_status bt_game_graph_load(bt_game_graph *self, uint32_t number, bt_error *error)
{
    bt_choices *path = &self->inquiry->path;
    memcpy(self->now, bt_intern_table_text(&self->words, number), bytes_of(self));
    bt_inquiry_cut(self->inquiry, 0);
    BT_TRY(
        BT_RESERVE(path->items, path->capacity, (size_t)self->positions[number].depth + 1, error));
    path->length = self->positions[number].depth;
    for (; number; number = self->positions[number].parent)
        path->items[self->positions[number].depth - 1] = self->positions[number].move;
    bt_inquiry_cut(self->inquiry, path->length);
    return BT_OK;
}

bt_status bt_game_graph_add_example(bt_game_graph *self, const char *role, uint32_t number,
                                    bt_error *error)
{
    BT_TRY(bt_game_graph_load(self, number, error));
    return bt_inquiry_add_example(self->inquiry, role, error);
}

static int compare_moves(const void *a, const void *b)
{
    return (*(const bt_move *)a > *(const bt_move *)b) -
           (*(const bt_move *)a < *(const bt_move *)b);
}

bt_status bt_game_graph_ask(const bt_game_graph *self, const bt_word *position, bt_move *moves,
                            size_t *count, uint64_t *answers, bt_error *error)
{
    const bt_game *game = self->game;
    bt_value result;
    bt_rating rating = 0;
    *count = bt_game_moves(game, position, moves, &result);
    if (*count > game->most_moves)
        return bt_fail(error, BT_BAD_INPUT, "a position has more moves than most_moves");
    if (!*count)
        BT_TRY(bt_game_final_rating(game, position, &rating, error));
    qsort(moves, *count, sizeof *moves, compare_moves);
    int turn = game->turn ? game->turn(game->rules, position) : 0;
    *answers = bt_hash_bytes(moves, *count * sizeof *moves) + bt_hash_word((uint64_t)rating) +
               (uint64_t)turn;
    return bt_game_fault(game, error);
}

static bt_status accuse_move(bt_game_graph *self, uint32_t number, bt_move move, const char *fault,
                             const char *rest, bt_error *error)
{
    char name[BT_TEXT_SIZE];
    BT_TRY(bt_game_graph_add_example(self, "after", number, error));
    bt_game_name_move(self->game, self->now, move, name);
    return BT_ACCUSE(self->inquiry, fault, "the move %.100s %s", name, rest);
}

/* Makes `next`. */
static bt_status make_move(bt_game_graph *self, uint32_t number, bt_move move, bt_error *error)
{
    bt_inquiry *inquiry = self->inquiry;
    BT_TRY(bt_inquiry_push(inquiry, move, error));
    bt_game_apply(self->game, self->now, move, self->next);
    BT_TRY(bt_game_fault(self->game, error));
    bt_inquiry_cut(inquiry, inquiry->path.length - 1);
    return memcmp(self->now, bt_intern_table_text(&self->words, number), bytes_of(self)) == 0
               ? BT_OK
               : accuse_move(self, number, move, "apply", "changes the position that it is made in",
                             error);
}

/* The moves are made in the reverse of the first order. */
static bt_status expand_again(bt_game_graph *self, uint32_t number, bt_error *error)
{
    const bt_check_position *own = &self->positions[number];
    uint64_t answers = 0;
    size_t count;
    BT_TRY(bt_game_graph_ask(self, self->now, self->moves, &count, &answers, error));
    if (answers != own->answers) {
        BT_TRY(bt_game_graph_add_example(self, "after", number, error));
        return BT_ACCUSE(
            self->inquiry, "moves",
            "a position has other moves, another result or another turn when the rules "
            "are asked again; they must depend on the position alone");
    }
    for (const bt_check_arc *arc = self->arcs + own->first_arc + own->arcs; count--;) {
        BT_TRY(make_move(self, number, (--arc)->move, error));
        if (memcmp(self->next, bt_intern_table_text(&self->words, arc->target), bytes_of(self)) !=
            0)
            return accuse_move(self, number, arc->move, "apply",
                               "leads to another position when it is made again; apply must depend "
                               "on the position alone",
                               error);
    }
    return BT_OK;
}

static bt_status expand_first(bt_game_graph *self, uint32_t number, bt_error *error)
{
    bt_check_position own = self->positions[number];
    bt_check_report *report = self->inquiry->report;
    size_t count;
    BT_TRY(bt_game_graph_ask(self, self->now, self->moves, &count, &own.answers, error));
    BT_TRY(BT_RESERVE(self->arcs, self->arc_capacity, self->arc_count + count + 1, error));
    own.first_arc = (uint32_t)self->arc_count;
    for (own.arcs = 0; own.arcs < count; own.arcs++) {
        bt_check_arc *arc = &self->arcs[self->arc_count++];
        arc->move = self->moves[own.arcs];
        if (own.arcs && arc->move == arc[-1].move)
            return accuse_move(self, number, arc->move, "moves", "is offered twice", error);
        BT_TRY(make_move(self, number, arc->move, error));
        BT_TRY(add_position(
            self, (bt_check_position){.parent = number, .depth = own.depth + 1, .move = arc->move},
            &arc->target, error));
    }
    own.expanded = true;
    self->positions[number] = own;
    report->states++;
    report->deepest = bt_max(report->deepest, own.depth);
    return BT_OK;
}

bt_status bt_game_graph_expand(bt_game_graph *self, uint32_t number, bt_error *error)
{
    bool is_new = !self->positions[number].expanded;
    BT_TRY(is_new && bt_game_graph_is_full(self) ? BT_END : bt_inquiry_poll(self->inquiry, error));
    BT_TRY(bt_game_graph_load(self, number, error));
    return (is_new ? expand_first : expand_again)(self, number, error);
}

bool bt_game_graph_is_full(const bt_game_graph *self)
{
    size_t bytes = bt_intern_table_bytes(&self->words) + self->arc_count * sizeof *self->arcs +
                   self->words.count * sizeof *self->positions;
    return self->words.count >= MOST_POSITIONS || self->arc_count >= 16 * MOST_POSITIONS ||
           bytes > self->inquiry->progress.settings.memory / 4;
}
