! Lets the C++ tests call the generic matmul in each of its forms.
module matmul_calls
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_double, c_int
  use viaduct, only: dsysv, matmul
  use viaduct_lapack, only: dsytrs
  use viaduct_offload, only: offloaded
  implicit none (type, external)
  private
  public :: call_dsysv, call_matmul, call_offloaded

contains

  ! An operand with one row or one column, on its outer side, is passed as a vector.
  subroutine call_matmul(m, n, k, a, b, c) bind(c)
    integer(c_int), value, intent(in) :: m, n, k
    real(c_double), intent(in) :: a(m, k), b(k, n)
    real(c_double), intent(out) :: c(m, n)

    if (m == 1 .and. n == 1) then
      c(1, 1) = matmul(a(1, :), b(:, 1))
    else if (m == 1) then
      c(1, :) = matmul(a(1, :), b)
    else if (n == 1) then
      c(:, 1) = matmul(a, b(:, 1))
    else
      c = matmul(a, b)
    end if
  end subroutine call_matmul

  logical(c_bool) function call_offloaded(m, n, k) bind(c)
    integer(c_int), value, intent(in) :: m, n, k

    call_offloaded = offloaded(m, n, k)
  end function call_offloaded

  ! Solves for b by dsysv, and for `again` by LAPACK from the factors that it leaves.
  integer(c_int) function call_dsysv(triangle, n, a, b, again) result(info) bind(c)
    character(kind=c_char), value, intent(in) :: triangle
    integer(c_int), value, intent(in) :: n
    real(c_double), intent(inout) :: a(n, n), b(n), again(n)
    real(c_double) :: work(n)
    character :: uplo
    integer :: pivots(n)

    uplo = triangle
    call dsysv(uplo, n, 1, a, n, pivots, b, n, work, n, info)
    if (info == 0) call dsytrs(uplo, n, 1, a, n, pivots, again, n, info)
  end function call_dsysv
end module matmul_calls
