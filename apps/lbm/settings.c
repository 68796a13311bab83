/* Reads the lines of a case. What they mean is for case.c. */
#include "lbm/settings.h"

#include "lbm/builtin.h"
#include "lbm/case.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_SETTINGS = 20000 };

static const char *const other_names[][2] = {{"reynolds", "re"},    {"nu", "viscosity"},
                                             {"center", "centre"},  {"vapor", "vapour"},
                                             {"image", "geometry"}, {"cylinder", "circle"}};

/* Each says how viscous the fluid is, so one replaces another. */
static const char *const viscous_keys[] = {"re", "viscosity", "tau"};

/* These leave the flow as it is, so a run may resume with others. A geometry is compared by its
 * contents. */
static const char *const free_keys[] = {"steps",   "interval",      "tolerance", "settle",  "vtk",
                                        "picture", "picture-range", "area",      "geometry"};

static bool is_among(const char *key, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(key, keys[i]) == 0)
            return true;
    }
    return false;
}

static bool replaces(const char *key, const char *other)
{
    return strcmp(key, other) == 0 || (is_among(key, viscous_keys, APP_COUNT(viscous_keys)) &&
                                       is_among(other, viscous_keys, APP_COUNT(viscous_keys)));
}

void setting_fail(const Setting *setting, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    app_fail("%s: %s", setting->place, message);
}

static void release(Setting *setting)
{
    free(setting->key);
    free(setting->value);
    free(setting->place);
}

static char *unquote(char *text)
{
    text = text_trim(text);
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text_trim(text + 1);
}

/* The key ends at '=', ':' or a blank. Returns the value. */
static char *split(char *line)
{
    char *end = line + strcspn(line, "=: \t"), *value = end + strspn(end, " \t");
    if (*value == '=' || *value == ':')
        value++;
    *end = '\0';
    return unquote(value);
}

static const char command_line[] = "--set";

/* A mistake in a flag has another exit status than one in a file. */
__attribute__((noreturn)) static void refuse(const char *origin, const char *cause)
{
    if (origin == command_line)
        app_misuse("%s: %s", origin, cause);
    app_fail("%s: %s", origin, cause);
}

/* The settings from `first_own` on came from the same file, where a repeat is a mistake. */
static void add(Settings *settings, const char *key, const char *value, const char *origin,
                int first_own)
{
    for (size_t i = 0; i < APP_COUNT(other_names); i++) {
        if (strcasecmp(key, other_names[i][0]) == 0)
            key = other_names[i][1];
    }
    bool repeats = false, removes = strcasecmp(value, "none") == 0;
    const char *name = case_key(key, &repeats);
    if (!name)
        refuse(origin,
               app_format("there is no setting \"%.60s\"; `heddle-lbm keys` lists them", key));
    if (!*value)
        refuse(origin, app_format("%s has no value; write %s = VALUE", name, name));

    int kept = 0;
    for (int i = 0; i < settings->count; i++) {
        Setting *old = &settings->items[i];
        if ((repeats && !removes) || !replaces(name, old->key))
            settings->items[kept++] = *old;
        else if (i >= first_own)
            app_fail("%s: %s clashes with %s; keep one of them", origin, name, old->place);
        else
            release(old);
    }
    settings->count = kept;
    if (removes)
        return;
    if (kept == MOST_SETTINGS)
        app_fail("%s: a case may have at most %d settings", origin, MOST_SETTINGS);
    settings->items = app_resize(settings->items, (size_t)kept + 1, sizeof *settings->items);
    settings->items[settings->count++] = (Setting){app_format("%s", name), app_format("%s", value),
                                                   app_format("%s: %s", origin, name)};
}

/* A comment starts with a '#' that is first or follows a blank, outside quotes. A no-break
 * space, as pasted from a web page, is a blank. */
static char *without_comment(char *line)
{
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (!quoted && strncmp(at, "\u00A0", 2) == 0)
            memset(at, ' ', 2);
        if (*at == '#' && !quoted && (at == line || isspace((unsigned char)at[-1]))) {
            *at = '\0';
            break;
        }
    }
    return text_trim(line);
}

static void load_builtin(Settings *settings, const BuiltinCase *builtin)
{
    char *text = app_format("%s", builtin->text), *rest = text;
    char *origin = app_format("case %s", builtin->name);
    for (char *line; (line = strsep(&rest, "\n"));) {
        line = without_comment(line);
        if (*line)
            add(settings, line, split(line), origin, MOST_SETTINGS);
    }
    free(origin);
    free(text);
}

