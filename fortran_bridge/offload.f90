! The hook through which products reach a server, and the test of which ones do.
module viaduct_offload
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_f_pointer, c_f_procpointer, &
                                         c_funptr, c_int, c_int64_t, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: operand, product_request, offloaded, offloaded_if_resident, offload_failed, set_offload
  public :: server_multiply, server_reserve, server_store, server_fetch, server_release
  public :: server_factorise, server_invert, server_exponentiate

  ! These three mirror fortran_bridge.h.
  type, bind(c) :: operand
    integer(c_int64_t) :: handle = 0
    type(c_ptr) :: values = c_null_ptr
  end type operand

  type, bind(c) :: product_request
    integer(c_int64_t) :: m, n, k
    type(operand) :: a, b, c
    real(c_double) :: beta
  end type product_request

  type, bind(c) :: offload_hook
    type(c_ptr) :: context
    integer(c_int64_t) :: threshold, resident_threshold
    type(c_funptr) :: multiply, reserve, store, fetch, release, factorise, invert, exponentiate
  end type offload_hook

  abstract interface
    logical(c_bool) function multiply_call(context, request) bind(c)
      import :: c_bool, c_ptr, product_request
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      type(product_request), intent(in) :: request
    end function multiply_call

    integer(c_int64_t) function reserve_call(context, count) bind(c)
      import :: c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      integer(c_int64_t), value, intent(in) :: count
    end function reserve_call

    logical(c_bool) function transfer_call(context, handle, values, count) bind(c)
      import :: c_bool, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context, values
      integer(c_int64_t), value, intent(in) :: handle, count
    end function transfer_call

    logical(c_bool) function release_call(context, handle) bind(c)
      import :: c_bool, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      integer(c_int64_t), value, intent(in) :: handle
    end function release_call

    logical(c_bool) function factorise_call(context, handle, order, upper, pivots) bind(c)
      import :: c_bool, c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      integer(c_int64_t), value, intent(in) :: handle
      integer(c_int), value, intent(in) :: order
      logical(c_bool), value, intent(in) :: upper
      integer(c_int), intent(out) :: pivots(order + 1)
    end function factorise_call

    logical(c_bool) function replace_call(context, handle, order) bind(c)
      import :: c_bool, c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      integer(c_int64_t), value, intent(in) :: handle
      integer(c_int), value, intent(in) :: order
    end function replace_call
  end interface

  ! This is state because a drop-in matmul has no argument that could carry it.
  type(offload_hook), pointer :: hook => null()
  logical :: failed = .false.

contains

  subroutine set_offload(address) bind(c, name="viaduct_set_offload")
    type(c_ptr), value, intent(in) :: address

    call c_f_pointer(address, hook)
    failed = .false.
  end subroutine set_offload

  pure logical function offloaded(m, n, k)
    integer, intent(in) :: m, n, k

    offloaded = associated(hook)
    if (offloaded) offloaded = reaches(m, n, k, hook%threshold)
  end function offloaded

  pure logical function offloaded_if_resident(m, n, k)
    integer, intent(in) :: m, n, k

    offloaded_if_resident = associated(hook)
    if (offloaded_if_resident) offloaded_if_resident = reaches(m, n, k, hook%resident_threshold)
  end function offloaded_if_resident

  ! Compared as reals: m n k passes 32 bits at 1291 cubed, and a threshold's cube may pass 64.
  pure logical function reaches(m, n, k, threshold)
    integer, intent(in) :: m, n, k
    integer(c_int64_t), intent(in) :: threshold

    reaches = real(m, dp)*n*k >= real(max(threshold, 1_c_int64_t), dp)**3
  end function reaches

  ! Once true, results mean nothing. The owner of the hook has the cause.
  pure logical function offload_failed()
    offload_failed = failed
  end function offload_failed

  subroutine server_multiply(request)
    type(product_request), intent(in) :: request
    procedure(multiply_call), pointer :: multiply

    call c_f_procpointer(hook%multiply, multiply)
    if (.not. multiply(hook%context, request)) failed = .true.
  end subroutine server_multiply

  integer(c_int64_t) function server_reserve(count) result(handle)
    integer(c_int64_t), intent(in) :: count
    procedure(reserve_call), pointer :: reserve

    call c_f_procpointer(hook%reserve, reserve)
    handle = reserve(hook%context, count)
    if (handle == 0) failed = .true.
  end function server_reserve

  subroutine server_store(matrix, count)
    type(operand), intent(in) :: matrix
    integer(c_int64_t), intent(in) :: count

    call transfer_values(hook%store, matrix, count)
  end subroutine server_store

  subroutine server_fetch(matrix, count)
    type(operand), intent(in) :: matrix
    integer(c_int64_t), intent(in) :: count

    call transfer_values(hook%fetch, matrix, count)
  end subroutine server_fetch

  subroutine server_release(handle)
    integer(c_int64_t), intent(in) :: handle
    procedure(release_call), pointer :: release

    call c_f_procpointer(hook%release, release)
    if (.not. release(hook%context, handle)) failed = .true.
  end subroutine server_release

  ! After the pivots comes dsytrf's status.
  subroutine server_factorise(handle, upper, pivots)
    integer(c_int64_t), intent(in) :: handle
    logical, intent(in) :: upper
    integer, intent(out), contiguous :: pivots(:)
    procedure(factorise_call), pointer :: factorise

    call c_f_procpointer(hook%factorise, factorise)
    if (factorise(hook%context, handle, size(pivots) - 1, logical(upper, c_bool), pivots)) return
    failed = .true.
  end subroutine server_factorise

  subroutine server_invert(handle, order)
    integer(c_int64_t), intent(in) :: handle
    integer, intent(in) :: order

    call replace_matrix(hook%invert, handle, order)
  end subroutine server_invert

  subroutine server_exponentiate(handle, order)
    integer(c_int64_t), intent(in) :: handle
    integer, intent(in) :: order

    call replace_matrix(hook%exponentiate, handle, order)
  end subroutine server_exponentiate

  subroutine replace_matrix(how, handle, order)
    type(c_funptr), intent(in) :: how
    integer(c_int64_t), intent(in) :: handle
    integer, intent(in) :: order
    procedure(replace_call), pointer :: replace

    call c_f_procpointer(how, replace)
    if (.not. replace(hook%context, handle, order)) failed = .true.
  end subroutine replace_matrix

  subroutine transfer_values(direction, matrix, count)
    type(c_funptr), intent(in) :: direction
    type(operand), intent(in) :: matrix
    integer(c_int64_t), intent(in) :: count
    procedure(transfer_call), pointer :: move

    call c_f_procpointer(direction, move)
    if (.not. move(hook%context, matrix%handle, matrix%values, count)) failed = .true.
  end subroutine transfer_values
end module viaduct_offload
