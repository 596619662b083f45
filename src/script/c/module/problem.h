/* Makes a bt_problem of the user's functions that come before it, and builds the search's loop with
 * them inlined. BT_HAS_name is defined for each function that the user has written.
 *
 * Rules with `undo` change one state in place. For the others there is a stack of states, and
 * `apply` is given a copy of the top one. */
#ifndef BT_SCRIPT_C_MODULE_PROBLEM_H
#define BT_SCRIPT_C_MODULE_PROBLEM_H

#undef bt_choices

#ifdef BT_HAS_undo
enum { BT_MODULE_UNDOES = true };
#else
enum { BT_MODULE_UNDOES = false };
#endif

#ifdef BT_HAS_subproblem
#define BT_MODULE_KEY subproblem
#elif defined(BT_HAS_key)
#define BT_MODULE_KEY key
#endif

/* One thread's. */
typedef struct bt_module_states {
    state *bt_now, *bt_first, *bt_last;
#ifdef BT_MODULE_KEY
    __typeof__(BT_MODULE_KEY((state *)NULL)) bt_key_value;
#endif
} bt_module_states;

static size_t bt_module_states_bytes(void *bt_own)
{
    const bt_module_states *bt_self = bt_own;
    return (size_t)(bt_self->bt_now - bt_self->bt_first) * sizeof(state);
}

static void bt_module_free_states(bt_module_states *bt_self)
{
    if (bt_self->bt_first)
        bt_memory_budget_return(&bt_own_module->memory,
                                (size_t)(bt_self->bt_last - bt_self->bt_first + 1) * sizeof(state));
    free(bt_self->bt_first);
}

/* Makes the first state, or doubles the room of a full stack. */
static __attribute__((cold, noinline)) bt_status bt_module_grow(bt_module_states *bt_self,
                                                                bt_error *bt_why)
{
    size_t bt_used = bt_self->bt_first ? (size_t)(bt_self->bt_now - bt_self->bt_first) + 1 : 1;
    size_t bt_room = bt_self->bt_first ? 2 * bt_used : 1;
    if (!bt_memory_budget_take(&bt_own_module->memory, bt_room * sizeof(state)))
        return bt_fail_depth(bt_why, bt_used - 1);
    state *bt_new = bt_module_allocate(bt_room * sizeof(state), _Alignof(state));
    if (!bt_new) {
        bt_memory_budget_return(&bt_own_module->memory, bt_room * sizeof(state));
        return bt_fail_memory(bt_why);
    }
    memcpy(bt_new, bt_self->bt_first ? bt_self->bt_first : bt_own_module->first_state,
           bt_used * sizeof(state));
    bt_module_free_states(bt_self);
    bt_self->bt_first = bt_new;
    bt_self->bt_now = bt_new + bt_used - 1;
    bt_self->bt_last = bt_new + bt_room - 1;
    return BT_OK;
}

/* --- The rules, given the top state --- */

enum { BT_MODULE_NEVER_REJECTS = BT_HAS_TYPE(apply((state *)NULL, 0), void) };

/* Returns where the choices end, which may be past the room that there is. */
BT_INLINE size_t bt_module_offer(state *bt_now, bt_choice *bt_items, size_t bt_from, size_t bt_room)
{
    bt_choices_only_for_bt_offer bt_list = {{bt_items, bt_from, bt_room}};
    choices(bt_now, &bt_list);
    return bt_list.bt_hidden.length;
}

BT_INLINE bt_status bt_module_apply_to(bt_module_states *bt_self, state **bt_now, bt_choice bt_made,
                                       bool *bt_legal, bt_error *bt_why)
{
    if (!BT_MODULE_UNDOES && __builtin_expect(*bt_now == bt_self->bt_last, 0)) {
        BT_TRY(bt_module_grow(bt_self, bt_why));
        *bt_now = bt_self->bt_now;
    }
    state *bt_next = *bt_now + !BT_MODULE_UNDOES;
    if (!BT_MODULE_UNDOES)
        *bt_next = **bt_now;
    *bt_legal = __builtin_choose_expr(BT_MODULE_NEVER_REJECTS, (apply(bt_next, bt_made), true),
                                      apply(bt_next, bt_made));
    if (!BT_MODULE_UNDOES && *bt_legal)
        bt_self->bt_now = *bt_now = bt_next;
    return BT_OK;
}

BT_INLINE state *bt_module_undo_in(bt_module_states *bt_self, state *bt_now, bt_choice bt_made)
{
    (void)bt_self, (void)bt_made;
#ifdef BT_HAS_undo
    undo(bt_now, bt_made);
    return bt_now;
#else
    return bt_self->bt_now = bt_now - 1;
#endif
}

static state *bt_module_now(void *bt_own)
{
    return ((bt_module_states *)bt_own)->bt_now;
}

