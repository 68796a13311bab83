/* What takes the place of libcudadevrt.a in the linker. */
#ifndef HEDDLE_DRIVER_DEVICE_RUNTIME_H
#define HEDDLE_DRIVER_DEVICE_RUNTIME_H

extern const char device_runtime_ptx[];

#endif
