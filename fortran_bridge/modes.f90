! Modes of K x = lambda M x for band matrices, in time proportional to their order.
! Each eigenvalue is found by counting those below a trial value, so none in a cluster is skipped.
module viaduct_modes
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_band, only: band_times, negative_eigenvalues
  use viaduct_lapack, only: dgbtrf, dgbtrs
  implicit none (type, external)
  private
  public :: eigenvalue, lowest_modes, stiffness_damping

contains

  pure real(dp) function eigenvalue(stiffness, mass, mode)
    real(dp), intent(in) :: stiffness(0:, :), mass(0:, :)
    integer, intent(in) :: mode
    real(dp), parameter :: tolerance = 1e-11_dp
    real(dp) :: low, high

    ! No eigenvalue of a beam is far above the largest ratio of diagonals.
    high = 1e3_dp*maxval(stiffness(0, :)/mass(0, :))
    low = 1e-20_dp*minval(stiffness(0, :)/mass(0, :))
    eigenvalue = high
    do while (high > low*(1 + tolerance))
      eigenvalue = sqrt(low)*sqrt(high)
      if (negative_eigenvalues(stiffness - eigenvalue*mass) >= mode) then
        high = eigenvalue
      else
        low = eigenvalue
      end if
    end do
  end function eigenvalue

  ! Circular frequencies, and shapes of unit modal mass by inverse iteration.
  subroutine lowest_modes(stiffness, mass, frequencies, shapes)
    real(dp), intent(in), contiguous :: stiffness(0:, :), mass(0:, :)
    real(dp), intent(out) :: frequencies(:), shapes(:, :)
    ! Each iteration divides a neighbour's share by its distance over the eigenvalue's error.
    integer, parameter :: iterations = 4
    real(dp), allocatable :: factors(:, :), x(:), momentum(:)
    integer, allocatable :: pivots(:)
    real(dp) :: lambda
    integer :: n, width, mode, iteration, i, info

    n = size(mass, 2)
    width = ubound(mass, 1)
    allocate (x(n), momentum(n))
    do mode = 1, size(frequencies)
      lambda = eigenvalue(stiffness, mass, mode)
      call factorise(stiffness - lambda*mass, factors, pivots)
      x = [(sin(real(i + mode, dp)**2), i=1, n)]  ! has a share of every mode
      do iteration = 1, iterations
        x = band_times(mass, x)
        call dgbtrs("N", n, width, width, 1, factors, size(factors, 1), pivots, x, n, info)
        momentum = band_times(mass, x)
        do i = 1, mode - 1
          x = x - dot_product(shapes(:, i), momentum)*shapes(:, i)
        end do
        x = x/sqrt(dot_product(x, band_times(mass, x)))
      end do
      frequencies(mode) = sqrt(lambda)
      shapes(:, mode) = x
    end do
  end subroutine lowest_modes

  ! The factor on K in a full model's damping, from the highest kept mode. Those above it get more
  ! than it has, and at least 1 %, so that they act statically.
  pure real(dp) function stiffness_damping(ratio, frequency)
    real(dp), intent(in) :: ratio, frequency

    stiffness_damping = 2*max(ratio, 0.01_dp)/frequency
  end function stiffness_damping

  ! Pivoted L U of a symmetric band matrix that is singular to within rounding.
  subroutine factorise(a, factors, pivots)
    real(dp), intent(in) :: a(0:, :)
    real(dp), allocatable, intent(out) :: factors(:, :)
    integer, allocatable, intent(out) :: pivots(:)
    integer :: n, width, diagonal, j, d, info

    n = size(a, 2)
    width = ubound(a, 1)
    diagonal = 2*width + 1
    allocate (factors(3*width + 1, n), source=0.0_dp)
    allocate (pivots(n))
    do j = 1, n
      do d = 0, min(width, n - j)
        factors(diagonal + d, j) = a(d, j)
        factors(diagonal - d, j + d) = a(d, j)
      end do
    end do
    call dgbtrf(n, n, width, width, factors, size(factors, 1), pivots, info)
    where (abs(factors(diagonal, :)) <= 0) factors(diagonal, :) = epsilon(a)*minval(abs(a(0, :)))
  end subroutine factorise
end module viaduct_modes
