/* Files, processes, the search for clang and the disk cache. */
#include "support/cache.h"
#include "support/file.h"
#include "support/process.h"
#include "support/toolchain.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static char scratch[PATH_MAX];

static int enter(void **state)
{
    (void)state;
    return !file_make_scratch(scratch) || chdir(scratch) || setenv("HEDDLE_CACHE", "a cache", 1);
}

static int leave(void **state)
{
    (void)state;
    return chdir("/") || !file_remove_tree(scratch);
}

static void check_shell(const char *script, int status, const char *expected)
{
    Process process;
    Diagnostic why;
    const char *words[] = {"sh", "-c", script, "sh", "a  $(b) 'c'", NULL};
    assert_true(process_start(&process, words, PROCESS_CAPTURE_ALL, &why));
    char *output;
    assert_int_equal(process_finish(&process, &output), status);
    assert_string_equal(output, expected);
    free(output);
}

static void process_gives_status_and_output(void **state)
{
    (void)state;
    check_shell("echo \"$1\"; echo two >&2; exit 3", 3, "a  $(b) 'c'\ntwo\n");
    signal(SIGCHLD, SIG_IGN);
    check_shell("sleep 0.05; echo late; exit 5", 5, "late\n");
    check_shell("true", 0, "");
    signal(SIGCHLD, SIG_DFL);
}

static void process_failure_is_one_line(void **state)
{
    (void)state;
    Diagnostic why;
    assert_false(process_run((const char *[]){"./absent", NULL}, &why));
    assert_string_equal(why.text, "cannot start ./absent: No such file or directory");
    const char *script = "seq 100000; echo 'x: error: y'; echo more; exit 1";
    assert_false(process_run((const char *[]){"sh", "-c", script, NULL}, &why));
    assert_string_equal(why.text, "sh failed with status 1: x: error: y");
}

static void toolchain_takes_the_newest(void **state)
{
    (void)state;
    static const char old[] = "#!/bin/sh\necho Debian clang version 14.0.6\n";
    char *path = strdup(getenv("PATH"));
    Toolchain toolchain;
    Diagnostic why;
    unsetenv("HEDDLE_CLANG");
    setenv("PATH", scratch, 1);
    assert_true(file_replace("clang", old, strlen(old), 0700));
    assert_false(toolchain_find(&toolchain, &why));
    assert_non_null(strstr(why.text, "install"));
    assert_true(file_replace("clang-19", "", 0, 0700) && file_replace("clang-21", "", 0, 0700));
    assert_true(toolchain_find(&toolchain, &why));
    assert_int_equal(toolchain.version, 21);
    setenv("HEDDLE_CLANG", "clang-19", 1);
    assert_true(toolchain_find(&toolchain, &why));
    assert_int_equal(toolchain.version, 19);
    setenv("HEDDLE_CLANG", "./clang", 1);
    assert_false(toolchain_find(&toolchain, &why));
    unsetenv("HEDDLE_CLANG");
    setenv("PATH", path, 1);
    free(path);
}

/* Looks `text` up under its own key, storing it on a miss. Returns whether the file is right. */
static bool fetch(CacheEntry *entry, const char *text, bool *hit)
{
    Diagnostic why;
    *hit = cache_find(entry, cache_key(text));
    if (!*hit && cache_begin(entry, &why) && file_write(entry->path, text, strlen(text)))
        cache_commit(entry);
    char *contents = file_read(entry->path, NULL);
    bool right = contents && strncmp(contents, text, strlen(text)) == 0;
    free(contents);
    cache_close(entry);
    return right;
}

static bool hits(CacheEntry *entry, const char *text)
{
    bool hit;
    assert_true(fetch(entry, text, &hit));
    return hit;
}

static void key_sees_boundaries(void **state)
{
    (void)state;
    CacheKey left = cache_key("ab");
    CacheKey right = cache_key("a");
    cache_key_add_string(&left, "c");
    cache_key_add_string(&right, "bc");
    assert_memory_not_equal(&left, &right, sizeof left);
}

static void damage_is_a_miss(void **state)
{
    (void)state;
    CacheEntry entry;
    CacheEntry other;
    assert_false(hits(&entry, "first"));
    assert_true(hits(&entry, "first"));
    size_t size;
    char *bytes = file_read(entry.path, &size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= 1;
        assert_true(file_write(entry.path, bytes, size));
        assert_false(hits(&entry, "first"));
        bytes[i] ^= 1;
        assert_true(file_write(entry.path, bytes, i));
        assert_false(hits(&entry, "first"));
    }
    assert_false(hits(&other, "second"));
    assert_true(file_write(other.path, bytes, size));
    assert_false(hits(&other, "second"));
    free(bytes);
}

static void unusable_folder_is_a_miss(void **state)
{
    (void)state;
    CacheEntry entry;
    assert_false(hits(&entry, "text"));
    assert_int_equal(chmod("a cache/entries", 0777), 0);
    assert_false(hits(&entry, "text"));
    setenv("HEDDLE_CACHE", "/dev/null/cache", 1);
    assert_false(hits(&entry, "text"));
    assert_false(hits(&entry, "text"));
    assert_int_not_equal(access(entry.path, F_OK), 0);
}

static void trim_keeps_what_was_used_last(void **state)
{
    (void)state;
    CacheEntry entry;
    const char *const texts[] = {"1", "2", "3"};
    for (int i = 0; i < 3; i++) {
        assert_false(hits(&entry, texts[i]));
        assert_int_equal(utime(entry.path, &(struct utimbuf){i, i}), 0);
    }
    assert_true(hits(&entry, "1"));
    cache_trim(2 * (1 + sizeof(CacheKey)));
    assert_true(hits(&entry, "1"));
    assert_true(hits(&entry, "3"));
    assert_false(hits(&entry, "2"));
}

static void *fetch_many(void *wrong)
{
    for (int i = 0; i < 50; i++) {
        CacheEntry entry;
        bool hit;
        *(int *)wrong += !fetch(&entry, (const char[]){(char)('A' + i), 0}, &hit);
    }
    return NULL;
}

static void writers_may_race(void **state)
{
    (void)state;
    pthread_t threads[4];
    int wrong[4] = {0};
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, fetch_many, &wrong[i]), 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(wrong[i], 0);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter, leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(process_gives_status_and_output),
        TEST(process_failure_is_one_line),
        TEST(toolchain_takes_the_newest),
        TEST(key_sees_boundaries),
        TEST(damage_is_a_miss),
        TEST(unusable_folder_is_a_miss),
        TEST(trim_keeps_what_was_used_last),
        TEST(writers_may_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
