! A matmul that sends large products to a server and gives the rest to BLAS.
! Using this module extends the intrinsic, so double-precision calls need no other change.
! Users' libraries call its four procedures by name, so those names must stay.
module viaduct_matmul
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: matmul

  interface matmul
    module procedure matrix_matrix, matrix_vector, vector_matrix, vector_vector
  end interface matmul

  ! That of products.f90. It is declared pure, as the intrinsic is, since its messages to a server
  ! change nothing that its caller can see.
  interface
    pure subroutine multiply(a_shape, a, b_shape, b, c) bind(c, name="viaduct_multiply")
      import :: c_double, c_int
      implicit none (type, external)
      integer(c_int), intent(in) :: a_shape(2), b_shape(2)
      real(c_double), intent(in) :: a(a_shape(1), a_shape(2)), b(b_shape(1), b_shape(2))
      real(c_double), intent(out) :: c(a_shape(1), b_shape(2))
    end subroutine multiply
  end interface

contains

  pure function matrix_matrix(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:, :), b(:, :)
    real(dp), allocatable :: c(:, :)

    allocate (c(size(a, 1), size(b, 2)))
    call multiply(shape(a), a, shape(b), b, c)
  end function matrix_matrix

  pure function matrix_vector(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:, :), b(:)
    real(dp), allocatable :: c(:)

    allocate (c(size(a, 1)))
    call multiply(shape(a), a, [size(b), 1], b, c)
  end function matrix_vector

  pure function vector_matrix(a, b) result(c)
    real(dp), intent(in), contiguous :: a(:), b(:, :)
    real(dp), allocatable :: c(:)

    allocate (c(size(b, 2)))
    call multiply([1, size(a)], a, shape(b), b, c)
  end function vector_matrix

  ! A row times a column: their dot product.
  pure real(dp) function vector_vector(a, b)
    real(dp), intent(in), contiguous :: a(:), b(:)
    real(dp) :: c(1)

    call multiply([1, size(a)], a, [size(b), 1], b, c)
    vector_vector = c(1)
  end function vector_vector
end module viaduct_matmul
