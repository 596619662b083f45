/* The word of 64 bits that counts are made of. Its type is GMP's own. */
#ifndef BT_BASE_LIMB_H
#define BT_BASE_LIMB_H

#ifdef __wasm32__
typedef unsigned long long bt_limb;
#else
typedef unsigned long bt_limb;
#endif

#endif
