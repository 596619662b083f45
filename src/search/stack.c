/* Stack splitting for work sharing: it moves untried choices from a stack into a task, and rebuilds
 * a stack from one. Each untried choice ends up in exactly one of the two. */
#include "search/stack.h"

#include "base/array.h"
#include "base/hash.h"

#include <assert.h>

bt_choice bt_task_signature(const bt_choice *choices, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += bt_hash_word((uint64_t)choices[i]);
    return (bt_choice)(sum >> 1);
}

/* `giving` says whose turn it is. */
static bt_status split_level(bt_level *level, bt_choice *items, bool *giving, bt_task *task,
                             bt_error *error)
{
    assert(level->first < level->next && level->next <= level->end);
    size_t start = task->length, kept = level->next;
    BT_TRY(bt_choices_add(task, level->signature, error));
    BT_TRY(bt_choices_add(task, 0, error));
    BT_TRY(bt_choices_add(task, items[level->next - 1], error));
    for (size_t at = level->next; at < level->end; at++, *giving = !*giving)
        if (*giving)
            BT_TRY(bt_choices_add(task, items[at], error));
        else
            items[kept++] = items[at];
    level->end = kept;
    task->items[start + 1] = (bt_choice)(task->length - start - 2);
    return BT_OK;
}

bt_status bt_stack_split(bt_stack *stack, bt_task *task, bt_error *error)
{
    assert(stack->shared <= stack->depth);
    size_t untried = 0, depth = 0, last = 0;
    for (size_t i = 0; i < stack->depth; i++) {
        size_t more = stack->levels[i].end - stack->levels[i].next;
        depth = more > untried % 2 ? i + 1 : depth;
        untried += more;
    }
    bool giving = true;
    task->length = 0;
    for (size_t i = 0; i < depth; i++) {
        bt_level *level = &stack->levels[i];
        if (i == stack->shared) {
            level->signature =
                bt_task_signature(stack->choices.items + level->first, level->end - level->first);
            stack->shared++;
        }
        last = task->length;
        BT_TRY(split_level(level, stack->choices.items, &giving, task, error));
    }
    if (!depth)
        return BT_OK;
    /* The last level leads nowhere, so it needs no way on. */
    size_t count = (size_t)--task->items[last + 1];
    assert(count > 0);
    memmove(task->items + last + 2, task->items + last + 3, count * sizeof *task->items);
    task->length--;
    return BT_OK;
}

bt_status bt_stack_save(const bt_stack *stack, bt_task *task, bt_error *error)
{
    assert(stack->depth > 0);
    const bt_choice *items = stack->choices.items;
    task->length = 0;
    for (size_t i = 0; i < stack->depth; i++) {
        const bt_level *level = &stack->levels[i];
        bt_choice signature =
            i < stack->shared ? level->signature
                              : bt_task_signature(items + level->first, level->end - level->first);
        BT_TRY(bt_choices_add(task, signature, error));
        BT_TRY(bt_choices_add(task, (bt_choice)(level->end - level->next + 1), error));
        for (size_t at = level->next - 1; at < level->end; at++)
            BT_TRY(bt_choices_add(task, items[at], error));
    }
    return BT_OK;
}

bool bt_stack_narrow(bt_stack *stack, const bt_choice **at)
{
    assert(stack->depth > 0);
    bt_level *top = &stack->levels[stack->depth - 1];
    bt_choice *items = stack->choices.items + top->first;
    size_t count = (size_t)(*at)[1], all = top->end - top->first;
    top->signature = (*at)[0];
    if (count > all || bt_task_signature(items, all) != top->signature)
        return false;
    memcpy(items, *at + 2, count * sizeof *items);
    stack->choices.length = top->end = top->first + count;
    stack->shared = stack->depth;
    *at += 2 + count;
    return true;
}

bt_status bt_stack_start(bt_stack *stack, const bt_choice **at, bt_error *error)
{
    assert(stack->depth == 0);
    size_t count = (size_t)(*at)[1];
    BT_TRY(BT_RESERVE(stack->levels, stack->capacity, 1, error));
    BT_TRY(BT_RESERVE(stack->choices.items, stack->choices.capacity, count, error));
    memcpy(stack->choices.items, *at + 2, count * sizeof **at);
    stack->levels[0] = (bt_level){.end = count, .signature = (*at)[0]};
    stack->choices.length = count;
    stack->shared = stack->depth = 1;
    *at += 2 + count;
    return BT_OK;
}
