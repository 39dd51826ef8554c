! The state_space solver: all degrees of freedom of many crossings advance in dense products.
module viaduct_state_space
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_deck, only: add_point_load, deck_model
  use viaduct_discrete_system, only: discrete_system, discretise
  use viaduct_offload, only: offload_failed, offloaded, offloaded_if_resident
  use viaduct_resident, only: host_exponential, resident_matrix
  implicit none (type, external)
  private
  public :: crossing, state_space_peaks

  type :: crossing
    real(dp), allocatable :: positions(:), loads(:)
    real(dp) :: speed
    integer :: steps
  end type crossing

  ! Enough columns for a product to run at full rate; more would only take memory.
  integer, parameter :: block_size = 1024

contains

  ! Crossings come longest first, so that those still running are the leading columns.
  subroutine state_space_peaks(deck, damping_ratio, modes, points, dt, exponential, crossings, &
                               displacements, accelerations)
    type(deck_model), intent(in) :: deck
    real(dp), intent(in) :: damping_ratio, points(:), dt
    integer, intent(in) :: modes
    procedure(host_exponential) :: exponential
    type(crossing), intent(in) :: crossings(:)
    real(dp), intent(out) :: displacements(:), accelerations(:)
    type(discrete_system) :: system
    logical :: on_server
    integer :: states, first, last

    ! The matrices stay in one place: on the server if it gains on the exponential or on a step.
    states = 2*size(deck%mass, 2)
    on_server = offloaded(states, states, states) .or. &
                offloaded_if_resident(states, min(size(crossings), block_size), states)
    call discretise(deck, damping_ratio, modes, points, dt, on_server, exponential, system)
    do first = 1, size(crossings), block_size
      last = min(first + block_size - 1, size(crossings))
      call advance(deck, system, size(points), dt, on_server, crossings(first:last), &
                   displacements(first:last), accelerations(first:last))
    end do
  end subroutine state_space_peaks

  subroutine advance(deck, system, points, dt, on_server, crossings, displacements, accelerations)
    type(deck_model), intent(in) :: deck
    type(discrete_system), intent(in) :: system
    integer, intent(in) :: points
    real(dp), intent(in) :: dt
    logical, intent(in) :: on_server
    type(crossing), intent(in) :: crossings(:)
    real(dp), intent(out) :: displacements(:), accelerations(:)
    type(resident_matrix) :: w, next, f, y
    real(dp), allocatable :: forces(:, :), response(:, :), at_rest(:, :)
    integer :: n, running, step, j

    n = size(deck%mass, 2)
    running = size(crossings)
    allocate (forces(n, running), response(2*points, running), at_rest(2*n, running), source=0.0_dp)
    call w%hold(at_rest, on_server)
    call next%reserve(2*n, running, on_server)
    call f%reserve(n, running, on_server)
    call y%reserve(2*points, running, on_server)
    displacements = 0
    accelerations = 0

    do step = 0, crossings(1)%steps
      running = count(crossings%steps >= step)
      do j = 1, running
        call place_axles(deck, crossings(j), step, dt, forces(:, j))
      end do
      call f%store(forces(:, :running))
      call y%multiply(system%output, w, running)
      call y%multiply(system%feedthrough, f, running, beta=1.0_dp)
      call y%fetch(response(:, :running))
      if (offload_failed()) return

      ! A server works on these while the peaks and the next forces are found here.
      call next%multiply(system%transition, w, running)
      call next%multiply(system%input, f, running, beta=1.0_dp)
      call w%swap(next)
      do j = 1, running
        call keep_peak(response(:points, j), displacements(j))
        call keep_peak(response(points + 1:, j), accelerations(j))
      end do
    end do
  end subroutine advance

  pure subroutine place_axles(deck, train, step, dt, forces)
    type(deck_model), intent(in) :: deck
    type(crossing), intent(in) :: train
    integer, intent(in) :: step
    real(dp), intent(in) :: dt
    real(dp), intent(out) :: forces(:)
    real(dp) :: stride, length, x
    integer :: axle

    stride = train%speed*dt
    length = deck%nodes(size(deck%nodes))
    forces = 0
    do axle = 1, size(train%loads)
      x = step*stride - train%positions(axle)
      associate (load => train%loads(axle))
        if (x >= 0 .and. x <= length) call add_point_load(deck, x, load, forces)
        if (abs(x) < stride) call add_point_load(deck, 0.0_dp, load*jump_share(x/stride), forces)
        if (abs(length - x) < stride) then
          call add_point_load(deck, length, load*jump_share((length - x)/stride), forces)
        end if
      end associate
    end do
  end subroutine place_axles

  ! On springs, an axle's force jumps at the deck's end. Adding this share of it there, when the
  ! axle is so many steps inside the deck, gives the jump its true time within the step.
  pure real(dp) function jump_share(inside)
    real(dp), intent(in) :: inside

    jump_share = merge(-0.5_dp, 0.5_dp, inside >= 0)*(1 - abs(inside))**2
  end function jump_share

  ! Unlike max, this lets a NaN through, so that a breakdown never reads as a small peak.
  pure subroutine keep_peak(values, peak)
    real(dp), intent(in) :: values(:)
    real(dp), intent(inout) :: peak
    real(dp) :: largest

    largest = maxval(abs(values))
    if (.not. largest <= peak) peak = largest
  end subroutine keep_peak
end module viaduct_state_space
