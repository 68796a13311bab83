/*
 * The body of the C file that `heddle cc` compiles for a device link. That file defines IMAGE, the
 * linked fat binary, and has an ENTRY for each relocatable object, whose constructor calls it.
 */
#ifndef HEDDLE_DEVICE_LINK_H
#define HEDDLE_DEVICE_LINK_H

__asm__(".pushsection .nv_fatbin, \"a\"\n"
        ".balign 8\n"
        "heddle_linked_image: .incbin \"" IMAGE "\"\n"
        ".popsection");
extern const char heddle_linked_image[] __attribute__((visibility("hidden")));

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);
int atexit(void (*function)(void));

static struct {
    int magic, version;
    const void *image, *unused;
} wrapper = {0x466243B1, 1, heddle_linked_image, 0};

static void **handle;

static void unregister(void)
{
    __cudaUnregisterFatBinary(handle);
}

/* No object is known to be the last, since the linker takes only some members of an archive. */
static void register_object(void (*register_symbols)(void **handle))
{
    if (!handle) {
        handle = __cudaRegisterFatBinary(&wrapper);
        atexit(unregister);
    }
    register_symbols(handle);
    __cudaRegisterFatBinaryEnd(handle);
}

/* Weak, because a program may also link the object of an earlier device link. */
#define ENTRY(name)                                                                          \
    __attribute__((weak, visibility("hidden"))) void name(void (*register_symbols)(void **)) \
    {                                                                                        \
        register_object(register_symbols);                                                   \
    }

#endif
