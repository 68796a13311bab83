/* The checker, as the driver sees it. docs/check.md says what it finds and how. */
#ifndef HEDDLE_TOOLS_CHECK_CHECK_H
#define HEDDLE_TOOLS_CHECK_CHECK_H

#include "support/diagnostic.h"

/* Attaches the checker to the device if `heddle check` asks for it. False if that fails. */
bool check_attach(Diagnostic *why);

#endif
