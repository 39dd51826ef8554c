! One way over a deck: which unknowns lie under an axle, and how uneven the track is there.
module viaduct_way
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int, c_ptr
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_views, only: c_integers, c_reals, copy_of
  implicit none (type, external)
  private
  public :: c_way, way, footprint, way_of

  type, bind(c) :: c_rail
    type(c_reals) :: breaks
    type(c_integers) :: unknowns
    type(c_reals) :: cubics
  end type c_rail

  type, bind(c) :: c_way
    integer(c_int) :: rail_count
    type(c_ptr) :: rails
    type(c_reals) :: shifts, shares
    real(c_double) :: entry, direction, layer_mass, bed_stiffness, bed_damping
    type(c_reals) :: slopes
    real(c_double) :: origin, spacing
  end type c_way

  type :: rail
    real(dp), allocatable :: breaks(:)
    integer, allocatable :: unknowns(:, :)  ! (term, piece); 0 for none
    real(dp), allocatable :: cubics(:, :, :)  ! (power, term, piece)
  end type rail

  ! Distances count from where the train enters.
  type :: way
    type(c_way) :: given
    type(rail), allocatable :: rails(:)
    real(dp), allocatable :: shifts(:), shares(:), slopes(:)
    real(dp) :: first, last  ! the distances between which an axle bears on the deck
  contains
    procedure :: find_footprint, find_slope
  end type way

  ! The deck's deflection under an axle, and its first two derivatives along the way.
  type :: footprint
    integer :: terms = 0
    integer, allocatable :: unknowns(:)
    real(dp), allocatable :: weights(:, :)  ! (derivative, term)
  contains
    procedure :: press, feel
  end type footprint

contains

  type(way) function way_of(given) result(self)
    type(c_way), intent(in) :: given
    type(c_rail), pointer :: rails(:)
    real(dp) :: ends(2, given%rail_count)
    integer :: i, pieces, terms

    self%given = given
    allocate (self%shifts, source=copy_of(given%shifts))
    allocate (self%shares, source=copy_of(given%shares))
    allocate (self%slopes, source=copy_of(given%slopes))
    call c_f_pointer(given%rails, rails, [given%rail_count])
    allocate (self%rails(size(rails)))
    do i = 1, size(rails)
      pieces = int(rails(i)%breaks%count) - 1
      terms = int(rails(i)%unknowns%count)/pieces
      self%rails(i) = rail(copy_of(rails(i)%breaks), &
                           reshape(copy_of(rails(i)%unknowns), [terms, pieces]), &
                           reshape(copy_of(rails(i)%cubics), [4, terms, pieces]))
      ends(:, i) = given%direction*(self%rails(i)%breaks([1, pieces + 1]) - given%entry)
    end do
    self%first = minval(ends) - maxval(self%shifts)
    self%last = maxval(ends) - minval(self%shifts)
  end function way_of

  ! Within half a stride of a rail's end an axle counts in part, which keeps its impulse right.
  ! Each share of a spread load stands for a length of it, and comes on over that length.
  pure subroutine find_footprint(self, distance, stride, found)
    class(way), intent(in) :: self
    real(dp), intent(in) :: distance, stride
    type(footprint), intent(inout) :: found
    real(dp) :: x, inside, length
    integer :: r, i, room

    found%terms = 0
    length = stride
    if (size(self%shifts) > 1) length = max(stride, self%shifts(2) - self%shifts(1))
    if (distance < self%first - length .or. distance > self%last + length) return
    if (.not. allocated(found%unknowns)) then
      room = size(self%rails)*size(self%shifts)*size(self%rails(1)%unknowns, 1)
      allocate (found%unknowns(room), found%weights(0:2, room))
    end if
    do r = 1, size(self%rails)
      associate (breaks => self%rails(r)%breaks, direction => self%given%direction)
        do i = 1, size(self%shifts)
          x = self%given%entry + direction*(distance + self%shifts(i))
          inside = min(x - breaks(1), breaks(size(breaks)) - x)
          if (inside <= -length/2) cycle
          call add_terms(self%rails(r), x, direction, &
                         self%shares(i)*min(1.0_dp, 0.5_dp + inside/length), found)
        end do
      end associate
    end do
  end subroutine find_footprint

  pure subroutine add_terms(line, x, direction, share, found)
    type(rail), intent(in) :: line
    real(dp), intent(in) :: x, direction, share
    type(footprint), intent(inout) :: found
    real(dp) :: per_length, s
    integer :: left, term

    left = interval_at(line%breaks, x)
    per_length = 1/(line%breaks(left + 1) - line%breaks(left))
    s = min(max((x - line%breaks(left))*per_length, 0.0_dp), 1.0_dp)
    do term = 1, size(line%unknowns, 1)
      if (line%unknowns(term, left) == 0) cycle
      found%terms = found%terms + 1
      found%unknowns(found%terms) = line%unknowns(term, left)
      associate (c => line%cubics(:, term, left), weights => found%weights(:, found%terms))
        weights(1) = share*(c(1) + s*(c(2) + s*(c(3) + s*c(4))))
        weights(2) = share*(c(2) + s*(2*c(3) + 3*s*c(4)))*per_length*direction
        weights(3) = share*(2*c(3) + 6*s*c(4))*per_length**2
      end associate
    end do
  end subroutine add_terms

  ! The number of the interval between rising ends that holds x, or of the nearest.
  pure integer function interval_at(ends, x) result(left)
    real(dp), intent(in) :: ends(:), x
    integer :: right, middle

    left = 1
    right = size(ends)
    do while (right - left > 1)
      middle = (left + right)/2
      if (x < ends(middle)) then
        right = middle
      else
        left = middle
      end if
    end do
  end function interval_at

  ! The profile's slope and curvature along the way.
  pure subroutine find_slope(self, distance, slope, curvature)
    class(way), intent(in) :: self
    real(dp), intent(in) :: distance
    real(dp), intent(out) :: slope, curvature
    real(dp) :: cell, t

    slope = 0
    curvature = 0
    if (size(self%slopes) == 0) return
    associate (given => self%given)
      cell = (given%entry + given%direction*distance - given%origin)/given%spacing
      t = cell - floor(cell)
      associate (c => self%slopes(iand(floor(cell), size(self%slopes) - 3) + 1:))
        slope = given%direction*(c(1)*(1 - t)**2/2 + c(2)*(0.5_dp + t*(1 - t)) + c(3)*t**2/2)
        curvature = ((c(2) - c(1))*(1 - t) + (c(3) - c(2))*t)/given%spacing
      end associate
    end associate
  end subroutine find_slope

  pure subroutine press(self, force, loads)
    class(footprint), intent(in) :: self
    real(dp), intent(in) :: force
    real(dp), intent(inout) :: loads(:)
    integer :: k

    do k = 1, self%terms
      loads(self%unknowns(k)) = loads(self%unknowns(k)) + force*self%weights(0, k)
    end do
  end subroutine press

  ! A field's value, slope and curvature there.
  pure function feel(self, field) result(felt)
    class(footprint), intent(in) :: self
    real(dp), intent(in) :: field(:)
    real(dp) :: felt(3)
    integer :: k

    felt = 0
    do k = 1, self%terms
      felt = felt + self%weights(0:2, k)*field(self%unknowns(k))
    end do
  end function feel
end module viaduct_way
