/* clang's command lines for what nvcc's flags mean. Callers add the action and the files. */
#ifndef HEDDLE_CC_CLANG_H
#define HEDDLE_CC_CLANG_H

#include "cc/build.h"

/* The toolkit and PTX versions that Heddle's headers follow. */
#define CLANG_ARCHITECTURES 75, 80, 86, 87, 89, 90
#define CLANG_CUDA_MAJOR "12"
#define CLANG_CUDA_MINOR "3"
enum { CLANG_PTX_VERSION = 83 };

/* The architectures that PTX is made for; ends with zero. */
extern const unsigned clang_architectures[];
unsigned clang_architecture(const Options *options);

bool clang_is_nvidia_folder(const Build *build, const char *folder);

Words clang_plain_source(const Build *build, InputKind kind); /* C or C++ */
/* `prelude` is the precompiled prelude.h, NULL to parse it, or "" to go without. */
Words clang_host_side(const Build *build, const char *prelude);
Words clang_device_side(const Build *build, const char *prelude);
Words clang_host_bitcode(const Build *build);
Words clang_device_bitcode(const Build *build, unsigned architecture);

/* The flags for the host compiler, less those of gcc that clang refuses; each gets a note. */
Words clang_known_host_flags(Build *build);

#endif
