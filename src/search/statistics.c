/* Arithmetic on magnitudes, which are doubles with an extra decimal exponent, and running means of
 * them. Exponents move in steps of 100, so the product of two values always fits a double, and a
 * number of ordinary size is a plain double. The library does without libm. */
#include "search/statistics.h"

#include <float.h>

enum { STEP = 100 };
static const double BASE = 1e100;

static double size_of(double value)
{
    return value < 0 ? -value : value;
}

static bt_magnitude normalise(double value, int64_t exponent)
{
    for (; size_of(value) >= BASE; exponent += STEP)
        value /= BASE;
    for (; exponent > 0 && value != 0 && size_of(value) < 1; exponent -= STEP)
        value *= BASE;
    return (bt_magnitude){value, value == 0 ? 0 : exponent};
}

bt_magnitude bt_magnitude_sum(bt_magnitude a, bt_magnitude b)
{
    if (a.exponent < b.exponent)
        return bt_magnitude_sum(b, a);
    int64_t gap = a.exponent - b.exponent;
    return normalise(a.value + (!gap ? b.value : gap == STEP ? b.value / BASE : 0), a.exponent);
}

bt_magnitude bt_magnitude_product(bt_magnitude a, bt_magnitude b)
{
    return normalise(a.value * b.value, a.exponent + b.exponent);
}

bt_magnitude bt_magnitude_scaled(bt_magnitude a, double factor)
{
    return normalise(a.value * factor, a.exponent);
}

double bt_magnitude_clipped(bt_magnitude a)
{
    for (; a.exponent > 0 && a.value < DBL_MAX / BASE; a.exponent -= STEP)
        a.value *= BASE;
    return a.exponent > 0 ? DBL_MAX : a.value;
}

/* Newton's method, from above. */
static bt_magnitude root_of(bt_magnitude a)
{
    int64_t odd = a.exponent / STEP % 2;
    double square = odd ? a.value * BASE : a.value, root = square + 1, last = 2 * root;
    while (square > 0 && root < last) {
        last = root;
        root = (root + square / root) / 2;
    }
    return normalise(square > 0 ? root : 0, (a.exponent - odd * STEP) / 2);
}

/* The update of Chan, Golub and LeVeque, which does not subtract large sums. */
void bt_running_mean_merge(bt_running_mean *series, const bt_running_mean *more)
{
    if (more->count == 0)
        return;
    double share = more->count / (series->count + more->count);
    bt_magnitude gap = bt_magnitude_sum(more->mean, bt_magnitude_scaled(series->mean, -1));
    bt_magnitude between =
        bt_magnitude_scaled(bt_magnitude_product(gap, gap), series->count * share);
    series->squares = bt_magnitude_sum(bt_magnitude_sum(series->squares, more->squares), between);
    series->mean = bt_magnitude_sum(series->mean, bt_magnitude_scaled(gap, share));
    series->count += more->count;
}

void bt_running_mean_add(bt_running_mean *series, bt_magnitude value)
{
    bt_running_mean_merge(series, &(bt_running_mean){.count = 1, .mean = value});
}

/* One value says nothing of its error, which is then taken to be as large as itself. */
bt_guess bt_running_mean_guess(const bt_running_mean *series)
{
    double pairs = series->count * (series->count - 1);
    return (bt_guess){series->mean, series->count < 2
                                        ? series->mean
                                        : root_of(bt_magnitude_scaled(series->squares, 1 / pairs))};
}

bt_guess bt_guess_scaled(bt_guess guess, double factor)
{
    return (bt_guess){bt_magnitude_scaled(guess.mean, factor),
                      bt_magnitude_scaled(guess.error, factor)};
}
