/* Arithmetic on magnitudes, and the mean and standard error of a series of them. */
#ifndef BT_SEARCH_STATISTICS_H
#define BT_SEARCH_STATISTICS_H

#include <backtrack/estimate.h>

static inline bt_magnitude bt_magnitude_of(double value)
{
    return (bt_magnitude){value, 0};
}

bt_magnitude bt_magnitude_sum(bt_magnitude a, bt_magnitude b);
bt_magnitude bt_magnitude_product(bt_magnitude a, bt_magnitude b);
bt_magnitude bt_magnitude_scaled(bt_magnitude a, double factor);
/* The largest double if it is more. */
double bt_magnitude_clipped(bt_magnitude a);

/* All zeros is the empty series. */
typedef struct bt_running_mean {
    double count;
    bt_magnitude mean, squares; /* of the distances from the mean */
} bt_running_mean;

void bt_running_mean_add(bt_running_mean *series, bt_magnitude value);
void bt_running_mean_merge(bt_running_mean *series, const bt_running_mean *more);
bt_guess bt_running_mean_guess(const bt_running_mean *series);

bt_guess bt_guess_scaled(bt_guess guess, double factor);

#endif
