/* The integers that the host and the kernels share. This file is both C and OpenCL C. */
#ifndef BT_QUEENS_GPU_WORDS_H
#define BT_QUEENS_GPU_WORDS_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef uchar bt_u8;
typedef ushort bt_u16;
typedef uint bt_u32;
typedef ulong bt_u64;
#else
#include <stdint.h>
typedef uint8_t bt_u8;
typedef uint16_t bt_u16;
typedef uint32_t bt_u32;
typedef uint64_t bt_u64;
#endif

/* A sum on a device is a low and a high word, since 64-bit atomics are optional. */
#define BT_WIDE_VALUE(words) ((bt_u64)(words)[1] << 32 | (words)[0])

#endif
