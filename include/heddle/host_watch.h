/*
 * Put before the host code of a build for checking or profiling. clang's thread instrumentation
 * calls these functions for each load and store, and they pass on to the CPU driver those that may
 * touch its memory. They are weak and need no library, so any linker can join such objects.
 */
#ifndef HEDDLE_HOST_WATCH_H
#define HEDDLE_HOST_WATCH_H
#pragma clang system_header

#ifdef __cplusplus
extern "C" {
#endif

/* No header may be included here, before the program has chosen its feature macros. */
void *__heddle_dlopen(const char *path, int mode) __asm__("dlopen");
void *__heddle_dlsym(void *library, const char *name) __asm__("dlsym");
char *__heddle_getenv(const char *name) __asm__("getenv");

#define __HEDDLE_WATCH_DATA __attribute__((weak, visibility("hidden")))
#define __HEDDLE_WATCH \
    __attribute__((weak, visibility("hidden"), disable_sanitizer_instrumentation, nodebug))

__HEDDLE_WATCH_DATA const volatile __UINTPTR_TYPE__ *__heddle_watched; /* a start and a size */
__HEDDLE_WATCH_DATA void (*__heddle_access)(const void *, __SIZE_TYPE__, unsigned, const void *);

__HEDDLE_WATCH void __tsan_init(void)
{
    int is_watched = __heddle_getenv("HEDDLE_CHECK") || __heddle_getenv("HEDDLE_PROFILE_COUNTS");
    const char *path = is_watched ? __heddle_getenv("HEDDLE_DRIVER") : 0;
    void *driver = path && !__heddle_watched ? __heddle_dlopen(path, 2 /* RTLD_NOW */) : 0;
    if (!driver)
        return;
    *(void **)&__heddle_access = __heddle_dlsym(driver, "heddle_host_access");
    *(void **)&__heddle_watched = __heddle_dlsym(driver, "heddle_watched");
    __heddle_access(0, 0, 0, 0); /* says that the host is watched */
}

/* Flags: 1 writes, 2 is volatile, 4 reads only to copy. */
#define __HEDDLE_TOUCH(address, size, flags)                                                       \
    if (__heddle_watched && (__UINTPTR_TYPE__)address - __heddle_watched[0] < __heddle_watched[1]) \
    __heddle_access(address, size, flags, __builtin_return_address(0))

#define __HEDDLE_HOOK(name, size, flags)                   \
    __HEDDLE_WATCH void __tsan_##name(const void *address) \
    {                                                      \
        __HEDDLE_TOUCH(address, size, flags);              \
    }
#define __HEDDLE_HOOKS(prefix, size)                    \
    __HEDDLE_HOOK(prefix##read##size, size, 0)          \
    __HEDDLE_HOOK(prefix##write##size, size, 1)         \
    __HEDDLE_HOOK(prefix##volatile_read##size, size, 2) \
    __HEDDLE_HOOK(prefix##volatile_write##size, size, 3)
#define __HEDDLE_SIZE(size) __HEDDLE_HOOKS(, size) __HEDDLE_HOOKS(unaligned_, size)

__HEDDLE_SIZE(1)
__HEDDLE_SIZE(2)
__HEDDLE_SIZE(4)
__HEDDLE_SIZE(8)
__HEDDLE_SIZE(16)
__HEDDLE_HOOK(vptr_read, 8, 0)
__HEDDLE_HOOK(vptr_update, 8, 1)

__HEDDLE_WATCH void *__tsan_memmove(void *to, const void *from, __SIZE_TYPE__ size)
{
    __HEDDLE_TOUCH(from, size, 4);
    __HEDDLE_TOUCH(to, size, 1);
    return __builtin_memmove(to, from, size);
}

__HEDDLE_WATCH void *__tsan_memcpy(void *to, const void *from, __SIZE_TYPE__ size)
{
    __HEDDLE_TOUCH(from, size, 4);
    __HEDDLE_TOUCH(to, size, 1);
    return __builtin_memcpy(to, from, size);
}

__HEDDLE_WATCH void *__tsan_memset(void *to, int byte, __SIZE_TYPE__ size)
{
    __HEDDLE_TOUCH(to, size, 1);
    return __builtin_memset(to, byte, size);
}

#ifdef __cplusplus
}
#endif

#endif
