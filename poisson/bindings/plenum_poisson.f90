! The Fortran 2018 interface to Plenum's direct Poisson solver. The procedures are those of plenum_poisson.h, which
! describes them; an argument that may be null there is optional here. A solver is a type(c_ptr).
module plenum_poisson
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int, c_null_char, c_ptr
  use plenum_codes
  implicit none
  private :: c_char, c_double, c_int, c_null_char, c_ptr, text_at

  type, bind(c) :: plenum_poisson_settings
    real(c_double) :: tolerance
    integer(c_int) :: on_faces(3), timed, mixed_precision, remove_mean, device_arrays
  end type

  type, bind(c) :: plenum_poisson_report
    real(c_double) :: residual, backward_error, source_mean
    integer(c_int) :: refinements
  end type

  type, bind(c) :: plenum_poisson_pencil
    integer(c_int) :: offset(3), count(3), neighbours(2, 3)
  end type

  interface
    type(plenum_poisson_settings) function plenum_poisson_default_settings() bind(c)
      import
    end function

    integer(c_int) function plenum_poisson_destroy(solver) bind(c)
      import
      type(c_ptr), intent(inout) :: solver
    end function

    integer(c_int) function plenum_poisson_finalize() bind(c)
      import
    end function

    integer(c_int) function plenum_poisson_get_pencil(solver, pencil) bind(c)
      import
      type(c_ptr), value :: solver
      type(plenum_poisson_pencil), intent(out) :: pencil
    end function

    integer(c_int) function plenum_poisson_cell_widths(cells, faces, widths) bind(c)
      import
      integer(c_int), value :: cells
      real(c_double), intent(in) :: faces(*)
      real(c_double), intent(out) :: widths(*)
    end function

    integer(c_int) function plenum_poisson_add_boundary_values(solver, source, halo, axis, side, factor, values) bind(c)
      import
      type(c_ptr), value :: solver
      real(c_double), intent(inout) :: source(*)
      integer(c_int), intent(in), optional :: halo(3)
      integer(c_int), value :: axis, side
      real(c_double), value :: factor
      real(c_double), intent(in), optional :: values(*)
    end function

    integer(c_int) function plenum_poisson_solve_in_place(solver, values, halo, shift, scale, mean) bind(c)
      import
      type(c_ptr), value :: solver
      real(c_double), intent(inout) :: values(*)
      integer(c_int), intent(in), optional :: halo(3)
      real(c_double), value :: shift, scale
      real(c_double), intent(out), optional :: mean
    end function

    integer(c_int) function plenum_poisson_solve(solver, source, solution, halo, shift, report) bind(c)
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: source(*)
      real(c_double), intent(inout) :: solution(*)
      integer(c_int), intent(in), optional :: halo(3)
      real(c_double), value :: shift
      type(plenum_poisson_report), intent(out), optional :: report
    end function
  end interface

contains

  ! The sizes of the faces give the cells. `communicator` is a Fortran MPI handle; without it all ranks take part.
  integer(c_int) function plenum_poisson_create(solver, x, y, z, boundaries, plan, settings, communicator) result(code)
    type(c_ptr), intent(out) :: solver
    real(c_double), intent(in) :: x(:), y(:), z(:)
    character(*), intent(in) :: boundaries
    character(*), intent(in), optional :: plan
    type(plenum_poisson_settings), intent(in), optional :: settings
    integer, intent(in), optional :: communicator
    character(:), allocatable :: pinned
    integer(c_int) :: cells(3)
    interface
      integer(c_int) function create(solver, cells, x, y, z, boundaries, plan, settings) &
          bind(c, name="plenum_poisson_create")
        import
        type(c_ptr), intent(out) :: solver
        integer(c_int), intent(in) :: cells(3)
        real(c_double), intent(in) :: x(*), y(*), z(*)
        character(kind=c_char), intent(in) :: boundaries(*), plan(*)
        type(plenum_poisson_settings), intent(in), optional :: settings
      end function

      integer(c_int) function create_on(solver, communicator, cells, x, y, z, boundaries, plan, settings) &
          bind(c, name="plenum_poisson_create_on")
        import
        type(c_ptr), intent(out) :: solver
        integer(c_int), value :: communicator
        integer(c_int), intent(in) :: cells(3)
        real(c_double), intent(in) :: x(*), y(*), z(*)
        character(kind=c_char), intent(in) :: boundaries(*), plan(*)
        type(plenum_poisson_settings), intent(in), optional :: settings
      end function
    end interface

    cells = [size(x), size(y), size(z)] - 1
    pinned = c_null_char
    if (present(plan)) pinned = plan//c_null_char
    if (present(communicator)) then
      code = create_on(solver, int(communicator, c_int), cells, x, y, z, boundaries//c_null_char, pinned, settings)
    else
      code = create(solver, cells, x, y, z, boundaries//c_null_char, pinned, settings)
    end if
  end function

  function plenum_poisson_plan(solver) result(plan)
    type(c_ptr), intent(in) :: solver
    character(:), allocatable :: plan
    interface
      type(c_ptr) function plan_text(solver) bind(c, name="plenum_poisson_plan")
        import
        type(c_ptr), value :: solver
      end function
    end interface

    plan = text_at(plan_text(solver))
  end function

  function plenum_poisson_last_error() result(message)
    character(:), allocatable :: message
    interface
      type(c_ptr) function error_text() bind(c, name="plenum_poisson_last_error")
        import
      end function
    end interface

    message = text_at(error_text())
  end function

end module
