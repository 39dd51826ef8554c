! The acceleration at the moments between two steps when an axle enters or leaves the deck. Its
! force has a kink or a jump there, and the peak often lies on one. What is left of a mode's
! acceleration without that force is smooth, and so can be interpolated.
module viaduct_corners
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_views, only: c_reals, copy_of
  use viaduct_way, only: footprint, way
  implicit none (type, external)
  private
  public :: c_axles, axles, axles_of, corner_search

  type, bind(c) :: c_axles
    type(c_reals) :: positions, loads, corners
  end type c_axles

  ! A train as constant loads, and the rising distances that it has travelled at its corners.
  type :: axles
    real(dp), allocatable :: positions(:), loads(:), corners(:)
  contains
    procedure :: press
  end type axles

  ! How far one crossing has come among its corners.
  type :: corner_search
    integer :: next = 1
    real(dp), allocatable :: before(:)  ! the modes' accelerations at the last step
  contains
    procedure :: raise_peaks
  end type corner_search

contains

  type(axles) function axles_of(given)
    type(c_axles), intent(in) :: given

    axles_of = axles(copy_of(given%positions), copy_of(given%loads), copy_of(given%corners))
  end function axles_of

  ! The loads on the unknowns, for a train that moves by `stride` in a step.
  pure subroutine press(self, track, travelled, stride, loads)
    class(axles), intent(in) :: self
    type(way), intent(in) :: track
    real(dp), intent(in) :: travelled, stride
    real(dp), intent(out) :: loads(:)
    type(footprint) :: under
    integer :: i

    loads = 0
    do i = 1, size(self%loads)
      call track%find_footprint(travelled - self%positions(i), stride, under)
      call under%press(self%loads(i), loads)
    end do
  end subroutine press

  ! After each step from the first axle's entry, with the modes' accelerations at its end.
  ! `shapes` is (mode, unknown), and `at_points` (mode, point).
  pure subroutine raise_peaks(self, train, track, shapes, at_points, step, stride, after, peaks)
    class(corner_search), intent(inout) :: self
    type(axles), intent(in) :: train
    type(way), intent(in) :: track
    real(dp), intent(in) :: shapes(:, :), at_points(:, :), stride, after(:)
    integer, intent(in) :: step
    real(dp), intent(inout) :: peaks(:)
    real(dp), parameter :: no_stride = 1e-9_dp
    real(dp) :: lead, modal(size(after))

    if (step == 0) self%before = 0*after
    do while (self%next <= size(train%corners))
      lead = step - train%corners(self%next)/stride
      if (lead < 0) exit
      modal = lead*(self%before - modal_forces((step - 1)*stride, stride)) &
              + (1 - lead)*(after - modal_forces(step*stride, stride)) &
              + modal_forces(train%corners(self%next), no_stride)
      peaks = max(peaks, abs(matmul(modal, at_points)))
      self%next = self%next + 1
    end do
    self%before = after

  contains

    pure function modal_forces(travelled, spread_over) result(forces)
      real(dp), intent(in) :: travelled, spread_over
      real(dp) :: forces(size(after)), loads(size(shapes, 2))
      integer :: i

      call train%press(track, travelled, spread_over, loads)
      forces = 0
      do i = 1, size(loads)
        if (abs(loads(i)) > 0) forces = forces + loads(i)*shapes(:, i)
      end do
    end function modal_forces
  end subroutine raise_peaks
end module viaduct_corners
