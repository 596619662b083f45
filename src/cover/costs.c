/* Sums, bounds and checks the costs of options. */
#include "cover/costs.h"

#include "base/array.h"

enum { MOST_DECIMALS = 6 };

double bt_cover_cost(const bt_cover *cover, const bt_choice *options, size_t count)
{
    double sum = 0;
    for (size_t i = 0; cover->costs && i < count; i++)
        sum += cover->costs[options[i] - 1];
    return sum;
}

/* A sum past 2^53 may be rounded, but it stays past 2^53 - 1. */
bt_cost_window bt_cover_cost_range(const bt_cover *cover)
{
    bt_cost_window sums = {0}, extremes = {0};
    for (size_t option = 0; cover->costs && option < cover->option_count; option++) {
        double cost = bt_cover_is_usable(cover, option) ? cover->costs[option] : 0;
        sums.floor += bt_cost_min(cost, 0);
        sums.ceiling += bt_cost_max(cost, 0);
        extremes.floor = bt_cost_min(extremes.floor, cost);
        extremes.ceiling = bt_cost_max(extremes.ceiling, cost);
    }
    double most = (double)bt_cover_most_options(cover);
    return (bt_cost_window){.floor = bt_cost_max(sums.floor, most * extremes.floor),
                            .ceiling = bt_cost_min(sums.ceiling, most * extremes.ceiling)};
}

bt_status bt_cover_check_whole_costs(const bt_cover *cover, bt_error *error)
{
    if (!cover->costs)
        return bt_fail(error, BT_BAD_INPUT,
                       "this question is about costs, and no option has one; a cost follows an "
                       "option's items, as in 'a b |7'");
    for (size_t option = 0; option < cover->option_count; option++)
        if (!bt_cost_is_whole(cover->costs[option]) && bt_cover_is_usable(cover, option))
            return bt_fail(error, BT_BAD_INPUT,
                           "this question needs whole costs within 2^53, since rounding would "
                           "decide ties, but option %zu costs %s; scale the costs to whole numbers",
                           option + 1, bt_cost_format(cover->costs[option]).text);
    bt_cost_window range = bt_cover_cost_range(cover);
    if (range.ceiling >= BT_COST_EXACT_MAX || range.floor <= -BT_COST_EXACT_MAX)
        return bt_fail(error, BT_BAD_INPUT,
                       "this question needs exact sums, but the costs could add up to 2^53 or "
                       "more; scale them down");
    return BT_OK;
}

/* The greatest common divisor of the costs times `scale`; 0 unless they are all whole. */
static uint64_t common_divisor(const bt_cover *cover, double scale)
{
    uint64_t divisor = 0;
    for (size_t option = 0; option < cover->option_count; option++) {
        double scaled = fabs(cover->costs[option]) * scale;
        uint64_t whole =
            scaled < BT_COST_EXACT_MAX ? (uint64_t)(scaled + (scaled < 0x1p52 ? 0.5 : 0)) : 0;
        if (fabs(scaled - (double)whole) > (scale > 1 ? 0x1p-50 * scaled : 0))
            return 0;
        for (uint64_t rest; whole; whole = rest) {
            rest = divisor % whole;
            divisor = whole;
        }
    }
    return bt_max(divisor, 1);
}

/* Prices such as 12.95 are whole but for rounding once they are scaled. */
double bt_cover_cost_step(const bt_cover *cover)
{
    double scale = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        uint64_t divisor = common_divisor(cover, scale);
        if (divisor)
            return (double)divisor / scale;
        scale *= 10;
    }
    return 0;
}

/* Costs are whole and within 2^53, so the limits can be made so too. Sums of them are then exact.
 */
static double whole_ceiling(double limit)
{
    if (fabs(limit) >= BT_COST_EXACT_MAX)
        return limit > 0 ? INFINITY : -BT_COST_EXACT_MAX;
    double whole = (double)(int64_t)limit;
    return whole - (whole > limit);
}

bt_status bt_cover_read_window(const bt_cover *cover, const bt_settings *settings,
                               bt_cost_window *window, bt_error *error)
{
    *window = BT_ANY_COST;
    if (settings->has_cost_limits || settings->optimal)
        BT_TRY(bt_cover_check_whole_costs(cover, error));
    if (!settings->has_cost_limits)
        return BT_OK;
    BT_TRY(bt_cost_check_limits(settings->least_cost, settings->most_cost, error));
    *window = (bt_cost_window){.floor = -whole_ceiling(-settings->least_cost),
                               .ceiling = whole_ceiling(settings->most_cost)};
    return BT_OK;
}
