/* Which Heddle this is. */
#ifndef HEDDLE_SUPPORT_VERSION_H
#define HEDDLE_SUPPORT_VERSION_H

#define HEDDLE_VERSION "0.1.0"

/* A digest of the sources and headers that this copy was built from. */
extern const char version_build_id[];

#endif
