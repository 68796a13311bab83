/* The profiler's part in the driver. */
#ifndef HEDDLE_TOOLS_PROFILE_PROFILE_H
#define HEDDLE_TOOLS_PROFILE_PROFILE_H

/* Makes it the device's profiler if `heddle profile` asks for counts. */
void profile_attach(void);

#endif
