! Gangs, workers and vectors, a routine, atomics and queues.
module helpers
  implicit none
contains
  pure integer function square(x)
    !$acc routine seq
    integer, value :: x
    square = x * x
  end function
end module

program levels
  use helpers
  use openacc
  implicit none
  integer :: table(70, 9, 5), counts(0:3), total, i, j, k
  logical :: on_device

  total = 0
  counts = 0
  !$acc data copyout(table) copy(counts)
  !$acc parallel loop gang async(1) num_workers(4)
  do k = 1, 5
    !$acc loop worker
    do j = 1, 9
      !$acc loop vector
      do i = 1, 70
        table(i, j, k) = square(i) + j - k
        !$acc atomic
        counts(mod(i, 4)) = counts(mod(i, 4)) + 1
      end do
    end do
  end do
  !$acc wait(1)
  !$acc parallel loop gang worker vector collapse(3) reduction(+:total)
  do k = 1, 5
    do j = 1, 9
      do i = 1, 70
        total = total + table(i, j, k)
      end do
    end do
  end do
  !$acc end data
  !$acc parallel num_gangs(1) copyout(on_device)
  on_device = acc_on_device(acc_device_nvidia)
  !$acc end parallel
  if (.not. on_device .or. total /= 45 * 116795 + 3150 * 2 .or. total /= sum(table)) error stop 'sum'
  if (any(counts /= 45 * [17, 18, 18, 17])) error stop 'counts'
end program
