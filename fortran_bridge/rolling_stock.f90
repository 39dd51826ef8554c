! A train in the direct method: masses on springs, and wheels that may leave the rail.
! A wheel is the rail less a gap. Either the gap or the contact force is zero, and a wheel that
! lands does not bounce.
module viaduct_rolling_stock
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_sparse, only: c_sums, sums, sums_of
  use viaduct_views, only: c_reals, copy_of
  use viaduct_way, only: footprint, way
  implicit none (type, external)
  private
  public :: c_train, train, ride, train_of, at_rest

  type, bind(c) :: c_train
    type(c_reals) :: positions, loads, wheel_masses, masses
    type(c_sums) :: springs
    type(c_reals) :: stiffnesses, dampings
    type(c_sums) :: seats
  end type c_train

  type :: train
    real(dp), allocatable :: positions(:), loads(:), stiffnesses(:), dampings(:)
    real(dp), allocatable :: masses(:)  ! of each unknown: the sprung ones, and then the wheels
    real(dp), allocatable :: apparent(:)  ! about the force that a unit of acceleration takes
    real(dp), allocatable :: in_flight(:)  ! the same for a gap, whose rule differs
    integer :: sprung
    type(sums) :: springs, seats
    real(dp) :: dt
  end type train

  ! Each motion is a place, a speed and an acceleration.
  type :: wheel
    type(footprint) :: under
    real(dp) :: deck(3) = 0  ! its motion under the wheel, if it had no acceleration
    real(dp) :: profile(3) = 0
    real(dp) :: rail(3) = 0  ! of the layer, as predicted, with the acceleration being sought
    real(dp) :: gap(3) = 0  ! at the last step, with the acceleration being sought
    real(dp) :: contact, on_deck  ! forces
    real(dp) :: mobility = 0  ! about the deck's, under it
  end type wheel

  ! One crossing of a train.
  type :: ride
    real(dp) :: speed
    type(wheel), allocatable :: wheels(:)
    real(dp), allocatable :: x(:), v(:), a(:)  ! of the sprung masses: predicted, and being sought
    real(dp), allocatable :: end_x(:), end_v(:), forces(:)  ! of all unknowns, at the step's end
  contains
    procedure :: move_on, load, revise, body_acceleration, unloading
  end type ride

