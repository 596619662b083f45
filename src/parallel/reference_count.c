/* Counts units by a plain depth-first search, as an independent check on search/fast_dfs.c. It
 * splits no stack, takes no notice of the problem's flags, and tries the choices last first. */
#include "parallel/reference_count.h"

#include "base/count.h"
#include "run/job.h"
#include "search/state.h"

#include <assert.h>
#include <stdlib.h>

/* A node on the path. Its untried choices are those from `first` on. */
typedef struct level {
    size_t first;
    bt_choice choice; /* that led to it */
    bt_count *solutions;
} level;

typedef struct reference_search {
    const bt_frontier *frontier;
    bt_memo *memo;
    const bt_worker *worker;
    bt_state state;
    bt_choices path, choices;
    bt_choices made; /* the nodes of the frontier that the state stands on */
    bool asked;      /* for the choices of the last of those */
    level *levels;
    size_t depth, level_count, levels_capacity, count_bytes;
} reference_search;

static void close_reference_search(void *scratch)
{
    reference_search *self = scratch;
    bt_state_close(&self->state);
    for (size_t i = 0; i < self->level_count; i++)
        bt_count_free(self->levels[i].solutions);
    free(self->levels);
    free(self->path.items);
    free(self->made.items);
    free(self->choices.items);
    free(self);
}

static bt_status open_reference_search(void *context, const bt_worker *worker, void **scratch,
                                       bt_error *error)
{
    reference_search *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = *(const reference_search *)context;
    self->worker = worker;
    bt_status status = bt_state_open(&self->state, &self->frontier->problem, error);
    if (status != BT_OK)
        close_reference_search(self);
    return status;
}

static bt_status add_level(reference_search *self, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->levels, self->levels_capacity, self->level_count + 1, error));
    if (!(self->levels[self->level_count].solutions = bt_count_new_metered(&self->count_bytes)))
        return bt_fail_memory(error);
    self->level_count++;
    return BT_OK;
}

static bt_status find_key(const reference_search *self, bt_key *key, bt_error *error)
{
    *key = (bt_key){0};
    return self->memo ? bt_state_key(&self->state, key, error) : BT_OK;
}

static bt_status enter(reference_search *self, bt_choice choice, bt_error *error)
{
    bt_key key;
    if (self->level_count * sizeof(level) + self->count_bytes +
            self->choices.length * sizeof(bt_choice) >
        self->worker->memory)
        return bt_fail_depth(error, self->depth);
    if (self->depth == self->level_count)
        BT_TRY(add_level(self, error));
    level *top = &self->levels[self->depth++];
    *top = (level){self->choices.length, choice, top->solutions};
    bt_count_set(top->solutions, 0);
    BT_TRY(find_key(self, &key, error));
    bool hit = false;
    if (key.bytes)
        BT_TRY(bt_memo_lookup(self->memo, key, top->solutions, &hit, error));
    if (hit)
        return BT_OK;
    bt_count_set(top->solutions, self->state.problem.solved(self->state.own));
    return bt_state_choices(&self->state, &self->choices, error);
}

static bt_status leave(reference_search *self, bt_count *result, bt_error *error)
{
    assert(self->depth > 0);
    const level *top = &self->levels[--self->depth];
    bt_key key;
    BT_TRY(find_key(self, &key, error));
    if (key.bytes)
        bt_memo_store(self->memo, key, top->solutions);
    if (self->depth)
        bt_state_undo(&self->state, top->choice);
    return bt_count_move(self->depth ? top[-1].solutions : result, top->solutions, error);
}

static bt_status try_next(reference_search *self, bt_error *error)
{
    bt_verdict verdict;
    bt_choice choice = self->choices.items[--self->choices.length];
    BT_TRY(bt_state_apply(&self->state, choice, &verdict, error));
    return verdict.legal ? enter(self, choice, error) : BT_OK;
}

static bt_status search(reference_search *self, bt_count *result, bt_error *error)
{
    assert(self->depth == 0);
    BT_TRY(enter(self, 0, error));
    while (self->depth && !bt_worker_stopped(self->worker))
        BT_TRY(self->choices.length > self->levels[self->depth - 1].first
                   ? try_next(self, error)
                   : leave(self, result, error));
    return self->depth ? BT_CANCELLED : BT_OK;
}

/* Rules may count on being asked for a state's choices before one is made. */
static bt_status make_choice(reference_search *self, bt_choice choice, bt_error *error)
{
    bt_verdict verdict;
    if (!self->asked)
        BT_TRY(bt_state_choices(&self->state, &self->choices, error));
    self->asked = true;
    self->choices.length = 0;
    BT_TRY(bt_state_apply(&self->state, choice, &verdict, error));
    return verdict.legal ? BT_OK
                         : bt_problem_fail_replay(&self->state.problem, self->made.length, error);
}

/* Moves the state from the parent of the last unit to that of this one. */
static bt_status go_to_parent(reference_search *self, bt_error *error)
{
    const bt_frontier_node *nodes = self->frontier->nodes;
    bt_choices *made = &self->made;
    for (; made->length && (made->length >= self->path.length ||
                            made->items[made->length - 1] != self->path.items[made->length - 1]);
         self->asked = true)
        bt_state_undo(&self->state, nodes[made->items[--made->length]].choice);
    for (; made->length + 1 < self->path.length; self->asked = false) {
        bt_choice node = self->path.items[made->length];
        BT_TRY(make_choice(self, nodes[node].choice, error));
        BT_TRY(bt_choices_add(made, node, error));
    }
    return BT_OK;
}

static bt_status search_span(reference_search *self, const bt_frontier_node *first,
                             bt_count *result, bt_error *error)
{
    for (const bt_frontier_node *node = first; node < first + first->span; node++) {
        BT_TRY(make_choice(self, node->choice, error));
        BT_TRY(search(self, result, error));
        bt_state_undo(&self->state, node->choice);
    }
    return BT_OK;
}

static bt_status recount_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    reference_search *self = scratch;
    const bt_frontier *frontier = self->frontier;
    if (bt_frontier_is_lone_solution(frontier, unit))
        return bt_count_add_u64(result, 1, error);
    BT_TRY(bt_frontier_path(frontier, unit, &self->path, error));
    BT_TRY(go_to_parent(self, error));
    assert(self->made.length + (self->path.length > 0) == self->path.length);
    BT_TRY(self->path.length
               ? search_span(self, &frontier->nodes[frontier->order[unit]], result, error)
               : search(self, result, error));
    return bt_problem_fault(&self->state.problem, error);
}

bt_status bt_reference_count(const bt_frontier *frontier, bt_memo *memo,
                             const bt_dispatch *dispatch, const bt_settings *settings,
                             bt_count *sum, bt_error *error)
{
    reference_search shared = {.frontier = frontier, .memo = memo};
    bt_job job = {.context = &shared,
                  .units = frontier->units.number,
                  .least_memory = 0,
                  .open = open_reference_search,
                  .close = close_reference_search,
                  .count = recount_unit,
                  .share = NULL};
    return bt_job_run(&job, dispatch, settings, sum, error);
}
