/* GMP's header for WebAssembly: mini-gmp, with limbs of 64 bits, and what it lacks. */
#ifndef BT_PLAYGROUND_GMP_H
#define BT_PLAYGROUND_GMP_H

#include <assert.h>
#include <mini-gmp.h>

#define GMP_NUMB_BITS (8 * sizeof(mp_limb_t))

static inline mp_limb_t mpn_divrem_1(mp_limb_t *quotient, mp_size_t fraction_limbs,
                                     const mp_limb_t *limbs, mp_size_t length, mp_limb_t divisor)
{
    assert(!fraction_limbs);
    __extension__ unsigned __int128 rest = 0;
    while (length--) {
        rest = rest << GMP_NUMB_BITS | limbs[length];
        quotient[length] = (mp_limb_t)(rest / divisor);
        rest %= divisor;
    }
    return (mp_limb_t)rest;
}

#endif
