! A pressure solve as a time step makes it: in place, on an array with a halo. The source is one Fourier mode along x.
program from_fortran
  use, intrinsic :: iso_c_binding, only: c_double, c_ptr
  use plenum_poisson
  implicit none
  integer, parameter :: n = 32
  real(c_double), parameter :: pi = acos(-1.0_c_double), dt = 0.1_c_double
  type(c_ptr) :: solver
  type(plenum_poisson_pencil) :: own
  real(c_double) :: uniform(0:n), stretched(0:n), wave(n)
  real(c_double), allocatable :: p(:, :, :)
  integer :: i, wrong

  uniform = [(real(i, c_double)/n, i=0, n)]
  stretched = tanh(2*uniform - 1)
  call check(plenum_poisson_create(solver, uniform, stretched, stretched, "PP,NN,NN"))
  call check(plenum_poisson_get_pencil(solver, own))
  allocate (p(0:n + 1, 0:own%count(2) + 1, 0:own%count(3) + 1), source=0.0_c_double)

  wave = sin(2*pi*uniform(1:))
  do i = 1, n
    p(i, :, :) = -dt*(2*n*sin(pi/n))**2*wave(i)
  end do
  call check(plenum_poisson_solve_in_place(solver, p, halo=[1, 1, 1], shift=0.0_c_double, scale=1/dt))

  wrong = 0
  do i = 1, n
    wrong = wrong + count(.not. abs(p(i, 1:own%count(2), 1:own%count(3)) - wave(i)) < 1e-13_c_double)
  end do
  print '(a, ": ", i0, " wrong values")', plenum_poisson_plan(solver), wrong
  deallocate (p)
  call check(plenum_poisson_destroy(solver))
  call check(plenum_poisson_finalize())
  if (wrong /= 0) error stop 1

contains

  subroutine check(code)
    integer, intent(in) :: code
    if (code /= PLENUM_SUCCESS) error stop plenum_poisson_last_error()
  end subroutine

end program
