/*
 * RooFit's factory notation, read into a tree.
 *
 *   text      = term, parted by ";" or blanks
 *   term      = factor {"*" factor}
 *   factor    = number | 'formula' | "{" terms "}" | name | name "[" numbers "]"
 *             | type ["::" name] "(" terms ")"
 */
#include "fit/syntax.h"

#include "common/common.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

void syntax_fail(const Syntax *syntax, const char *at, const char *format, ...)
{
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        app_fail("out of memory");
    va_end(arguments);
    int line = 1, column = 1, shown = 0;
    for (const char *letter = syntax->text; letter < at; letter++) {
        line += *letter == '\n';
        column = *letter == '\n' ? 1 : column + starts_character(*letter);
    }
    while ((unsigned char)at[shown] >= ' ' && (shown < 24 || !starts_character(at[shown])))
        shown++;
    if (!*at)
        app_misuse("%s:%d:%d: at the end: %s", syntax->origin, line, column, message);
    app_misuse("%s:%d:%d: at '%.*s': %s", syntax->origin, line, column, shown, at, message);
}

/* Undoes what word processors and slides do to code. */
static char *copy_plainly(const char *text)
{
    static const char *const plain[][2] = {
        {"\u00A0", " "},  {"\u2212", "-"},  {"\u2013", "-"}, {"\u2018", "'"}, {"\u2019", "'"},
        {"\u201C", "\""}, {"\u201D", "\""}, {"\u00D7", "*"}, {"\uFEFF", " "}, {"\\\n", "\n"}};
    char *copy = app_allocate(strlen(text) + 1, 1);
    for (char *to = copy; *text; to++) {
        size_t i = 0;
        while (i < APP_COUNT(plain) && strncmp(text, plain[i][0], strlen(plain[i][0])) != 0)
            i++;
        *to = i < APP_COUNT(plain) ? *plain[i][1] : *text;
        text += i < APP_COUNT(plain) ? strlen(plain[i][0]) : 1;
    }
    return copy;
}

/* Blanks out what surrounds the text in lines such as w.factory("..."), pasted from a macro. */
static void unwrap_calls(char *text)
{
    for (char *call = text; (call = strstr(call, "factory(")); call++) {
        char *start = call, *end = call + strlen("factory(");
        if (end[strspn(end, " \t\r\n")] != '"')
            continue;
        while (start > text && (isalnum((unsigned char)start[-1]) || strchr("_.->", start[-1])))
            start--;
        for (bool quoted = false; *end && (quoted || *end != ')'); end++)
            if (*end == '"') {
                quoted = !quoted;
                *end = ' ';
            }
        memset(start, ' ', call + strlen("factory(") - start);
        if (*end)
            *end = ';';
    }
}

static void skip_blanks(Syntax *syntax)
{
    for (;;) {
        syntax->at += strspn(syntax->at, " \t\r\n");
        if (*syntax->at != '#' && strncmp(syntax->at, "//", 2) != 0)
            return;
        syntax->at += strcspn(syntax->at, "\n");
    }
}

bool syntax_accept(Syntax *syntax, const char *token)
{
    skip_blanks(syntax);
    bool found = !strncmp(syntax->at, token, strlen(token));
    syntax->at += found ? strlen(token) : 0;
    return found;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (letter & 0x80);
}

char *syntax_name(Syntax *syntax)
{
    skip_blanks(syntax);
    const char *start = syntax->at;
    if (isdigit((unsigned char)*start) || !is_in_name(*start))
        return NULL;
    while (is_in_name(*syntax->at))
        syntax->at++;
    return app_format("%.*s", (int)(syntax->at - start), start);
}

bool syntax_number(Syntax *syntax, double *number)
{
    skip_blanks(syntax);
    char *end;
    *number = strtod(syntax->at, &end);
    if (end == syntax->at || (is_in_name(*end) && isalpha((unsigned char)*syntax->at)))
        return false;
    if (is_in_name(*end) || *end == '.' || isnan(*number))
        syntax_fail(syntax, syntax->at, "this is not a number");
    syntax->at = end;
    return true;
}

void syntax_descend(Syntax *syntax, const char *at)
{
    if (++syntax->depth > SYNTAX_DEEPEST)
        syntax_fail(syntax, at, "the model is nested more than %d deep, or is defined by itself",
                    SYNTAX_DEEPEST);
}

static Term *create_term(Syntax *syntax, TermKind kind)
{
    Term *term = app_allocate(1, sizeof *term);
    skip_blanks(syntax);
    *term = (Term){.kind = kind, .at = syntax->at, .older = syntax->newest};
    return syntax->newest = term;
}

