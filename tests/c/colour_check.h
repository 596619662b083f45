/* The part of kernel_check.c that holds the colour split equal to plain code. */
#ifndef TESTS_COLOUR_CHECK_H
#define TESTS_COLOUR_CHECK_H

#include "queens/kernels/colour_kernel.h"

typedef void expectation(uint64_t got, uint64_t expected, const char *what, int trial);

void check_colours(const bt_colour_kernel *chosen, expectation *comparison);

#endif
