! A matmul that sends large products to a server and gives the rest to BLAS.
! Using this module extends the intrinsic, so double-precision calls need no other change.
! Users' libraries call its four procedures by name, so those names must stay.
module viaduct_matmul
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  use viaduct_lapack, only: dgemm
  use viaduct_offload, only: offload_failed, offloaded, operand, product_request, server_multiply
  implicit none (type, external)
  private
  public :: matmul

  ! Operands whose sizes do not agree, or a server's failure, give NaN.
  interface matmul
    module procedure matrix_matrix, matrix_vector, vector_matrix, vector_vector
  end interface matmul

contains

  function matrix_matrix(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:, :), b(:, :)
    real(dp), allocatable :: c(:, :)

    allocate (c(size(a, 1), size(b, 2)))
    call multiply(shape(a), a, shape(b), b, c)
  end function matrix_matrix

  function matrix_vector(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:, :), b(:)
    real(dp), allocatable :: c(:)

    allocate (c(size(a, 1)))
    call multiply(shape(a), a, [size(b), 1], b, c)
  end function matrix_vector

  function vector_matrix(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:), b(:, :)
    real(dp), allocatable :: c(:)

    allocate (c(size(b, 2)))
    call multiply([1, size(a)], a, shape(b), b, c)
  end function vector_matrix

  ! A row times a column: their dot product.
  real(dp) function vector_vector(a, b)
    real(dp), intent(in), contiguous :: a(:), b(:)
    real(dp) :: c(1)

    call multiply([1, size(a)], a, [size(b), 1], b, c)
    vector_vector = c(1)
  end function vector_vector

  subroutine multiply(a_shape, a, b_shape, b, c)
    integer, intent(in) :: a_shape(2), b_shape(2)
    real(dp), intent(in), target :: a(a_shape(1), a_shape(2)), b(b_shape(1), b_shape(2))
    real(dp), intent(out), target :: c(a_shape(1), b_shape(2))

    associate (m => a_shape(1), n => b_shape(2), k => a_shape(2))
      if (k /= b_shape(1)) then
        c = ieee_value(0.0_dp, ieee_quiet_nan)
      else if (offloaded(m, n, k)) then
        call server_multiply(product_request(m, n, k, operand(0, c_loc(a)), operand(0, c_loc(b)), &
                                             operand(0, c_loc(c)), 0))
        if (offload_failed()) c = ieee_value(0.0_dp, ieee_quiet_nan)
      else
        call dgemm("N", "N", m, n, k, 1.0_dp, a, max(m, 1), b, max(k, 1), 0.0_dp, c, max(m, 1))
      end if
    end associate
  end subroutine multiply
end module viaduct_matmul