static Term *parse_term(Syntax *syntax);

/* What follows an opening bracket. */
static void parse_terms(Syntax *syntax, Term *parent, const char *closer)
{
    Term **link = &parent->first;
    while (!syntax_accept(syntax, closer)) {
        if (!*syntax->at)
            syntax_fail(syntax, parent->at, "the closing '%s' is missing", closer);
        if (parent->count && !syntax_accept(syntax, ","))
            syntax_fail(syntax, syntax->at, "',' or '%s' was expected", closer);
        if (parent->count && syntax_accept(syntax, closer))
            break;
        *link = parse_term(syntax);
        link = &(*link)->next;
        parent->count++;
    }
}

static void parse_named(Syntax *syntax, Term *term)
{
    json_t *as_text = json_string(term->name);
    if (!as_text)
        syntax_fail(syntax, term->at, "this name is not UTF-8");
    json_decref(as_text);
    term->kind = TERM_NAME;
    if (syntax_accept(syntax, "[")) {
        term->kind = TERM_VARIABLE;
        parse_terms(syntax, term, "]");
        return;
    }
    if (syntax_accept(syntax, "::")) {
        term->type = term->name;
        term->name = syntax_name(syntax);
        if (!term->name)
            syntax_fail(syntax, syntax->at, "a name must follow '::'");
        if (!syntax_accept(syntax, "("))
            syntax_fail(syntax, syntax->at, "'(' was expected");
    } else if (syntax_accept(syntax, "(")) {
        term->type = term->name;
        term->name = NULL;
    } else {
        return;
    }
    bool is_list = options_choice_index("RooArgList|RooArgSet", term->type) >= 0;
    term->kind = is_list ? TERM_LIST : TERM_CALL;
    parse_terms(syntax, term, ")");
}

static Term *parse_factor(Syntax *syntax)
{
    Term *term = create_term(syntax, TERM_NUMBER);
    if (syntax_number(syntax, &term->number))
        return term;
    if ((term->name = syntax_name(syntax))) {
        parse_named(syntax, term);
    } else if (syntax_accept(syntax, "{") || syntax_accept(syntax, "[")) {
        term->kind = TERM_LIST;
        parse_terms(syntax, term, *term->at == '{' ? "}" : "]");
    } else if (syntax_accept(syntax, "'") || syntax_accept(syntax, "\"")) {
        const char *end = strchr(syntax->at, *term->at);
        if (!end)
            syntax_fail(syntax, term->at, "the quote is not closed");
        term->kind = TERM_FORMULA;
        syntax->at = end + 1;
    } else {
        syntax_fail(syntax, syntax->at, "a name or a number was expected");
    }
    return term;
}

static Term *parse_term(Syntax *syntax)
{
    syntax_descend(syntax, syntax->at);
    Term *term = parse_factor(syntax), *last = term;
    while (syntax_accept(syntax, "*")) {
        if (term == last) {
            term = create_term(syntax, TERM_PRODUCT);
            term->at = last->at;
            term->first = last;
            term->count = 1;
        }
        last = last->next = parse_factor(syntax);
        term->count++;
    }
    if (*syntax->at && strchr("+-/", *syntax->at))
        syntax_fail(syntax, syntax->at,
                    "shapes are added as in SUM(f[0.5,0,1] * a, b), and arithmetic is written as "
                    "in expr('a %c b', a, b)",
                    *syntax->at);
    syntax->depth--;
    return term;
}

Syntax syntax_parse(const char *text, const char *origin)
{
    if (strlen(text) > SYNTAX_LONGEST)
        app_misuse("%s: the model is longer than %d bytes", origin, SYNTAX_LONGEST);
    Syntax syntax = {.origin = origin, .text = copy_plainly(text)};
    unwrap_calls(syntax.text);
    syntax.at = syntax.text;
    for (Term **link = &syntax.statements;; link = &(*link)->next) {
        while (syntax_accept(&syntax, ";") || syntax_accept(&syntax, ","))
            continue;
        if (!*syntax.at)
            return syntax;
        if (strchr(")]}", *syntax.at))
            syntax_fail(&syntax, syntax.at, "this bracket closes nothing");
        *link = parse_term(&syntax);
    }
}

void syntax_free(Syntax *syntax)
{
    for (Term *term = syntax->newest, *older; term; term = older) {
        older = term->older;
        free(term->type);
        free(term->name);
        free(term);
    }
    free(syntax->text);
}
