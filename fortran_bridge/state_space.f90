! The state_space solver: all degrees of freedom of many crossings advance in dense products.
module viaduct_state_space
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_corners, only: axles, corner_search
  use viaduct_discrete_system, only: deck_model, discrete_system, discretise
  use viaduct_abandon, only: abandoned
  use viaduct_offload, only: offload_failed, offloaded, offloaded_if_resident
  use viaduct_resident, only: host_exponential, resident_matrix
  use viaduct_way, only: way
  implicit none (type, external)
  private
  public :: crossing, state_space_peaks

  type :: crossing
    type(axles) :: train
    integer :: way
    real(dp) :: speed
    integer :: steps
  end type crossing

  ! Enough columns for a product to run at full rate; more would only take memory.
  integer, parameter :: block_size = 1024

contains

  ! Crossings come longest first, so that those still running are the leading columns.
  subroutine state_space_peaks(deck, ways, damping_ratio, modes, dt, exponential, crossings, &
                               displacements, accelerations)
    type(deck_model), intent(in) :: deck
    type(way), intent(in) :: ways(:)
    real(dp), intent(in) :: damping_ratio, dt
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
    call discretise(deck, damping_ratio, modes, dt, on_server, exponential, system)
    do first = 1, size(crossings), block_size
      if (abandoned()) return
      last = min(first + block_size - 1, size(crossings))
      call advance(system, ways, dt, on_server, crossings(first:last), displacements(first:last), &
                   accelerations(first:last))
    end do
  end subroutine state_space_peaks

  subroutine advance(system, ways, dt, on_server, crossings, displacements, accelerations)
    type(discrete_system), intent(in) :: system
    type(way), intent(in) :: ways(:)
    real(dp), intent(in) :: dt
    logical, intent(in) :: on_server
    type(crossing), intent(in) :: crossings(:)
    real(dp), intent(out) :: displacements(:), accelerations(:)
    type(resident_matrix) :: w, next, f, y
    type(corner_search) :: corners(size(crossings))
    real(dp), allocatable :: forces(:, :), response(:, :), at_rest(:, :), at_points(:, :)
    integer :: n, points, outputs, running, step, j

    n = size(system%shapes, 2)
    points = size(system%at_points, 2)
    outputs = points + size(system%shapes, 1)
    running = size(crossings)
    allocate (forces(n, running), response(outputs, running), at_rest(2*n, running), source=0.0_dp)
    call w%hold(at_rest, on_server)
    call next%reserve(2*n, running, on_server)
    call f%reserve(n, running, on_server)
    call y%reserve(outputs, running, on_server)
    displacements = 0
    accelerations = 0
    do step = 0, crossings(1)%steps
      running = count(crossings%steps >= step)
      do j = 1, running
        associate (own => crossings(j), stride => crossings(j)%speed*dt)
          call own%train%press(ways(own%way), step*stride, stride, forces(:, j))
        end associate
      end do
      call f%store(forces(:, :running))
      call y%multiply(system%output, w, running)
      call y%multiply(system%feedthrough, f, running, beta=1.0_dp)
      call y%fetch(response(:, :running))
      if (offload_failed() .or. abandoned()) return
      ! A server works on these while the peaks and the next forces are found here.
      call next%multiply(system%transition, w, running)
      call next%multiply(system%input, f, running, beta=1.0_dp)
      call w%swap(next)
      at_points = abs(matmul(transpose(system%at_points), response(points + 1:, :running)))
      do j = 1, running
        call keep_peak(response(:points, j), displacements(j))
        associate (own => crossings(j))
          call corners(j)%raise_peaks(own%train, ways(own%way), system%shapes, system%at_points, &
                                      step, own%speed*dt, response(points + 1:, j), at_points(:, j))
        end associate
        call keep_peak(at_points(:, j), accelerations(j))
      end do
    end do
  end subroutine advance

  ! Unlike max, this lets a NaN through, so that a breakdown never reads as a small peak.
  pure subroutine keep_peak(values, peak)
    real(dp), intent(in) :: values(:)
    real(dp), intent(inout) :: peak
    real(dp) :: largest

    largest = maxval(abs(values))
    if (.not. largest <= peak) peak = largest
  end subroutine keep_peak
end module viaduct_state_space
