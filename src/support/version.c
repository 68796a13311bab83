/* The one file that is compiled again whenever any source changes. */
#include "support/version.h"

const char version_build_id[] = HEDDLE_BUILD_ID;
