/* A kernel that the host launched, with all the work that it and its descendants submit. */
#ifndef HEDDLE_DEVICE_FAMILY_H
#define HEDDLE_DEVICE_FAMILY_H

#include "device/kernel.h"
#include "device/stream.h"

typedef struct Family Family;

Family *family_create(void); /* NULL when there is no memory */
void family_destroy(Family *family);

/* `work` is the job that family_take_turn() serves. It is done when all the family is. */
void family_start(Family *family, Work *work, const Kernel *kernel, const LaunchRequest *request);
bool family_take_turn(Family *family, Seat *seat);

#endif