/* A geometry's path is taken from the case file's folder. */
static char *beside(const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');
    return app_format("%.*s%s", slash && *path != '/' ? (int)(slash + 1 - file) : 0, file, path);
}

static void load_file(Settings *settings, const char *path)
{
    TextFile file = text_open(path);
    for (char *line; (line = text_next_line(&file));) {
        line = without_comment(line);
        if (!*line)
            continue;
        const char *value = split(line);
        char *origin = app_format("%s:%ld", path, file.line);
        int before = settings->count;
        add(settings, line, value, origin, 0);
        free(origin);
        if (settings->count > before && strcmp(settings->items[before].key, "geometry") == 0) {
            free(settings->items[before].value);
            settings->items[before].value = beside(path, value);
        }
    }
    if (!settings->count)
        app_fail("%s: the case is empty; `heddle-lbm show cavity` prints an example", path);
    text_close(&file);
}

void settings_load(Settings *settings, const char *source)
{
    const BuiltinCase *builtin = builtin_find(source);
    if (builtin)
        load_builtin(settings, builtin);
    else if (strcmp(source, "-") != 0 && access(source, F_OK) != 0)
        app_fail("%s is neither a file nor a built-in case; `heddle-lbm cases` lists those",
                 source);
    else
        load_file(settings, source);
}

void settings_set(Settings *settings, const char *assignment)
{
    char *copy = app_format("%s", assignment), *line = text_trim(copy);
    add(settings, line, split(line), command_line, MOST_SETTINGS);
    free(copy);
}

const Setting *settings_find(const Settings *settings, const char *key)
{
    for (int i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].key, key) == 0)
            return &settings->items[i];
    }
    return NULL;
}

/* "1e-6,0" is a list, but "0,001" and "0,5 0" can only have been meant as decimal fractions. */
static bool has_decimal_comma(const char *text)
{
    for (const char *at = text; (at = strchr(at, ',')); at++) {
        if (at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]) &&
            (strpbrk(text, " \t;") || (at[1] == '0' && isdigit((unsigned char)at[2]))))
            return true;
    }
    return false;
}

int setting_numbers(const Setting *setting, const char *text, double *numbers, int least, int most)
{
    char *copy = app_format("%s", text), *rest = text_trim(copy);
    if (has_decimal_comma(rest))
        setting_fail(setting, "in \"%.60s\", write fractions with a decimal point", rest);
    int count = 0;
    for (char *word; (word = strsep(&rest, " \t,;()[]xX*\xc3\x97"));) {
        double number = 0;
        if (!*word)
            continue;
        if (!text_to_number(word, &number))
            setting_fail(setting, "\"%.60s\" is not a number", word);
        if (count < most)
            numbers[count] = number;
        count++;
    }
    free(copy);
    if (least == most && count != least)
        setting_fail(setting, "expected %d number%s, found %d", least, least == 1 ? "" : "s",
                     count);
    if (count < least || count > most)
        setting_fail(setting, "expected %d to %d numbers, found %d", least, most, count);
    return count;
}

json_t *settings_to_json(const Settings *settings)
{
    json_t *array = json_array();
    for (int i = 0; i < settings->count; i++) {
        char *text = app_format("%s=%s", settings->items[i].key, settings->items[i].value);
        json_array_append_new(array, report_text(text));
        free(text);
    }
    return array;
}

void settings_from_json(Settings *settings, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text)
            settings_set(settings, text);
    }
}

static bool has(const Settings *settings, const Setting *wanted)
{
    for (int i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].key, wanted->key) == 0 &&
            strcasecmp(settings->items[i].value, wanted->value) == 0)
            return true;
    }
    return false;
}

static const char *first_missing(const Settings *from, const Settings *in)
{
    for (int i = 0; i < from->count; i++) {
        const Setting *setting = &from->items[i];
        if (!is_among(setting->key, free_keys, APP_COUNT(free_keys)) && !has(in, setting))
            return setting->key;
    }
    return NULL;
}

const char *settings_difference(const Settings *one, const Settings *other)
{
    const char *key = first_missing(one, other);
    return key ? key : first_missing(other, one);
}

void settings_free(Settings *settings)
{
    for (int i = 0; i < settings->count; i++)
        release(&settings->items[i]);
    free(settings->items);
    *settings = (Settings){0};
}
