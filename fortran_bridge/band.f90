! Symmetric band matrices, stored as LAPACK's lower band: a(d, j) is entry (j + d, j).
module viaduct_band
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  use viaduct_lapack, only: dpbtrf
  implicit none (type, external)
  private
  public :: band_times, band_solve, band_to_dense, negative_eigenvalues

contains

  ! By diagonals, since BLAS makes a call for each row of a narrow band.
  pure function band_times(a, x) result(y)
    real(dp), intent(in), contiguous :: a(0:, :), x(:)
    real(dp) :: y(size(x))
    integer :: n, d

    n = size(x)
    y = a(0, :)*x
    do d = 1, min(ubound(a, 1), n - 1)
      y(1 + d:) = y(1 + d:) + a(d, :n - d)*x(:n - d)
      y(:n - d) = y(:n - d) + a(d, :n - d)*x(1 + d:)
    end do
  end function band_times

  ! Replaces b with the solution of a x = b, or with NaN if a is not positive definite.
  ! LAPACK takes one column at a time, and each of its rows waits for the last. Here the rows of
  ! several columns advance together.
  subroutine band_solve(a, b)
    real(dp), intent(in) :: a(0:, :)
    real(dp), intent(inout), contiguous :: b(:, :)
    integer, parameter :: abreast = 8
    real(dp), allocatable :: factor(:, :), x(:, :)
    real(dp) :: row(abreast)
    integer :: n, width, first, last, j, d, info

    n = size(b, 1)
    width = ubound(a, 1)
    allocate (factor, source=a)
    call dpbtrf("L", n, width, factor, size(a, 1), info)
    if (info /= 0) then
      b = ieee_value(0.0_dp, ieee_quiet_nan)
      return
    end if
    factor(0, :) = 1/factor(0, :)
    allocate (x(abreast, n), source=0.0_dp)
    do first = 1, size(b, 2), abreast
      last = min(first + abreast - 1, size(b, 2))
      x(:last - first + 1, :) = transpose(b(:, first:last))
      do j = 1, n
        row = x(:, j)
        do d = min(width, j - 1), 1, -1
          row = row - factor(d, j - d)*x(:, j - d)
        end do
        x(:, j) = factor(0, j)*row
      end do
      do j = n, 1, -1
        row = x(:, j)
        do d = min(width, n - j), 1, -1
          row = row - factor(d, j)*x(:, j + d)
        end do
        x(:, j) = factor(0, j)*row
      end do
      b(:, first:last) = transpose(x(:last - first + 1, :))
    end do
  end subroutine band_solve

  pure function band_to_dense(a) result(dense)
    real(dp), intent(in) :: a(0:, :)
    real(dp), allocatable :: dense(:, :)
    integer :: n, j, d

    n = size(a, 2)
    allocate (dense(n, n), source=0.0_dp)
    do j = 1, n
      do d = 0, min(ubound(a, 1), n - j)
        dense(j + d, j) = a(d, j)
        dense(j, j + d) = a(d, j)
      end do
    end do
  end function band_to_dense

  ! By Sylvester's law of inertia, the number of negative pivots of L D L'.
  pure integer function negative_eigenvalues(a) result(negatives)
    real(dp), intent(in) :: a(0:, :)
    real(dp), allocatable :: rest(:, :)
    real(dp) :: pivot, multiple
    integer :: n, width, j, d, i

    n = size(a, 2)
    width = ubound(a, 1)
    allocate (rest(0:width, n), source=a)
    negatives = 0
    do j = 1, n
      ! A pivot that vanishes is moved off zero by no more than rounding might have.
      pivot = sign(max(abs(rest(0, j)), epsilon(pivot)*abs(a(0, j)), tiny(pivot)), rest(0, j))
      if (pivot < 0) negatives = negatives + 1
      do d = 1, min(width, n - j)
        multiple = rest(d, j)/pivot
        do i = d, width
          rest(i - d, j + d) = rest(i - d, j + d) - multiple*rest(i, j)
        end do
      end do
    end do
  end function negative_eigenvalues
end module viaduct_band
