! The direct method: the trapezoidal rule on every degree of freedom, with Newton iterations for
! bearings, dampers and wheels. Crossings advance together, one in each lane of (lane, unknown).
module viaduct_direct
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_float, c_int, c_ptr
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_attachments, only: find_forces, link
  use viaduct_corners, only: axles, corner_search
  use viaduct_energy, only: account
  use viaduct_full_deck, only: full_deck
  use viaduct_lapack, only: dgemm
  use viaduct_abandon, only: abandoned
  use viaduct_offload, only: offload_failed
  use viaduct_rolling_stock, only: at_rest, ride, train
  use viaduct_way, only: footprint, way
  implicit none (type, external)
  private
  public :: journey, record, cross

  ! As direct.h has it.
  type, bind(c) :: journey
    real(c_double) :: speed
    integer(c_int) :: first_step, last_step
    type(c_ptr) :: trace
    real(c_double) :: displacement, acceleration, body_acceleration, unloading
    integer(c_int) :: displacement_point, acceleration_point, failed_step
  end type journey

  type :: record
    integer :: displacement_point, acceleration_point
    real(dp), pointer :: rows(:, :) => null()  ! (column, step), from step 0
    type(account) :: energy
  end type record

  type :: state
    real(dp), allocatable :: x(:, :), v(:, :), a(:, :)  ! within a step, x and v are as predicted
    real(dp), allocatable :: coordinates(:, :), rates(:, :), modal(:, :)  ! the modes' x, v and a
    real(dp), allocatable :: restoring(:, :)
    real(dp), allocatable :: strokes(:, :), forces(:, :)  ! (lane, link)
    type(link), allocatable :: links(:, :)  ! (link, lane)
    type(ride), allocatable :: rides(:)
    logical, allocatable :: running(:), balanced(:)
  end type state

