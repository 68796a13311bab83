/* Command lines and KEY=VALUE settings. */
#include "common/common.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 30 };

static TextList given;

static void append(TextList *list, const char *item)
{
    list->items = app_resize(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = item;
}

static int fold(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

static bool is_word(const char *word, size_t length, const char *text)
{
    for (size_t i = 0; i < length; i++)
        if (fold(word[i]) != fold(text[i]))
            return false;
    return !text[length];
}

int options_choice_index(const char *choices, const char *text)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (is_word(choices, length, text))
            return index;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

char *options_choice_name(const char *choices, int index)
{
    for (; index > 0; index--)
        choices = strchr(choices, '|') + 1;
    return app_format("%.*s", (int)strcspn(choices, "|"), choices);
}

const Option *options_find(const Option *options, const char *name)
{
    for (; options->name; options++)
        if (is_word(options->name, strlen(options->name), name))
            return options;
    return NULL;
}

static double parse_number(const Option *option, const char *text, const char *place)
{
    double number;
    if (!text_to_number(text, &number) || (option->integer && number != floor(number)))
        app_misuse("%s: '%s' is not a %snumber", place, text, option->integer ? "whole " : "");
    if (number < option->low)
        app_misuse("%s: %s is too small; the least is %.15g", place, text, option->low);
    if (number > option->high)
        app_misuse("%s: %s is too large; the most is %.15g", place, text, option->high);
    return number;
}

static int parse_choice(const char *choices, const char *text, const char *place)
{
    int index = options_choice_index(choices, text);
    if (index < 0)
        app_misuse("%s: '%s' is not one of %s", place, text, choices);
    return index;
}

void option_assign(const Option *option, const char *text, const char *place)
{
    if (!*text)
        app_misuse("%s: the value is empty", place);
    if (option->flag)
        *option->flag = parse_choice("no|yes|false|true|off|on|0|1", text, place) % 2;
    else if (option->integer)
        *option->integer = (long long)parse_number(option, text, place);
    else if (option->real)
        *option->real = parse_number(option, text, place);
    else if (option->choice)
        *option->choice = parse_choice(option->value, text, place);
    else if (option->list)
        append(option->list, text);
    else
        *option->text = text;
}

void options_print(FILE *stream, const Option *options, const char *prefix)
{
    for (; options->name; options++) {
        int width = fprintf(stream, "  %s%s %s", prefix, options->name,
                            options->value ? options->value : "");
        if (width >= HELP_COLUMN) {
            fputc('\n', stream);
            width = 0;
        }
        fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", options->help);
    }
}

static void print_help(const Command *command)
{
    printf("%s\nOptions:\n", command->introduction);
    options_print(stdout, command->options, "--");
    printf("\nExamples:\n%s", command->examples);
    exit(app_finish(0));
}

/* Returns how many words it took after the first. The next is null at the end of the line. */
static int parse_option(const Option *options, const char *word, const char *next)
{
    const char *value = strchr(word, '=');
    char *name = app_format("%.*s", (int)strcspn(word, "="), word);
    const Option *option = name[1] == '-' ? options_find(options, name + 2) : NULL;
    if (!option)
        app_misuse("there is no option %s", name);
    bool takes_next = !value && !option->flag;
    if (takes_next && (!next || !strncmp(next, "--", 2)))
        app_misuse("%s needs a value: %s", name, option->value);
    option_assign(option, value ? value + 1 : takes_next ? next : "yes", name);
    append(&given, option->name);
    free(name);
    return takes_next;
}

TextList options_parse(const Command *command, int argc, char **argv)
{
    static TextList operands;
    bool only_operands = false;
    operands.count = given.count = 0;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || !word[1])
            append(&operands, word);
        else if (!strcmp(word, "--"))
            only_operands = true;
        else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
            print_help(command);
        else
            i += parse_option(command->options, word, i + 1 < argc ? argv[i + 1] : NULL);
    }
    if (operands.count > command->most_operands)
        app_misuse("'%s' was not expected", operands.items[command->most_operands]);
    return operands;
}

bool options_given(const char *name)
{
    for (int i = 0; i < given.count; i++)
        if (!strcmp(given.items[i], name))
            return true;
    return false;
}

int options_dispatch(int argc, char **argv, CommandMain *run, CommandMain *validate,
                     CommandMain *bench)
{
    if (argc > 1 && !strcmp(argv[1], "validate"))
        return validate(argc - 1, argv + 1);
    if (argc > 1 && !strcmp(argv[1], "bench"))
        return bench(argc - 1, argv + 1);
    return run(argc, argv);
}
