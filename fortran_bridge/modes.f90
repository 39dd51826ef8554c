! Modes of K x = lambda M x for band matrices, in time proportional to their order.
! Each eigenvalue is found by counting those below a trial value, so none in a cluster is skipped.
module viaduct_modes
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_band, only: band_times, negative_eigenvalues
  use viaduct_lapack, only: dgbtrf, dgbtrs
  implicit none (type, external)
  private
  public :: eigenvalue, lowest_modes, stiffness_damping

  real(dp), parameter :: finest = 1e-11_dp  ! of an eigenvalue's interval

contains

  pure real(dp) function eigenvalue(stiffness, mass, mode)
    real(dp), intent(in) :: stiffness(0:, :), mass(0:, :)
    integer, intent(in) :: mode
    real(dp) :: low(mode), high(mode)

    call enclose_all(stiffness, mass, low, high)
    call bisect(stiffness, mass, mode, finest, low, high)
    eigenvalue = sqrt(low(mode))*sqrt(high(mode))
  end function eigenvalue

  ! No eigenvalue of a beam is far above the largest ratio of diagonals.
  pure subroutine enclose_all(stiffness, mass, low, high)
    real(dp), intent(in) :: stiffness(0:, :), mass(0:, :)
    real(dp), intent(out) :: low(:), high(:)

    high = 1e3_dp*maxval(stiffness(0, :)/mass(0, :))
    low = 1e-20_dp*minval(stiffness(0, :)/mass(0, :))
  end subroutine enclose_all

  ! Narrows one eigenvalue's interval to this share of it. Each count narrows the others' too.
  pure subroutine bisect(stiffness, mass, mode, tolerance, low, high)
    real(dp), intent(in) :: stiffness(0:, :), mass(0:, :), tolerance
    integer, intent(in) :: mode
    real(dp), intent(inout) :: low(:), high(:)
    real(dp) :: trial
    integer :: below

    do while (high(mode) > low(mode)*(1 + tolerance))
      trial = sqrt(low(mode))*sqrt(high(mode))
      below = min(negative_eigenvalues(stiffness - trial*mass), size(low))
      high(:below) = min(high(:below), trial)
      low(below + 1:) = max(low(below + 1:), trial)
    end do
  end subroutine bisect

  ! Narrows an eigenvalue's interval until it is small beside the gaps to its neighbours.
  pure subroutine isolate(stiffness, mass, mode, low, high)
    real(dp), intent(in) :: stiffness(0:, :), mass(0:, :)
    integer, intent(in) :: mode
    real(dp), intent(inout) :: low(:), high(:)
    real(dp), parameter :: share_of_gap = 1e-3_dp
    real(dp) :: tolerance, gap

    tolerance = 1e-3_dp
    do while (tolerance > finest)
      call bisect(stiffness, mass, mode, tolerance, low, high)
      call bisect(stiffness, mass, mode + 1, 100*tolerance, low, high)
      gap = low(mode + 1) - high(mode)
      if (mode > 1) gap = min(gap, low(mode) - high(mode - 1))
      if (high(mode) - low(mode) < share_of_gap*gap) return
      tolerance = tolerance/4
    end do
  end subroutine isolate

  ! Circular frequencies, and shapes of unit modal mass by inverse iteration.
  subroutine lowest_modes(stiffness, mass, frequencies, shapes)
    real(dp), intent(in), contiguous :: stiffness(0:, :), mass(0:, :)
    real(dp), intent(out) :: frequencies(:), shapes(:, :)
    ! Each iteration divides a neighbour's share by its distance over the eigenvalue's error.
    integer, parameter :: iterations = 4
    real(dp), allocatable :: factors(:, :), x(:), momentum(:), momenta(:, :)
    integer, allocatable :: pivots(:)
    real(dp) :: lambda, overlap, norm, low(size(frequencies) + 1), high(size(frequencies) + 1)
    integer :: n, width, mode, iteration, i, info

    n = size(mass, 2)
    width = ubound(mass, 1)
    allocate (x(n), momentum(n), momenta(n, size(frequencies)))
    call enclose_all(stiffness, mass, low, high)
    do mode = 1, size(frequencies)
      call isolate(stiffness, mass, mode, low, high)
      lambda = sqrt(low(mode))*sqrt(high(mode))
      call factorise(stiffness - lambda*mass, factors, pivots)
      momentum = band_times(mass, [(sin(real(i + mode, dp)**2), i=1, n)])  ! a share of every mode
      do iteration = 1, iterations
        x = momentum
        call dgbtrs("N", n, width, width, 1, factors, size(factors, 1), pivots, x, n, info)
        overlap = dot_product(x, momentum)
        do i = 1, mode - 1
          x = x - dot_product(momenta(:, i), x)*shapes(:, i)
        end do
        momentum = band_times(mass, x)
        norm = sqrt(dot_product(x, momentum))
        x = x/norm
        momentum = momentum/norm
      end do
      ! Rayleigh's quotient, as its distance from the shift.
      frequencies(mode) = sqrt(min(max(lambda + overlap/norm**2, low(mode)), high(mode)))
      shapes(:, mode) = x
      momenta(:, mode) = momentum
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
