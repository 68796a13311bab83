## The other threads pass the breakpoint at the barrier without taking the focus.
tbreak @fill if i == 69
break @barrier if i > 64
run
next
step
# weigh (particle=..., colour=GREEN)
step
# square (value=69) at @square
finish
# Value returned is ${{[0-9]+}} = 4761
finish
# Value returned is ${{[0-9]+}} = 2380.5
next
# // barrier
next
# // after
next
print other
# = 1220
cuda
# block (1,0,0), thread (5,0,0)
info cuda threads
# * (1,0,0) (0,0,0) (63,0,0) 64 kernels.cu:
delete

## Another warp, a later block, one beyond those that can wait, and back.
cuda thread 40
print other
# = 870
cuda block 3 thread (7, 0, 0)
print i
# = 199
cuda block 39
print i
# = 2503
cuda block 0
# That block has ended.
cuda thread 64
# There is no thread (64,0,0): the size is (64,1,1).
cuda block 1 thread 5
set var other = 5
advance @store
# // store

## Warp functions.
break sum
continue
# hit Breakpoint 3, sum<double>
delete
cuda thread (3,5)
next
next
# // shuffle
next
print value
# = 102
until @add
print value
# = 1520
next
next
# is in none of your functions
next
# This thread has left your code.

## A step that ends only when another block has run.
tbreak @spin
continue
# kernel relay(int volatile*), block (0,0,0)
until @pass
print blockIdx.x
# = 0
print *turn
# = 1
continue
# results: 630 5 64512
