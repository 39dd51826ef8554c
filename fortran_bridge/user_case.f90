! The hook through which a user's routine reaches its case. It is set only while that routine runs.
module viaduct_user_case
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_procpointer, c_funptr, c_int
  implicit none (type, external)
  private
  public :: in_user_routine, refuse, value_of, extent_of, fill_array, path_of

  ! This mirrors fortran_bridge.h.
  type, bind(c) :: case_hook
    type(c_funptr) :: value, extent, fill, path, refuse
  end type case_hook

  abstract interface
    pure real(c_double) function value_call(name, length) bind(c)
      import :: c_char, c_double, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length
      character(kind=c_char), intent(in) :: name(length)
    end function value_call

    pure integer(c_int) function extent_call(name, length, dimension) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length, dimension
      character(kind=c_char), intent(in) :: name(length)
    end function extent_call

    pure subroutine fill_call(name, length, rows, columns, entries) bind(c)
      import :: c_char, c_double, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length, rows, columns
      character(kind=c_char), intent(in) :: name(length)
      real(c_double), intent(out) :: entries(rows, columns)
    end subroutine fill_call

    pure subroutine path_call(name, length, room, path) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length, room
      character(kind=c_char), intent(in) :: name(length)
      character(kind=c_char), intent(out) :: path(room)
    end subroutine path_call

    subroutine refuse_call(text, length) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length
      character(kind=c_char), intent(in) :: text(length)
    end subroutine refuse_call
  end interface

  procedure(value_call), pointer, protected :: value_of => null()
  procedure(extent_call), pointer, protected :: extent_of => null()
  procedure(fill_call), pointer, protected :: fill_array => null()
  procedure(path_call), pointer, protected :: path_of => null()
  procedure(refuse_call), pointer :: abandon => null()

contains

  subroutine set_case(hook) bind(c, name="viaduct_set_case")
    type(case_hook), intent(in), optional :: hook

    nullify (value_of, extent_of, fill_array, path_of, abandon)
    if (.not. present(hook)) return
    call c_f_procpointer(hook%value, value_of)
    call c_f_procpointer(hook%extent, extent_of)
    call c_f_procpointer(hook%fill, fill_array)
    call c_f_procpointer(hook%path, path_of)
    call c_f_procpointer(hook%refuse, abandon)
  end subroutine set_case

  pure logical function in_user_routine()
    in_user_routine = associated(abandon)
  end function in_user_routine

  ! Ends the user's routine with an error that says what it did. For other callers, it returns.
  subroutine refuse(what)
    character(len=*), intent(in) :: what

    if (in_user_routine()) call abandon(what, len_trim(what))
  end subroutine refuse
end module viaduct_user_case
