/* Tells the toolkit's and the system's headers from the user's own files. */
#ifndef HEDDLE_SUPPORT_LIBRARY_PATH_H
#define HEDDLE_SUPPORT_LIBRARY_PATH_H

#include <stdbool.h>
#include <string.h>

static inline bool library_path_is(const char *path)
{
    static const char *const marks[] = {
        "/cuda/include/",   "/include/heddle/", "/usr/include/",
        "/include/c++/",    "/lib/clang/",      "/bin/../targets/",
        "/bin/../include/", "/numba/cuda/",     "/cupy/_core/include/"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strstr(path, marks[i]))
            return true;
    return false;
}

#endif
