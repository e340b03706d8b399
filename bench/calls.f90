! The Fortran rows of `plenum bench calls`: numbering from 1, 64-bit integers, and a grid with a halo.

! Assembles from COO if it has the entries' rows, and else from CSR.
integer(c_int) function plenum_bench_sparse_in_fortran(communicator, rows, starts, entry_rows, columns, values, b, x) &
    result(code) bind(c)
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, c_ptr
  use plenum_sparse
  implicit none
  integer(c_int), intent(in), optional :: communicator
  integer(c_int64_t), value :: rows
  integer(c_int64_t), intent(in) :: starts(rows + 1), columns(*)
  integer(c_int64_t), intent(in), optional :: entry_rows(*)
  real(c_double), intent(in) :: values(*), b(rows)
  real(c_double), intent(inout) :: x(rows)
  type(c_ptr) :: solver
  integer(c_int) :: destroyed

  if (present(communicator)) then
    code = plenum_sparse_create_on(solver, communicator)
  else
    code = plenum_sparse_create(solver)
  end if
  if (code /= PLENUM_SUCCESS) return
  if (present(entry_rows)) then
    code = plenum_sparse_set_coo(solver, 1, rows, starts(rows + 1) - 1, entry_rows, columns, values)
  else
    code = plenum_sparse_set_csr(solver, 1, rows, starts, columns, values)
  end if
  if (code == PLENUM_SUCCESS) code = plenum_sparse_solve(solver, b, x)
  destroyed = plenum_sparse_destroy(solver)
  if (code == PLENUM_SUCCESS) code = destroyed
end function

integer(c_int) function plenum_bench_poisson_in_fortran(solver, cells, phi) result(code) bind(c)
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_ptr
  use plenum_poisson
  implicit none
  type(c_ptr), value :: solver
  integer(c_int), intent(in) :: cells(3)
  real(c_double), intent(inout) :: phi(0:cells(1) + 1, 0:cells(2) + 1, 0:cells(3) + 1)

  code = plenum_poisson_solve_in_place(solver, phi, halo=[1, 1, 1], shift=0.0_c_double, scale=1.0_c_double)
end function
