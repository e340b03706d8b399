! Solves -u'' = 2 with u = 0 at both ends, from COO arrays. Differences are exact for its solution, x (length - x).
program from_fortran
  use, intrinsic :: iso_c_binding, only: c_double, c_ptr
  use plenum_sparse
  implicit none
  integer, parameter :: rows = 100
  type(c_ptr) :: solver
  type(plenum_sparse_settings) :: settings
  type(plenum_sparse_report) :: report
  integer :: rank, ranks, row, column, entries, wrong, entry_rows(3*rows), entry_columns(3*rows)
  real(c_double) :: values(3*rows), b(rows), u(rows), x(rows)

  settings = plenum_sparse_default_settings()
  settings%tolerance = 1e-10_c_double
  call check(plenum_sparse_create(solver, settings))
  call check(plenum_sparse_ranks(solver, rank, ranks))

  entries = 0
  do row = rank*rows + 1, (rank + 1)*rows
    do column = max(1, row - 1), min(ranks*rows, row + 1)
      entries = entries + 1
      entry_rows(entries) = row
      entry_columns(entries) = column
      values(entries) = merge(2, -1, row == column)
    end do
  end do
  b = 2

  call check(plenum_sparse_set_coo(solver, 1, rows, entries, entry_rows, entry_columns, values))
  call check(plenum_sparse_solve(solver, b, u, report))
  call check(plenum_sparse_destroy(solver))
  call check(plenum_sparse_finalize())

  x = [(rank*rows + row, row=1, rows)]
  wrong = rows - count(abs(u - x*(ranks*rows + 1 - x)) < 1e-4_c_double)
  print '("rank ", i0, ": ", i0, " iterations, ", i0, " wrong values")', rank, report%iterations, wrong
  if (wrong /= 0) error stop 1

contains

  subroutine check(code)
    integer, intent(in) :: code
    if (code /= PLENUM_SUCCESS) error stop plenum_sparse_last_error()
  end subroutine

end program