contains

  subroutine cross(deck, track, stock, loads, journeys, recorded)
    type(full_deck), intent(in) :: deck
    type(way), intent(in) :: track
    type(train), intent(in) :: stock
    type(axles), intent(in) :: loads
    type(journey), intent(inout) :: journeys(:)
    type(record), intent(inout), optional :: recorded
    type(state) :: now
    type(corner_search) :: corners(size(journeys))
    real(dp), dimension(size(journeys), deck%points%count) :: x, a, top_x, top_a
    real(dp), allocatable :: mobilities(:)
    integer :: step, lane

    call start(deck, stock, journeys, now)
    call find_mobilities(deck, track, stock, mobilities)
    top_x = 0
    top_a = 0
    do step = minval(journeys%first_step), maxval(journeys%last_step)
      now%running = journeys%first_step <= step .and. step < journeys%failed_step
      if (all(step >= journeys%failed_step) .or. offload_failed() .or. abandoned()) exit
      call advance(deck, track, stock, step, mobilities, now)
      where (now%running .and. .not. now%balanced) journeys%failed_step = step
      if (step < 0 .and. .not. present(recorded)) cycle

      call deck%points%evaluate(now%x, x)
      call dgemm("N", "N", size(a, 1), size(a, 2), deck%modes, 1.0_dp, now%modal, size(a, 1), &
                 deck%at_points, deck%modes, 0.0_dp, a, size(a, 1))
      if (present(recorded)) call add_row(deck, stock, now, step, x(1, :), a(1, :), recorded)
      if (step < 0) cycle
      top_x = max(top_x, abs(x))
      top_a = max(top_a, abs(a))
      do lane = 1, size(journeys)
        if (step >= journeys(lane)%failed_step) cycle
        call corners(lane)%raise_peaks(loads, track, deck%shapes, deck%at_points, step, &
                                       journeys(lane)%speed*deck%dt, now%modal(lane, :), &
                                       top_a(lane, :))
        call add_to_trace(now%coordinates(lane, :), now%forces(lane, :), step, journeys(lane))
        if (stock%sprung > 0) call keep_ride_peaks(now%rides(lane), stock, journeys(lane))
        if (step == journeys(lane)%last_step) then
          call keep_deck_peaks(top_x(lane, :), top_a(lane, :), journeys(lane))
        end if
      end do
    end do
  end subroutine cross

  subroutine start(deck, stock, journeys, now)
    type(full_deck), intent(in) :: deck
    type(train), intent(in) :: stock
    type(journey), intent(inout) :: journeys(:)
    type(state), intent(out) :: now
    integer :: lanes, lane

    lanes = size(journeys)
    allocate (now%x(lanes, deck%unknowns), now%rates(lanes, deck%modes), source=0.0_dp)
    allocate (now%v, now%a, now%restoring, source=now%x)
    allocate (now%coordinates, now%modal, source=now%rates)
    allocate (now%strokes(lanes, deck%strokes%count), source=0.0_dp)
    allocate (now%forces, source=now%strokes)
    allocate (now%links(deck%strokes%count, lanes), now%rides(lanes))
    allocate (now%running(lanes), now%balanced(lanes))
    do lane = 1, lanes
      now%rides(lane) = at_rest(stock, journeys(lane)%speed)
      associate (j => journeys(lane))
        j = journey(j%speed, j%first_step, j%last_step, j%trace, 0, 0, 0, 0, 0, 0, j%last_step + 1)
      end associate
    end do
  end subroutine start

  ! The acceleration under a unit force, at equal steps of the way. It only guides the iterations.
  subroutine find_mobilities(deck, track, stock, mobilities)
    type(full_deck), intent(in) :: deck
    type(way), intent(in) :: track
    type(train), intent(in) :: stock
    real(dp), allocatable, intent(out) :: mobilities(:)
    integer, parameter :: lanes = 16
    type(footprint) :: places(lanes)
    real(dp) :: a(lanes, deck%unknowns), felt(3), stride
    integer :: first, lane

    allocate (mobilities(0:lanes*(size(track%rails(1)%breaks)/2 + 4) - 1), source=0.0_dp)
    if (stock%sprung == 0 .or. track%given%bed_stiffness > 0) return
    stride = (track%last - track%first)/ubound(mobilities, 1)
    do first = 0, ubound(mobilities, 1), lanes
      a = 0
      do lane = 1, lanes
        call track%find_footprint(track%first + (first + lane - 1)*stride, 1e-6_dp, places(lane))
        call places(lane)%press(1.0_dp, a(lane, :))
      end do
      call deck%accelerate(a)
      do lane = 1, lanes
        felt = places(lane)%feel(a(lane, :))
        mobilities(first + lane - 1) = felt(1)
      end do
    end do
    ! An axle at the very end counted by half.
    mobilities([0, ubound(mobilities, 1)]) = 4*mobilities([0, ubound(mobilities, 1)])
  end subroutine find_mobilities

  ! Each iteration solves the deck under the wheels' loads, and then revises those.
  subroutine advance(deck, track, stock, step, mobilities, now)
    type(full_deck), intent(in) :: deck
    type(way), intent(in) :: track
    type(train), intent(in) :: stock
    integer, intent(in) :: step
    real(dp), intent(in) :: mobilities(:)
    type(state), intent(inout) :: now
    logical :: reached, links_agree(size(now%rides))
    integer :: iteration, lane

    reached = (step + 1)*minval(now%rides%speed)*deck%dt >= track%first
    if (reached) call predict(deck, now)
    do lane = 1, size(now%rides)
      if (.not. now%running(lane)) cycle
      call now%rides(lane)%move_on(stock, track, step, now%x(lane, :), now%v(lane, :), mobilities)
    end do
    now%balanced = .not. now%running .or. stock%sprung == 0
    links_agree = .true.
    do iteration = 1, deck%iterations
      if (reached) call find_accelerations(deck, now, links_agree)
      do lane = 1, size(now%rides)
        if (now%balanced(lane)) cycle
        call now%rides(lane)%revise(stock, track, now%a(lane, :), now%balanced(lane))
      end do
      if (all(now%balanced)) exit
    end do
    if (.not. reached) return
    now%x = now%x + deck%dt**2/4*now%a
    now%v = now%v + deck%dt/2*now%a
    call deck%project(now%a, now%modal)
    now%coordinates = now%coordinates + deck%dt**2/4*now%modal
    now%rates = now%rates + deck%dt/2*now%modal
    now%balanced = now%balanced .and. links_agree .and. abs(now%modal(:, 1)) < huge(1.0_dp)
  end subroutine advance

  subroutine predict(deck, now)
    type(full_deck), intent(in) :: deck
    type(state), intent(inout) :: now

    now%x = now%x + deck%dt*now%v + deck%dt**2/4*now%a
    now%v = now%v + deck%dt/2*now%a
    now%coordinates = now%coordinates + deck%dt*now%rates + deck%dt**2/4*now%modal
    now%rates = now%rates + deck%dt/2*now%modal
    now%a = -now%x - deck%beta*now%v
    call deck%matrix%restore(now%a, now%restoring)
    if (deck%strokes%count == 0) return
    call deck%strokes%evaluate(now%x, now%strokes)
    now%links%x = transpose(now%strokes)
    call deck%strokes%evaluate(now%v, now%strokes)
    now%links%v = transpose(now%strokes)
    now%links%memory(1) = now%links%next_memory(1)
    now%links%memory(2) = now%links%next_memory(2)
  end subroutine predict

  ! Under the wheels' present loads, with the attachments in balance.
  subroutine find_accelerations(deck, now, links_agree)
    type(full_deck), intent(in) :: deck
    type(state), intent(inout) :: now
    logical, intent(inout) :: links_agree(:)
    integer :: lanes, lane

    lanes = size(now%rides)
    now%a = now%restoring
    do lane = 1, lanes
      if (now%running(lane)) call now%rides(lane)%load(now%a(lane, :))
    end do
    call deck%accelerate(now%a, now%rates)
    if (deck%strokes%count == 0) return
    call deck%strokes%evaluate(now%a, now%strokes)
    do lane = 1, lanes
      if (.not. now%running(lane)) cycle
      call find_forces(deck%laws, deck%mobility, now%strokes(lane, :), deck%dt, deck%iterations, &
                       now%links(:, lane), links_agree(lane))
      now%forces(lane, :) = now%links(:, lane)%force
    end do
    call dgemm("N", "N", lanes, deck%unknowns, deck%strokes%count, -1.0_dp, now%forces, lanes, &
               deck%responses, deck%strokes%count, 1.0_dp, now%a, lanes)
  end subroutine find_accelerations

  subroutine add_to_trace(coordinates, forces, step, self)
    real(dp), intent(in) :: coordinates(:), forces(:)
    integer, intent(in) :: step
    type(journey), intent(in) :: self
    real(c_float), pointer :: rows(:, :)

    call c_f_pointer(self%trace, rows, [size(coordinates) + size(forces), self%last_step + 1])
    rows(:size(coordinates), step + 1) = real(coordinates, c_float)
    rows(size(coordinates) + 1:, step + 1) = real(forces, c_float)
  end subroutine add_to_trace

  pure subroutine keep_ride_peaks(riding, stock, self)
    type(ride), intent(in) :: riding
    type(train), intent(in) :: stock
    type(journey), intent(inout) :: self

    self%body_acceleration = max(self%body_acceleration, riding%body_acceleration(stock))
    self%unloading = max(self%unloading, riding%unloading(stock))
  end subroutine keep_ride_peaks

  pure subroutine keep_deck_peaks(displacements, accelerations, self)
    real(dp), intent(in) :: displacements(:), accelerations(:)
    type(journey), intent(inout) :: self

    self%displacement = maxval(displacements)
    self%displacement_point = maxloc(displacements, 1) - 1
    self%acceleration = maxval(accelerations)
    self%acceleration_point = maxloc(accelerations, 1) - 1
  end subroutine keep_deck_peaks

  subroutine add_row(deck, stock, now, step, x, a, self)
    type(full_deck), intent(in) :: deck
    type(train), intent(in) :: stock
    type(state), intent(in) :: now
    integer, intent(in) :: step
    real(dp), intent(in) :: x(:), a(:)
    type(record), intent(inout) :: self
    real(dp) :: loads(1, deck%unknowns)
    integer :: i

    loads = 0
    call now%rides(1)%load(loads(1, :))
    call self%energy%add_step(deck, now%x(1:1, :), now%v(1:1, :), loads, now%forces(1, :))
    if (step < 0) return
    associate (riding => now%rides(1), links => now%links(:, 1))
      self%rows(:, step + 1) = [x(self%displacement_point), a(self%acceleration_point), &
                                riding%body_acceleration(stock), riding%unloading(stock), &
                                self%energy%work, self%energy%energy, self%energy%absorbed, &
                                (links(i)%stroke, links(i)%whole_force, i=1, size(links))]
    end associate
  end subroutine add_row
end module viaduct_direct
