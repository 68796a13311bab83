/* The user's files as clang is to see them: with remedies, under their own names. */
#ifndef HEDDLE_CC_OVERLAY_H
#define HEDDLE_CC_OVERLAY_H

#include "cc/build.h"
#include "cc/source.h"

typedef struct {
    LIST(Source *) sources;
    Words flags; /* for clang */
} Overlay;

/* Looks for remedies after a failed compilation. Returns whether it found any that are new. */
bool overlay_improve(Build *build, Overlay *overlay, const Words *files, const char *messages);

/* Prints clang's messages with the columns of the files as the user wrote them. A use of
 * an old spelling takes one line, once. */
void overlay_print(const Build *build, const Overlay *overlay, const char *messages);

/* Whether the code in any of the files, outside the toolkit, has this word. */
bool overlay_mentions(const Build *build, const Words *files, const char *word);

#endif