static __attribute__((noinline)) bt_status bt_module_choices(void *bt_own, bt_choices *bt_list,
                                                             bt_error *bt_why)
{
    size_t bt_end;
    while ((bt_end = bt_module_offer(bt_module_now(bt_own), bt_list->items, bt_list->length,
                                     bt_list->capacity)) > bt_list->capacity)
        BT_TRY(bt_own_module->reserve(bt_own_module, bt_list, bt_end, bt_why));
    bt_list->length = bt_end;
    return BT_OK;
}

/* --- The loop --- */

BT_INLINE void *bt_loop_state(bt_dfs *bt_host)
{
    return bt_module_now(bt_host->state.own);
}

BT_INLINE bt_status bt_loop_choices(bt_dfs *bt_host, bt_loop_place *bt_at, size_t *bt_end,
                                    bt_error *bt_why)
{
    bt_choices *bt_list = &bt_host->stack.choices;
    *bt_end = bt_module_offer(bt_at->state, bt_at->items, bt_at->end, bt_list->capacity);
    if (*bt_end == bt_at->end || __builtin_expect(*bt_end <= bt_list->capacity, 1))
        return BT_OK;
    bt_list->length = bt_at->end;
    BT_TRY(bt_module_choices(bt_host->state.own, bt_list, bt_why));
    bt_at->items = bt_list->items;
    *bt_end = bt_list->length;
    bt_loop_write_back(bt_host, bt_at);
    return bt_host->calls->charge(bt_host, bt_why);
}

BT_INLINE bt_status bt_loop_apply(bt_dfs *bt_host, bt_loop_place *bt_at, bool *bt_legal,
                                  bt_error *bt_why)
{
    state *bt_now = bt_at->state;
    BT_TRY(bt_module_apply_to(bt_host->state.own, &bt_now, bt_at->choice, bt_legal, bt_why));
    bt_at->state = bt_now;
    return BT_OK;
}

BT_INLINE void bt_loop_undo(bt_dfs *bt_host, bt_loop_place *bt_at)
{
    bt_at->state = bt_module_undo_in(bt_host->state.own, bt_at->state, bt_at->choice);
}

BT_INLINE bool bt_loop_solved(bt_dfs *bt_host, const bt_loop_place *bt_at)
{
    (void)bt_host;
    return solved((state *)bt_at->state);
}

BT_INLINE bt_status bt_loop_bound(bt_dfs *bt_host, const bt_loop_place *bt_at, double *bt_number,
                                  bt_error *bt_why)
{
    (void)bt_host, (void)bt_at, (void)bt_why;
    double bt_given = NAN;
#ifdef BT_HAS_bound
    bt_given = (double)bound((state *)bt_at->state);
#endif
    *bt_number = bt_bound_orient(bt_declared.goal, bt_given);
    return BT_OK;
}

BT_INLINE double bt_loop_choice_bound(bt_dfs *bt_host, const bt_loop_place *bt_at)
{
    (void)bt_host, (void)bt_at;
    double bt_given = NAN;
#ifdef BT_HAS_choice_bound
    bt_given = (double)choice_bound((state *)bt_at->state, bt_at->choice);
#endif
    return bt_declared.goal == BT_GOAL_MAX ? 0 - bt_given : bt_given;
}

BT_DEFINE_LOOP(bt_module_count, BT_DFS_COUNTING)
BT_DEFINE_LOOP(bt_module_count_leaves, BT_DFS_COUNTING_LEAVES)
BT_DEFINE_LOOP(bt_module_report, BT_DFS_REPORTING)
BT_DEFINE_LOOP(bt_module_visit, BT_DFS_VISITING)
BT_DEFINE_LOOP(bt_module_branch_and_bound, BT_DFS_BOUNDING)

/* --- The bt_problem --- */

static void bt_module_finish(void *bt_own)
{
    bt_module_free_states(bt_own);
    free(bt_own);
}

static bt_status bt_module_start(const void *bt_rules, void **bt_own, bt_error *bt_why)
{
    (void)bt_rules;
    if (!(*bt_own = bt_module_allocate(sizeof(bt_module_states), _Alignof(bt_module_states))))
        return bt_fail_memory(bt_why);
    bt_status bt_grown = bt_module_grow(*bt_own, bt_why);
    if (bt_grown != BT_OK)
        free(*bt_own);
    return bt_grown;
}

static bt_status bt_module_apply(void *bt_own, bt_choice bt_made, bt_verdict *bt_said,
                                 bt_error *bt_why)
{
    state *bt_now = bt_module_now(bt_own);
    return bt_module_apply_to(bt_own, &bt_now, bt_made, &bt_said->legal, bt_why);
}

static void bt_module_undo(void *bt_own, bt_choice bt_made)
{
    bt_module_undo_in(bt_own, bt_module_now(bt_own), bt_made);
}

