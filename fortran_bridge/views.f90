! Arrays that C lends, and their copies here.
module viaduct_views
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int, c_int64_t, c_ptr
  implicit none (type, external)
  private
  public :: c_reals, c_integers, copy_of

  type, bind(c) :: c_reals
    type(c_ptr) :: values
    integer(c_int64_t) :: count
  end type c_reals

  type, bind(c) :: c_integers
    type(c_ptr) :: values
    integer(c_int64_t) :: count
  end type c_integers

  interface copy_of
    module procedure reals, integers
  end interface copy_of

contains

  function reals(view)
    type(c_reals), intent(in) :: view
    real(c_double) :: reals(view%count)
    real(c_double), pointer :: values(:)

    call c_f_pointer(view%values, values, [view%count])
    if (view%count > 0) reals = values
  end function reals

  ! C counts from 0, so each gains 1.
  function integers(view)
    type(c_integers), intent(in) :: view
    integer :: integers(view%count)
    integer(c_int), pointer :: values(:)

    call c_f_pointer(view%values, values, [view%count])
    if (view%count > 0) integers = values + 1
  end function integers
end module viaduct_views
