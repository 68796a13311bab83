/* Some programs include this without using it. MTGP32 itself is not supported. */
#include "curand_kernel.h"
