! A deck with all its degrees of freedom: band matrices, and the loads that a track passes to them.
module viaduct_deck
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: deck_model, add_point_load, interval_at

  type :: deck_model
    real(dp), allocatable :: stiffness(:, :), mass(:, :)  ! band matrices
    real(dp), allocatable :: nodes(:)  ! along the track
    ! Between two nodes, the track's deflection is the sum of some unknowns, each times a cubic
    ! in s, which runs from 0 to 1. The unknown is 0 where a rigid support holds it.
    integer, allocatable :: unknowns(:, :)  ! (term, element)
    real(dp), allocatable :: cubics(:, :, :)  ! (power, term, element)
  end type deck_model

contains

  ! Adds the nodal forces of a load at x. By reciprocity, those of a unit load are
  ! also the weights that give the deflection at x.
  pure subroutine add_point_load(deck, x, load, forces)
    type(deck_model), intent(in) :: deck
    real(dp), intent(in) :: x, load
    real(dp), intent(inout) :: forces(:)
    real(dp) :: s
    integer :: left, term

    left = interval_at(deck%nodes, x)
    s = (x - deck%nodes(left))/(deck%nodes(left + 1) - deck%nodes(left))
    do term = 1, size(deck%unknowns, 1)
      associate (i => deck%unknowns(term, left), c => deck%cubics(:, term, left))
        if (i > 0) forces(i) = forces(i) + load*(c(1) + s*(c(2) + s*(c(3) + s*c(4))))
      end associate
    end do
  end subroutine add_point_load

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
end module viaduct_deck
