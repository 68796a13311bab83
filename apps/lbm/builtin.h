/* The built-in cases. Each is the text of a case file. */
#pragma once

typedef struct {
    const char *name, *summary, *text;
} BuiltinCase;

/* Ends with a null name. */
extern const BuiltinCase builtin_cases[];

const BuiltinCase *builtin_find(const char *name);
