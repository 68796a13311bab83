/* The "device" of the .c versions: a second copy in ordinary memory. */
#include <math.h>

static void device_open(void)
{
}

static void device_allocate(Array *array)
{
    array->device = allocate(array->bytes);
}

static void device_upload(Array *array)
{
    memcpy(array->device, array->host, array->bytes);
}

static void device_download(Array *array)
{
    memcpy(array->host, array->device, array->bytes);
}

static void device_wait(void)
{
}
