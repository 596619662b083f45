/* Counts or lists every reachable position: by the game's own sweep or by ranks, where it has them
 * and they fit, and otherwise by a state graph. */
#include "game/retrograde.h"
#include "game/retrograde_ranked.h"
#include "game/sweep.h"
#include "run/solution_sink.h"

#include <stdlib.h>

enum { POSITIONS_PER_POLL = 4096, SMALL_BYTES = 8 << 20, SMALL_EFFORT = 100000 };

static bt_status count_by_graph(const bt_game *game, const bt_word *root,
                                bt_progress_tracker *progress, uint64_t *count, bt_error *error)
{
    bt_state_graph graph = {.game = game};
    bt_status status = bt_state_graph_build(&graph, root, progress, error);
    *count = graph.count;
    bt_state_graph_close(&graph);
    return status;
}

typedef struct listing {
    bt_margin_visit *visit;
    void *context;
    bt_solution_sink quota;
} listing;

static bool pass_on(listing *self, const bt_word *position, bt_outcome outcome, int32_t margin)
{
    return self->visit(self->context, position, outcome, margin) &&
           bt_solution_sink_add(&self->quota, 1, NULL) == BT_OK;
}

/* For a game without scores. */
static bool pass_on_outcome(void *context, const bt_word *position, bt_outcome outcome)
{
    return pass_on(context, position, outcome,
                   (outcome.value == BT_WIN) - (outcome.value == BT_LOSS));
}

static bt_status visit_all(const bt_retrograde *done, bt_progress_tracker *progress, listing *list,
                           bt_error *error)
{
    for (uint32_t number = 0, count = done->graph.count; number < count; number++) {
        if (number % POSITIONS_PER_POLL == 0) {
            progress->share = 0.5 + 0.5 * number / count;
            BT_TRY(bt_progress_poll(progress, error));
        }
        bt_rating rating = bt_retrograde_rating(done, number);
        if (!pass_on(list, bt_state_graph_position(&done->graph, number),
                     bt_rating_outcome(done->graph.game, rating, false), bt_rating_margin(rating)))
            return bt_fail_stopped(error);
    }
    return BT_OK;
}

static bt_status list_by_graph(const bt_game *game, const bt_word *root,
                               bt_progress_tracker *progress, listing *list, bt_error *error)
{
    bt_retrograde retrograde = {.graph.game = game};
    BT_TRY(bt_retrograde_analyse(&retrograde, root, progress, error));
    bt_status status = visit_all(&retrograde, progress, list, error);
    bt_retrograde_close(&retrograde);
    return status;
}

/* A sweep passes over every board, which does not pay for a position near the end. */
static bool sweep_pays(const bt_game *game, const bt_word *root, bool lists, size_t memory)
{
    const struct bt_game_sweep *sweep = game->hints.sweep;
    size_t bytes = sweep ? sweep->enumeration_bytes(game->rules, lists) : 0;
    return sweep && bytes <= memory &&
           (bytes < SMALL_BYTES || sweep->cost(game->rules, root, false).effort > SMALL_EFFORT);
}

/* Only counts if `list` is NULL. */
static bt_status enumerate(const bt_game *game, const bt_word *position, bt_run *run, listing *list,
                           uint64_t *count, bt_error *error)
{
    bt_position_visit *visit = list ? pass_on_outcome : NULL;
    bt_word *root = NULL;
    BT_TRY(bt_game_root(game, position, &root, error));
    bt_progress_tracker progress;
    bt_game_progress_start(game, &progress, run);
    bt_status status;
    if (sweep_pays(game, root, visit, progress.settings.memory))
        status =
            game->hints.sweep->enumerate(game->rules, root, &progress, visit, list, count, error);
    else if (bt_ranked_fits(game, root, visit, progress.settings.memory))
        status = bt_ranked_enumerate(game, root, &progress, visit, list, count, error);
    else if (visit)
        status = list_by_graph(game, root, &progress, list, error);
    else
        status = count_by_graph(game, root, &progress, count, error);
    free(root);
    BT_TRY(bt_game_fault(game, error));
    return status;
}

bt_status bt_game_count(const bt_game *game, const bt_word *position, bt_run *run, bt_count *total,
                        bt_error *error)
{
    uint64_t count = 0;
    bt_status status = enumerate(game, position, run, NULL, &count, error);
    bt_count_set(total, status == BT_OK ? count : 0);
    return status;
}

bt_status bt_game_list_with_margins(const bt_game *game, const bt_word *position, bt_run *run,
                                    bt_margin_visit *visit, void *context, bt_error *error)
{
    uint64_t unused;
    listing self = {.visit = visit, .context = context, .quota.limit = bt_run_settings(run).limit};
    bt_status status = enumerate(game, position, run, &self, &unused, error);
    return status == BT_CANCELLED && self.quota.ended != BT_OK ? self.quota.ended : status;
}

typedef struct plain_listing {
    bt_position_visit *visit;
    void *context;
} plain_listing;

static bool drop_margin(void *context, const bt_word *position, bt_outcome outcome, int32_t margin)
{
    (void)margin;
    const plain_listing *self = context;
    return self->visit(self->context, position, outcome);
}

bt_status bt_game_list(const bt_game *game, const bt_word *position, bt_run *run,
                       bt_position_visit *visit, void *context, bt_error *error)
{
    plain_listing self = {.visit = visit, .context = context};
    return bt_game_list_with_margins(game, position, run, drop_margin, &self, error);
}
