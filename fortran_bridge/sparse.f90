! Sparse matrices that act on many crossings at once. Arrays are (lane, unknown), with one
! crossing in each lane, so that every inner loop runs along the lanes.
module viaduct_sparse
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_views, only: c_integers, c_reals, copy_of
  implicit none (type, external)
  private
  public :: c_entries, c_sums, symmetric_matrix, sums, matrix_of, sums_of

  type, bind(c) :: c_entries
    type(c_integers) :: rows, columns
    type(c_reals) :: values
  end type c_entries

  type, bind(c) :: c_sums
    type(c_integers) :: starts, unknowns
    type(c_reals) :: weights
  end type c_sums

  ! Its lower triangle.
  type :: symmetric_matrix
    integer, allocatable :: rows(:), columns(:)
    real(dp), allocatable :: values(:)
  contains
    procedure :: multiply
  end type symmetric_matrix

  ! Weighted sums of unknowns.
  type :: sums
    integer :: count
    integer, allocatable :: starts(:), unknowns(:)
    real(dp), allocatable :: weights(:)
  contains
    procedure :: evaluate, value_of, add_weights
  end type sums

contains

  type(symmetric_matrix) function matrix_of(given)
    type(c_entries), intent(in) :: given

    matrix_of = symmetric_matrix(copy_of(given%rows), copy_of(given%columns), copy_of(given%values))
  end function matrix_of

  type(sums) function sums_of(given)
    type(c_sums), intent(in) :: given

    sums_of = sums(int(given%starts%count) - 1, copy_of(given%starts), copy_of(given%unknowns), &
                   copy_of(given%weights))
  end function sums_of

  pure subroutine multiply(self, x, y)
    class(symmetric_matrix), intent(in) :: self
    real(dp), intent(in), contiguous :: x(:, :)
    real(dp), intent(out), contiguous :: y(:, :)
    integer :: k, i, j

    y = 0
    do k = 1, size(self%values)
      i = self%rows(k)
      j = self%columns(k)
      y(:, i) = y(:, i) + self%values(k)*x(:, j)
      if (i /= j) y(:, j) = y(:, j) + self%values(k)*x(:, i)
    end do
  end subroutine multiply

  ! Every sum, in every lane.
  pure subroutine evaluate(self, x, y)
    class(sums), intent(in) :: self
    real(dp), intent(in), contiguous :: x(:, :)
    real(dp), intent(out), contiguous :: y(:, :)
    integer :: i, k

    y = 0
    do i = 1, self%count
      do k = self%starts(i), self%starts(i + 1) - 1
        y(:, i) = y(:, i) + self%weights(k)*x(:, self%unknowns(k))
      end do
    end do
  end subroutine evaluate

  pure real(dp) function value_of(self, i, x)
    class(sums), intent(in) :: self
    integer, intent(in) :: i
    real(dp), intent(in) :: x(:)
    integer :: k

    value_of = 0
    do k = self%starts(i), self%starts(i + 1) - 1
      value_of = value_of + self%weights(k)*x(self%unknowns(k))
    end do
  end function value_of

  ! By reciprocity, these are the loads of a force that works on sum i.
  pure subroutine add_weights(self, i, force, loads)
    class(sums), intent(in) :: self
    integer, intent(in) :: i
    real(dp), intent(in) :: force
    real(dp), intent(inout) :: loads(:)
    integer :: k

    do k = self%starts(i), self%starts(i + 1) - 1
      loads(self%unknowns(k)) = loads(self%unknowns(k)) + force*self%weights(k)
    end do
  end subroutine add_weights
end module viaduct_sparse