contains

  type(train) function train_of(given, dt) result(self)
    type(c_train), intent(in) :: given
    real(dp), intent(in) :: dt
    real(dp) :: masses(given%masses%count + given%wheel_masses%count)
    integer :: i

    masses = [copy_of(given%masses), copy_of(given%wheel_masses)]
    self = train(copy_of(given%positions), copy_of(given%loads), copy_of(given%stiffnesses), &
                 copy_of(given%dampings), masses, masses, masses, int(given%masses%count), &
                 sums_of(given%springs), sums_of(given%seats), dt)
    do i = 1, self%springs%count
      associate (first => self%springs%starts(i), last => self%springs%starts(i + 1) - 1, &
                 c => self%dampings(i), k => self%stiffnesses(i))
        associate (own => self%springs%unknowns(first:last), w => self%springs%weights(first:last))
          self%apparent(own) = self%apparent(own) + (c*dt/2 + k*dt**2/4)*w**2
          self%in_flight(own) = self%in_flight(own) + (c*dt + k*dt**2)*w**2
        end associate
      end associate
    end do
  end function train_of

  pure type(ride) function at_rest(stock, speed) result(self)
    type(train), intent(in) :: stock
    real(dp), intent(in) :: speed

    self%speed = speed
    allocate (self%wheels(size(stock%loads)))
    self%wheels%contact = stock%loads
    self%wheels%on_deck = stock%loads
    allocate (self%x(stock%sprung), self%v(stock%sprung), self%a(stock%sprung), source=0.0_dp)
    allocate (self%end_x, self%end_v, self%forces, source=0*stock%masses)
  end function at_rest

  ! Begins a step, given the deck's predicted motion, and its mobility at equal steps of the way.
  pure subroutine move_on(self, stock, track, step, x, v, mobilities)
    class(ride), intent(inout) :: self
    type(train), intent(in) :: stock
    type(way), intent(in) :: track
    integer, intent(in) :: step
    real(dp), intent(in) :: x(:), v(:), mobilities(0:)
    real(dp) :: distance, slope, curvature, along
    integer :: i

    associate (dt => stock%dt, speed => self%speed)
      self%x = self%x + dt*self%v + dt**2*self%a
      self%v = self%v + dt*self%a
      do i = 1, size(self%wheels)
        associate (w => self%wheels(i))
          distance = step*speed*dt - stock%positions(i)
          call track%find_footprint(distance, speed*dt, w%under)
          if (stock%sprung == 0) cycle
          call track%find_slope(distance, slope, curvature)
          w%profile = [w%profile(1) + dt/2*(w%profile(2) + speed*slope), speed*slope, &
                       speed**2*curvature]
          w%rail(:2) = [w%rail(1) + dt*w%rail(2) + dt**2*w%rail(3), w%rail(2) + dt*w%rail(3)]
          w%gap = gap_motion(w%gap, dt)
          if (w%contact > 0) w%gap = [0.0_dp, w%gap(2), -w%gap(2)/dt]
          w%deck = 0
          w%mobility = 0
          if (w%under%terms == 0) cycle
          w%deck = as_seen(w%under%feel(x), w%under%feel(v), 0.0_dp, speed)
          along = min(max((distance - track%first)/(track%last - track%first), 0.0_dp), 1.0_dp)
          w%mobility = mobilities(nint(along*ubound(mobilities, 1)))
        end associate
      end do
    end associate
  end subroutine move_on

  pure subroutine load(self, loads)
    class(ride), intent(in) :: self
    real(dp), intent(inout) :: loads(:)
    integer :: i

    do i = 1, size(self%wheels)
      call self%wheels(i)%under%press(self%wheels(i)%on_deck, loads)
    end do
  end subroutine load

  ! One iteration, given the deck's accelerations under the present loads. Each mass and wheel takes
  ! a Newton step of its own, since what ties them within a step is small beside their masses.
  pure subroutine revise(self, stock, track, deck_accelerations, balanced)
    class(ride), intent(inout) :: self
    type(train), intent(in) :: stock
    type(way), intent(in) :: track
    real(dp), intent(in) :: deck_accelerations(:)
    logical, intent(out) :: balanced
    real(dp), parameter :: tolerance = 1e-6_dp  ! of the least axle load
    real(dp) :: deck(3, size(self%wheels)), motion(3), felt(3), thrust, misfit
    integer :: i

    associate (dt => stock%dt, n => stock%sprung, springs => stock%springs)
      self%end_x(:n) = self%x + dt**2/4*self%a
      self%end_v(:n) = self%v + dt/2*self%a
      self%forces(:n) = -stock%masses(:n)*self%a
      do i = 1, size(self%wheels)
        associate (w => self%wheels(i))
          deck(:, i) = w%deck
          if (w%under%terms > 0) then
            felt = w%under%feel(deck_accelerations)
            deck(:, i) = w%deck + as_seen(dt**2/4*felt, dt/2*felt, felt(1), self%speed)
          end if
          motion = deck(:, i)
          if (track%given%bed_stiffness > 0) motion = corrected(w%rail, dt)
          motion = motion + w%profile - gap_motion(w%gap, dt)
          self%end_x(n + i) = motion(1)
          self%end_v(n + i) = motion(2)
          self%forces(n + i) = stock%loads(i) - w%contact - stock%masses(n + i)*motion(3)
        end associate
      end do
      do i = 1, springs%count
        thrust = stock%stiffnesses(i)*springs%value_of(i, self%end_x) &
                 + stock%dampings(i)*springs%value_of(i, self%end_v)
        call springs%add_weights(i, -thrust, self%forces)
      end do

      misfit = maxval(abs(self%forces(:n)))
      self%a = self%a + self%forces(:n)/stock%apparent(:n)
      do i = 1, size(self%wheels)
        call touch(self%wheels(i), track, stock%loads(i), stock%apparent(n + i), &
                   stock%in_flight(n + i), self%forces(n + i), deck(:, i), dt, misfit)
      end do
    end associate
    balanced = misfit <= tolerance*minval(stock%loads)
  end subroutine revise

  ! Shares a wheel's unbalanced force between its contact and its gap, and raises the misfit to the
  ! largest change of a force.
  pure subroutine touch(w, track, static_load, apparent, in_flight, unbalanced, deck, dt, misfit)
    type(wheel), intent(inout) :: w
    type(way), intent(in) :: track
    real(dp), intent(in) :: static_load, apparent, in_flight, unbalanced, deck(3), dt
    real(dp), intent(inout) :: misfit
    real(dp) :: mobility, on_rail, excess, closing, change, gap_change, on_deck

    mobility = w%mobility
    on_rail = 0
    associate (m => track%given%layer_mass, k => track%given%bed_stiffness, &
               c => track%given%bed_damping)
      if (k > 0) then
        mobility = 1/(m + c*dt/2 + k*dt**2/4)
        on_rail = w%contact - static_load - m*w%rail(3) - bed_force()
      end if
      excess = unbalanced - apparent*mobility*on_rail
      closing = -(w%gap(1)/dt + w%gap(2))/dt - w%gap(3)
      change = max((excess + apparent*closing)/(1 + apparent*mobility), -w%contact)
      w%contact = w%contact + change
      gap_change = closing
      if (w%contact <= 0) gap_change = (change*(1 + apparent*mobility) - excess)/in_flight
      w%gap(3) = w%gap(3) + gap_change
      on_deck = w%contact
      if (k > 0) then
        w%rail(3) = w%rail(3) + mobility*(on_rail + change)
        on_deck = static_load + bed_force()
      end if
    end associate
    misfit = max(misfit, abs(unbalanced), abs(on_rail), abs(change), abs(on_deck - w%on_deck), &
                 apparent*abs(gap_change))
    w%on_deck = on_deck

  contains

    pure real(dp) function bed_force()
      real(dp) :: squeeze(3)

      squeeze = corrected(w%rail, dt) - deck
      bed_force = track%given%bed_stiffness*squeeze(1) + track%given%bed_damping*squeeze(2)
    end function bed_force
  end subroutine touch

  ! The motion of a point that travels over the deck, from the deck's own there.
  pure function as_seen(x, v, a, speed) result(motion)
    real(dp), intent(in) :: x(3), v(3), a, speed
    real(dp) :: motion(3)

    motion = [x(1), v(1) + speed*x(2), a + 2*speed*v(2) + speed**2*x(3)]
  end function as_seen

  pure function corrected(predicted, dt) result(motion)
    real(dp), intent(in) :: predicted(3), dt
    real(dp) :: motion(3)

    motion = predicted + [dt**2/4, dt/2, 0.0_dp]*predicted(3)
  end function corrected

  ! By the backward rule, which takes a landing wheel's speed away where the trapezoid's would
  ! return it.
  pure function gap_motion(last, dt) result(motion)
    real(dp), intent(in) :: last(3), dt
    real(dp) :: motion(3)

    motion = [last(1) + dt*last(2) + dt**2*last(3), last(2) + dt*last(3), last(3)]
  end function gap_motion

  pure real(dp) function body_acceleration(self, stock)
    class(ride), intent(in) :: self
    type(train), intent(in) :: stock
    integer :: i

    body_acceleration = 0
    do i = 1, stock%seats%count
      body_acceleration = max(body_acceleration, abs(stock%seats%value_of(i, self%a)))
    end do
  end function body_acceleration

  pure real(dp) function unloading(self, stock)
    class(ride), intent(in) :: self
    type(train), intent(in) :: stock

    unloading = max(0.0_dp, 1 - minval(self%wheels%contact/stock%loads))
  end function unloading
end module viaduct_rolling_stock
