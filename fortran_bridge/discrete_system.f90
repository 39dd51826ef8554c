! A deck's equations of motion, M u'' + C u' + K u = f, integrated exactly over one time step
! for forces that are linear within it:
!   w(k + 1) = transition w(k) + input f(k)
!   y(k)     = output w(k) + feedthrough f(k)
! where y is the deflection at each point, and then the acceleration of each kept mode.
module viaduct_discrete_system
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_abandon, only: abandoned
  use viaduct_band, only: band_solve, band_times, band_to_dense
  use viaduct_matmul, only: matmul
  use viaduct_modes, only: lowest_modes, stiffness_damping
  use viaduct_resident, only: host_exponential, resident_matrix
  use viaduct_sparse, only: sums
  implicit none (type, external)
  private
  public :: deck_model, discrete_system, discretise

  type :: deck_model
    real(dp), allocatable :: stiffness(:, :), mass(:, :)  ! band matrices
    type(sums) :: points  ! their deflections
  end type deck_model

  type :: discrete_system
    type(resident_matrix) :: transition, input, output, feedthrough
    real(dp), allocatable :: shapes(:, :), at_points(:, :)  ! (mode, unknown) and (mode, point)
  end type discrete_system

  ! Damping after Wilson and Penzien: C = beta K + M shapes diag(excess) shapes' M. The kept
  ! modes have the given ratio exactly, and those above them more, so that they act statically.
  type :: kept_modes
    real(dp), allocatable :: frequencies(:), shapes(:, :)
    real(dp), allocatable :: projection(:, :)  ! shapes' M: from deflections to modal coordinates
    real(dp), allocatable :: excess(:)
    real(dp) :: ratio, beta
  end type kept_modes

contains

  ! The state is x = [u; beta u'], whose halves are of like size, and x' = A x + B f.
  ! With x = P f + Q f' the response to a steady ramp, and H = (I - transition) Q / dt,
  ! the shifted state w = x - (P + H) f needs no force but the present one.
  subroutine discretise(deck, damping_ratio, mode_count, dt, on_server, exponential, system)
    type(deck_model), intent(in) :: deck
    real(dp), intent(in) :: damping_ratio, dt
    integer, intent(in) :: mode_count
    logical, intent(in) :: on_server
    procedure(host_exponential) :: exponential
    type(discrete_system), intent(inout) :: system
    type(kept_modes) :: modes
    real(dp), allocatable :: a(:, :), flexibility(:, :), h(:, :), output(:, :), direct(:, :)
    integer :: n, i

    n = size(deck%mass, 2)
    call find_modes(deck, mode_count, damping_ratio, modes)
    call form_dynamics(deck, modes, dt, a)
    call system%transition%hold(a, on_server)
    deallocate (a)
    call system%transition%exponentiate(exponential)
    if (abandoned()) return

    allocate (flexibility(n, n), source=0.0_dp)
    do i = 1, n
      flexibility(i, i) = 1
    end do
    call band_solve(deck%stiffness, flexibility)

    ! Q = [-inv(K) C inv(K); beta inv(K)], and inv(K) M shapes = shapes / frequencies^2.
    allocate (h(2*n, n))
    h(n + 1:, :) = modes%beta/dt*flexibility
    h(:n, :) = -h(n + 1:, :) - matmul(scaled(modes%shapes, modes%excess/modes%frequencies**4/dt), &
                                      transpose(modes%shapes))
    h = h - system%transition%times(h)
    call system%input%hold(system%transition%times(h) - h, on_server)

    system%shapes = transpose(modes%shapes)
    allocate (system%at_points(mode_count, deck%points%count))
    call deck%points%evaluate(system%shapes, system%at_points)
    call form_outputs(deck, modes, output, direct)
    h(:n, :) = h(:n, :) + flexibility
    call system%output%hold(output, on_server)
    call system%feedthrough%hold(direct + system%output%times(h), on_server)
  end subroutine discretise

  subroutine find_modes(deck, count, damping_ratio, modes)
    type(deck_model), intent(in) :: deck
    integer, intent(in) :: count
    real(dp), intent(in) :: damping_ratio
    type(kept_modes), intent(out) :: modes
    integer :: n, i

    n = size(deck%mass, 2)
    allocate (modes%frequencies(count), modes%shapes(n, count), modes%projection(count, n))
    call lowest_modes(deck%stiffness, deck%mass, modes%frequencies, modes%shapes)
    do i = 1, count
      modes%projection(i, :) = band_times(deck%mass, modes%shapes(:, i))
    end do
    modes%ratio = damping_ratio
    modes%beta = stiffness_damping(damping_ratio, modes%frequencies(count))
    modes%excess = 2*damping_ratio*modes%frequencies - modes%beta*modes%frequencies**2
  end subroutine find_modes

  ! A dt, where A = [0, I / beta; -beta inv(M) K, -inv(M) C].
  subroutine form_dynamics(deck, modes, dt, a)
    type(deck_model), intent(in) :: deck
    type(kept_modes), intent(in) :: modes
    real(dp), intent(in) :: dt
    real(dp), allocatable, intent(out) :: a(:, :)
    real(dp), allocatable :: restoring(:, :)
    integer :: n, i

    n = size(deck%mass, 2)
    allocate (restoring, source=band_to_dense(-modes%beta*dt*deck%stiffness))
    call band_solve(deck%mass, restoring)
    allocate (a(2*n, 2*n))
    a(:n, :) = 0
    do i = 1, n
      a(i, n + i) = dt/modes%beta
    end do
    a(n + 1:, :n) = restoring
    a(n + 1:, n + 1:) = restoring - matmul(scaled(modes%shapes, modes%excess*dt), modes%projection)
  end subroutine form_dynamics

  ! y = output x + direct f. The deflection is the whole model's. The acceleration is that of
  ! the kept modes alone, since the code's limit applies below its cut-off frequency.
  subroutine form_outputs(deck, modes, output, direct)
    type(deck_model), intent(in) :: deck
    type(kept_modes), intent(in) :: modes
    real(dp), allocatable, intent(out) :: output(:, :), direct(:, :)
    integer :: n, p, i

    n = size(deck%mass, 2)
    p = deck%points%count
    allocate (output(p + size(modes%frequencies), 2*n), source=0.0_dp)
    allocate (direct(size(output, 1), n), source=0.0_dp)
    do i = 1, p
      call deck%points%add_weights(i, 1.0_dp, output(i, :n))
    end do
    do i = 1, size(modes%frequencies)
      output(p + i, :n) = -modes%frequencies(i)**2*modes%projection(i, :)
      output(p + i, n + 1:) = -2*modes%ratio*modes%frequencies(i)/modes%beta*modes%projection(i, :)
      direct(p + i, :) = modes%shapes(:, i)
    end do
  end subroutine form_outputs

  ! a diag(factors)
  pure function scaled(a, factors)
    real(dp), intent(in) :: a(:, :), factors(:)
    real(dp), allocatable :: scaled(:, :)

    scaled = a*spread(factors, 1, size(a, 1))
  end function scaled
end module viaduct_discrete_system