static bool bt_module_solved(void *bt_own)
{
    return solved(bt_module_now(bt_own));
}

#ifdef BT_HAS_cost
static bt_status bt_module_cost(void *bt_own, double *bt_number, bt_error *bt_why)
{
    __extension__ __auto_type bt_given = cost(bt_module_now(bt_own));
    bool bt_is_integer = __builtin_classify_type(bt_given) == __builtin_classify_type(0);
    *bt_number = (double)bt_given;
    if (sizeof bt_given > 4 && bt_is_integer && fabsl((long double)bt_given) > BT_COST_EXACT_MAX)
        return bt_fail(bt_why, BT_BAD_INPUT, "a cost must be a float, or an integer within 2^53");
    return BT_OK;
}
#endif

#ifdef BT_HAS_bound
static bt_status bt_module_bound(void *bt_own, double *bt_number, bt_error *bt_why)
{
    (void)bt_why;
    *bt_number = (double)bound(bt_module_now(bt_own));
    return BT_OK;
}
#endif

#ifdef BT_HAS_choice_bound
static double bt_module_choice_bound(void *bt_own, bt_choice bt_made)
{
    return (double)choice_bound(bt_module_now(bt_own), bt_made);
}
#endif

#ifdef BT_MODULE_KEY
static bt_status bt_module_key(void *bt_own, bt_key *bt_made, bt_error *bt_why)
{
    (void)bt_why;
    bt_module_states *bt_self = bt_own;
    _Static_assert(!BT_IS_POINTER(bt_self->bt_key_value),
                   "key and subproblem must return a number or a struct, and not a pointer");
    bt_self->bt_key_value = BT_MODULE_KEY(bt_self->bt_now);
    BT_CLEAR_PADDING(&bt_self->bt_key_value);
    *bt_made = (bt_key){&bt_self->bt_key_value, sizeof bt_self->bt_key_value};
    return BT_OK;
}
#endif

#ifdef BT_HAS_name_choice
static const char *bt_module_name(const void *bt_rules, bt_choice bt_made, char *bt_name)
{
    (void)bt_rules;
    *bt_name = 0;
    name_choice(bt_made, bt_name);
    return bt_name;
}
#endif

#ifdef BT_HAS_show
static bt_status bt_module_draw(void *bt_own, const bt_choice *bt_rejected, bt_drawing *bt_picture,
                                bt_error *bt_why)
{
    (void)bt_rejected;
    BT_SHOW(state, bt_module_now(bt_own), bt_picture);
    return bt_drawing_status(bt_picture, bt_why);
}
#endif

static void bt_module_add_optional(bt_problem *bt_made)
{
    (void)bt_made;
#ifdef BT_HAS_cost
    bt_made->cost = bt_module_cost;
    bt_made->goal = bt_declared.goal;
#endif
#ifdef BT_HAS_bound
    bt_made->bound = bt_module_bound;
    bt_made->ordered_by_bound = bt_declared.ordered_by_bound;
#endif
#ifdef BT_HAS_choice_bound
    bt_made->choice_bound = bt_module_choice_bound;
#endif
#ifdef BT_MODULE_KEY
    bt_made->BT_MODULE_KEY = bt_module_key;
#endif
#ifdef BT_HAS_name_choice
    bt_made->text.name = bt_module_name;
#endif
#ifdef BT_HAS_show
    bt_made->text.draw = bt_module_draw;
#endif
}

void bt_module_open(bt_module *bt_self) /* NOLINT(misc-definitions-in-headers): one includer */
{
    static struct bt_compiled_loop bt_loops = {{[BT_DFS_REPORTING] = bt_module_report,
                                                [BT_DFS_VISITING] = bt_module_visit,
                                                [BT_DFS_BOUNDING] = bt_module_branch_and_bound}};
    if (bt_declared.never_extends)
        bt_loops.modes[BT_DFS_COUNTING_LEAVES] = bt_module_count_leaves;
    else
        bt_loops.modes[BT_DFS_COUNTING] = bt_module_count;
    start((state *)bt_module_begin(bt_self, sizeof(state), _Alignof(state)));
    bt_self->state_bytes = sizeof(state);
    bt_self->undoes = BT_MODULE_UNDOES;
    bt_self->unused_functions = BT_UNUSED_FUNCTIONS;
    bt_self->problem = (bt_problem){.start = bt_module_start,
                                    .finish = bt_module_finish,
                                    .choices = bt_module_choices,
                                    .apply = bt_module_apply,
                                    .undo = bt_module_undo,
                                    .solved = bt_module_solved,
                                    .never_rejects = BT_MODULE_NEVER_REJECTS,
                                    .never_extends = bt_declared.never_extends};
    bt_self->problem.memory = bt_module_states_bytes;
    bt_self->problem.loop = &bt_loops;
    bt_module_add_optional(&bt_self->problem);
}

#endif
