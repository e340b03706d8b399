! What Plenum's Fortran modules share: the codes of plenum_codes.h, and the way from C's text to Fortran's.
module plenum_codes
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_ptr, c_size_t
  implicit none
  private :: c_char, c_f_pointer, c_ptr, c_size_t

  enum, bind(c)
    enumerator :: PLENUM_SUCCESS, PLENUM_NOT_CONVERGED, PLENUM_BAD_INPUT, PLENUM_OUT_OF_MEMORY, PLENUM_INTERNAL_ERROR
  end enum

contains

  function text_at(address) result(text)
    type(c_ptr), value :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function text_length(start) bind(c, name="strlen")
        import
        type(c_ptr), value :: start
      end function
    end interface

    call c_f_pointer(address, letters, [text_length(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function

end module
