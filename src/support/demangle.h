/* C++ symbols as people read them. */
#ifndef HEDDLE_SUPPORT_DEMANGLE_H
#define HEDDLE_SUPPORT_DEMANGLE_H

/* For the caller to free; NULL if the symbol is not mangled. */
char *demangle(const char *symbol);

#endif
