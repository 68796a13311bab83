! A reduction in a target region.
program reduction
  use omp_lib
  implicit none
  integer, parameter :: n = 100003
  real(8), allocatable :: values(:)
  real(8) :: total
  logical :: on_host
  integer :: i

  allocate(values(n))
  do i = 1, n
    values(i) = i
  end do
  total = 0
  on_host = .true.
  !$omp target teams distribute parallel do simd reduction(+:total) map(to:values) map(on_host)
  do i = 1, n
    total = total + values(i)
    if (i == 1) on_host = omp_is_initial_device()
  end do
  if (on_host .or. total /= n * (n + 1d0) / 2) error stop 'wrong'
end program
