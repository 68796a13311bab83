/* The device API compiles under NVRTC, where no header of the host's is in reach. */
#include <nvrtc.h>
#include <stdio.h>

static const char source[] = "typedef unsigned long long uint64_t;\n"
                             "#include <curand_kernel.h>\n"
                             "__global__ void draw(float *out, curandState *state) {\n"
                             "    curand_init(1, threadIdx.x, 0, state);\n"
                             "    *out = curand_normal(state);\n"
                             "}\n";

int main(void)
{
    static char log[1 << 20];
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source, "draw.cu", 0, NULL, NULL);
    nvrtcResult result = nvrtcCompileProgram(program, 0, NULL);
    nvrtcGetProgramLog(program, log);
    fputs(log, stderr);
    return result;
}
