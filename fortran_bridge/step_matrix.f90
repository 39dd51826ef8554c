! The matrix M + c K that every step of the direct method solves with, factorised once in the form
! that suits it. A band stays a band, a sparse matrix stays sparse, and a dense one may stay on a
! server. Arrays are (lane, unknown).
module viaduct_step_matrix
  use, intrinsic :: iso_c_binding, only: c_double, c_f_procpointer, c_funptr, c_int, c_ptr
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_lapack, only: dpbtrf
  use viaduct_offload, only: offloaded_if_resident
  use viaduct_resident, only: resident_matrix
  use viaduct_sparse, only: symmetric_matrix
  implicit none (type, external)
  private
  public :: step_matrix

  integer, parameter :: band = 0, sparse = 1
  ! A dense step is a product with about so many lanes.
  integer, parameter :: usual_lanes = 32

  type :: step_matrix
    type(symmetric_matrix) :: stiffness, mass
    integer :: storage
    type(c_funptr) :: sparse_solver
    type(c_ptr) :: context
    real(dp), private :: factor
    real(dp), allocatable, private :: cholesky(:, :)  ! a band, with 1 over its diagonal
    type(resident_matrix), private :: dense_stiffness, inverse
  contains
    procedure :: factorise, restore, solve
  end type step_matrix

  abstract interface
    subroutine sparse_call(context, factor, columns, loads) bind(c)
      import :: c_double, c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: context
      real(c_double), value, intent(in) :: factor
      integer(c_int), value, intent(in) :: columns
      ! allow(assumed-size)
      real(c_double), intent(inout) :: loads(*)
    end subroutine sparse_call
  end interface

contains

  subroutine factorise(self, order, factor, stands)
    class(step_matrix), intent(inout) :: self
    integer, intent(in) :: order
    real(dp), intent(in) :: factor
    logical, intent(out) :: stands
    real(dp), allocatable :: whole(:, :)
    logical :: on_server
    integer :: width, info

    self%factor = factor
    stands = .true.
    if (self%storage == band) then
      width = max(maxval(self%mass%rows - self%mass%columns), &
                  maxval(self%stiffness%rows - self%stiffness%columns))
      allocate (self%cholesky(0:width, order), source=0.0_dp)
      call add_to_band(self%mass, 1.0_dp, self%cholesky)
      call add_to_band(self%stiffness, factor, self%cholesky)
      call dpbtrf("L", order, width, self%cholesky, width + 1, info)
      stands = info == 0
      if (stands) self%cholesky(0, :) = 1/self%cholesky(0, :)
    else if (self%storage /= sparse) then
      on_server = offloaded_if_resident(order, usual_lanes, order)
      allocate (whole(order, order), source=0.0_dp)
      call add_to_dense(self%stiffness, whole)
      call self%dense_stiffness%hold(whole, on_server)
      whole = factor*whole
      call add_to_dense(self%mass, whole)
      call self%inverse%hold(whole, on_server)
      call self%inverse%invert(stands)
    end if
  end subroutine factorise

  ! forces = K x
  subroutine restore(self, x, forces)
    class(step_matrix), intent(in) :: self
    real(dp), intent(in), contiguous :: x(:, :)
    real(dp), intent(out), contiguous :: forces(:, :)

    if (self%storage == band .or. self%storage == sparse) then
      call self%stiffness%multiply(x, forces)
    else
      forces = transpose(self%dense_stiffness%times(transpose(x)))
    end if
  end subroutine restore

  subroutine solve(self, x)
    class(step_matrix), intent(in) :: self
    real(dp), intent(inout), contiguous :: x(:, :)
    procedure(sparse_call), pointer :: solve_sparse
    real(dp), allocatable :: columns(:, :)

    select case (self%storage)
    case (band)
      call substitute(self%cholesky, x)
    case (sparse)
      call c_f_procpointer(self%sparse_solver, solve_sparse)
      allocate (columns, source=transpose(x))
      call solve_sparse(self%context, self%factor, size(x, 1), columns)
      x = transpose(columns)
    case default
      x = transpose(self%inverse%times(transpose(x)))
    end select
  end subroutine solve

  ! LAPACK would take the lanes one by one, and each is a chain of products that wait for the last.
  pure subroutine substitute(l, x)
    real(dp), intent(in), contiguous :: l(0:, :)
    real(dp), intent(inout), contiguous :: x(:, :)
    integer :: n, j, d, lane

    n = size(x, 2)
    do j = 1, n
      x(:, j) = x(:, j)*l(0, j)
      do d = 1, min(ubound(l, 1), n - j)
        do concurrent(lane=1:size(x, 1))
          x(lane, j + d) = x(lane, j + d) - l(d, j)*x(lane, j)
        end do
      end do
    end do
    do j = n, 1, -1
      do d = min(ubound(l, 1), n - j), 1, -1
        do concurrent(lane=1:size(x, 1))
          x(lane, j) = x(lane, j) - l(d, j)*x(lane, j + d)
        end do
      end do
      x(:, j) = x(:, j)*l(0, j)
    end do
  end subroutine substitute

  pure subroutine add_to_band(a, factor, sum)
    type(symmetric_matrix), intent(in) :: a
    real(dp), intent(in) :: factor
    real(dp), intent(inout) :: sum(0:, :)
    integer :: k

    do k = 1, size(a%values)
      associate (entry => sum(a%rows(k) - a%columns(k), a%columns(k)))
        entry = entry + factor*a%values(k)
      end associate
    end do
  end subroutine add_to_band

  pure subroutine add_to_dense(a, sum)
    type(symmetric_matrix), intent(in) :: a
    real(dp), intent(inout) :: sum(:, :)
    integer :: k

    do k = 1, size(a%values)
      sum(a%rows(k), a%columns(k)) = sum(a%rows(k), a%columns(k)) + a%values(k)
      sum(a%columns(k), a%rows(k)) = sum(a%rows(k), a%columns(k))
    end do
  end subroutine add_to_dense
end module viaduct_step_matrix
