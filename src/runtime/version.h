/* Which release of the runtime this library stands for. */
#ifndef HEDDLE_RUNTIME_VERSION_H
#define HEDDLE_RUNTIME_VERSION_H

enum { VERSION_CUDA_13 = 13000 };

/* That of the headers, unless cuda13/ is linked in. */
extern const int version_of_runtime;

#endif
