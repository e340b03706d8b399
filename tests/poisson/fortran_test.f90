! What the example leaves out: settings, reports, boundary values and errors must cross the language boundary intact.
program fortran_test
  use, intrinsic :: iso_c_binding, only: c_double, c_ptr
  use plenum_poisson
  implicit none
  type(c_ptr) :: solver
  type(plenum_poisson_settings) :: settings
  type(plenum_poisson_report) :: report
  type(plenum_poisson_pencil) :: own
  real(c_double) :: faces(4) = [0, 1, 3, 4], f(3, 3, 2), phi(3, 3, 2), widths(3), slopes(3, 2) = 1
  character(20) :: plan = "y=thomas"

  if (plenum_poisson_create(solver, faces, faces, faces, "PN,NN,NN") /= PLENUM_BAD_INPUT) error stop "half a pair"
  if (index(plenum_poisson_last_error(), "periodic at one end") == 0) error stop "message"

  settings = plenum_poisson_default_settings()
  settings%remove_mean = 1
  settings%mixed_precision = 1
  if (plenum_poisson_create(solver, faces, faces, faces(:3), "NN,NN,PP", plan, settings) /= 0) error stop "create"
  if (index(plenum_poisson_plan(solver), "y=thomas") == 0) error stop "plan"
  if (plenum_poisson_get_pencil(solver, own) /= 0) error stop "pencil"
  if (any(own%count /= [3, 3, 2]) .or. any(own%neighbours(:, 2) /= -1) .or. any(own%neighbours(:, 3) /= 0)) then
    error stop "pencil's values"
  end if
  if (plenum_poisson_cell_widths(3, faces, widths) /= 0) error stop "widths"
  if (maxval(abs(widths - [1, 2, 1])) > 0) error stop "widths' values"

  ! phi = x / 10, once the mean of 5 is gone.
  f = 5
  if (plenum_poisson_add_boundary_values(solver, f, axis=0, side=0, factor=-0.1_c_double) /= 0) error stop "lower"
  if (plenum_poisson_add_boundary_values(solver, f, axis=0, side=1, factor=0.1_c_double, values=slopes) /= 0) then
    error stop "upper"
  end if
  if (plenum_poisson_solve(solver, f, phi, shift=0.0_c_double, report=report) /= 0) error stop "solve"
  if (abs(report%source_mean - 5) > 1e-14 .or. report%refinements < 1) error stop "report"
  if (.not. all(abs(phi(3, :, :) - 0.15_c_double) < 1e-13)) error stop "solution"
  if (plenum_poisson_finalize() /= PLENUM_BAD_INPUT) error stop "finalised with a solver alive"
  if (plenum_poisson_destroy(solver) /= 0) error stop "destroy"
  if (plenum_poisson_finalize() /= 0) error stop "finalize"
end program
