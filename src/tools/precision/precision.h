/* The counter of right digits, as the driver sees it. docs/precision.md gives the method. */
#ifndef HEDDLE_TOOLS_PRECISION_PRECISION_H
#define HEDDLE_TOOLS_PRECISION_PRECISION_H

#include "support/diagnostic.h"

/* Attaches it to the device if `heddle precision` asks for it. False if that fails. */
bool precision_attach(Diagnostic *why);

#endif
