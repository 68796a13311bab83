// Prints VALUE from a kernel and its arguments from the host; the exit status is their number.
#ifndef VALUE
#define VALUE 1
#endif

__global__ void show()
{
    printf("%d\n", VALUE);
}

int main(int count, char **arguments)
{
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
    for (int i = 1; i < count; i++)
        puts(arguments[i]);
    return count - 1;
}
