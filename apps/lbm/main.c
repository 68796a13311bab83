/* heddle-lbm: lattice Boltzmann flow. Picks the command. */
#include "lbm/builtin.h"
#include "lbm/case.h"
#include "lbm/commands.h"

#include <string.h>

static TextList parse_words(const char *usage, int most, int argc, char **argv)
{
    const Option none[] = {OPTION_END};
    Command command = {usage, none, "  heddle-lbm show cylinder > mine.txt\n", most};
    return options_parse(&command, argc, argv);
}

static int cases_command(int argc, char **argv)
{
    parse_words("Usage: heddle-lbm cases\n\nLists the built-in cases.\n", 0, argc, argv);
    for (const BuiltinCase *builtin = builtin_cases; builtin->name; builtin++)
        printf("%-16s%s\n", builtin->name, builtin->summary);
    return 0;
}

static int keys_command(int argc, char **argv)
{
    parse_words("Usage: heddle-lbm keys\n\nLists what a case can set.\n", 0, argc, argv);
    puts("Lines of a case file are KEY = VALUE. Lengths are in nodes and times in steps; defaults\n"
         "are in brackets. Obstacles and probes may be repeated. --set KEY=none removes a key.\n");
    case_print_keys();
    return 0;
}

static int show_command(int argc, char **argv)
{
    TextList names = parse_words("Usage: heddle-lbm show NAME\n\nPrints a built-in case as a case "
                                 "file.\n",
                                 1, argc, argv);
    const BuiltinCase *builtin = names.count ? builtin_find(names.items[0]) : NULL;
    if (!builtin)
        app_misuse("show needs one of the names that `heddle-lbm cases` lists");
    printf("# %s\n%s", builtin->summary, builtin->text);
    return 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } commands[] = {{"validate", validate_command},
                    {"bench", bench_command},
                    {"cases", cases_command},
                    {"keys", keys_command},
                    {"show", show_command}};
    app_start("heddle-lbm");
    for (size_t i = 0; argc > 1 && i < APP_COUNT(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return app_finish(commands[i].run(argc - 1, argv + 1));
    }
    return app_finish(simulate_command(argc, argv));
}
