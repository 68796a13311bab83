/* What a running kernel asks of the device: printing, the heap, and being ended by a fault. */
#ifndef HEDDLE_DEVICE_SERVICES_H
#define HEDDLE_DEVICE_SERVICES_H

#include "ir/kernel.h"

/* A launch that uses these has its Context as `owner`. The driver sets `runtime` when it starts. */
extern IrHost services;

#endif
