## Breakpoints are set before the program runs. A plain one stops once for each warp.
break -qualified reverse
# Breakpoint 1 at {{.*}}: file kernels.cu
run
# hit Breakpoint 1, reverse (data={{.*}}, count=2560, first=...) at @first
# block (0,0,0), thread (0,0,0)]
continue
# block (0,0,0), thread (32,0,0)]
delete
break @after if blockIdx.x == 37 && threadIdx.x == 5
continue
print i
# = 2373
print threadIdx
# = {x = 5, y = 0, z = 0}
print gridDim.x * blockDim.x
# = 2560
print window
# = {2372, 2373, 2374}
print mine
# = {place = {x = 1, y = 2, z = 3}, id = 2373}
print first.id
# = 9
print data[i]
# = 23730
print tile[63]
# = 24310
print *spare@2
# = {2803712, 2806080.5}
print counter
# = 7
print weights
# = {0.25, 0.5, 1}
info cuda kernels
# (40,1,1) (64,1,1) reverse(int*, int, Particle)
delete

## A condition that the driver cannot judge is left to gdb.
tbreak @bottom if threadIdx.x == 99 || threadIdx.x == 63
continue
backtrace
# #0 factorial (n=1) at @bottom
# #1 {{.*}} in factorial (n=2)
# #2 {{.*}} in factorial (n=3)
# #3 {{.*}} in reverse ({{.*}}) at @store
frame 3
print i
# = 2431
print square(3)
# gdb cannot call a device function

## The host's code is debugged as usual, and the results are right.
break @host
continue
# Thread 1 "kernels" hit Breakpoint 4, main (count=1
print launches
# = 3
info cuda kernels
# No CUDA kernels.
continue
# results: 630 1220 64512
