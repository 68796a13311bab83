/* The C++ library does the work. It is loaded only for a program that has C++ symbols. */
#include "support/demangle.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static char *(*cxa_demangle)(const char *symbol, char *buffer, size_t *size, int *status);

static void find_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    *(void **)&cxa_demangle = dlsym(library ? library : RTLD_DEFAULT, "__cxa_demangle");
}

char *demangle(const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (strncmp(symbol, "_Z", 2) != 0)
        return NULL;
    pthread_once(&once, find_demangler);
    char *text = cxa_demangle ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    /* Numba keeps a hundred characters of its settings in such tags. */
    for (char *tag = text, *end; tag && (tag = strstr(tag, "[abi:")) && (end = strchr(tag, ']'));)
        memmove(tag, end + 1, strlen(end + 1) + 1);
    return text;
}
