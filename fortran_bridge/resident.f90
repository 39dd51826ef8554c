! Matrices that stay where they are multiplied, here or on a server, so that a loop moves only
! what changes. All matrices of one product must be in the same place.
module viaduct_resident
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use viaduct_lapack, only: dgemm, dsysv
  use viaduct_offload, only: operand, product_request, server_exponentiate, &
                             server_fetch, server_invert, server_multiply, server_release, &
                             server_reserve, server_store
  implicit none (type, external)
  private
  public :: resident_matrix, host_exponential

  abstract interface
    subroutine host_exponential(order, matrix) bind(c)
      import :: c_double, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: order
      real(c_double), intent(inout) :: matrix(order, order)
    end subroutine host_exponential
  end interface

  type :: resident_matrix
    private
    integer :: rows = 0, columns = 0
    integer(int64) :: handle = 0
    real(dp), allocatable :: values(:, :)  ! unless it is on the server
  contains
    procedure :: reserve, hold, store, fetch, multiply, times, invert, exponentiate, swap
    final :: release
  end type resident_matrix

contains

  ! Makes room, and leaves the entries undefined.
  subroutine reserve(self, rows, columns, on_server)
    class(resident_matrix), intent(inout) :: self
    integer, intent(in) :: rows, columns
    logical, intent(in) :: on_server

    call release(self)
    self%rows = rows
    self%columns = columns
    if (on_server) then
      self%handle = server_reserve(int(rows, int64)*columns)
    else
      allocate (self%values(rows, columns))
    end if
  end subroutine reserve

  subroutine hold(self, values, on_server)
    class(resident_matrix), intent(inout) :: self
    real(dp), intent(in), contiguous :: values(:, :)
    logical, intent(in) :: on_server

    call self%reserve(size(values, 1), size(values, 2), on_server)
    call self%store(values)
  end subroutine hold

  ! Overwrites as many leading columns as are given.
  subroutine store(self, values)
    class(resident_matrix), intent(inout) :: self
    real(dp), intent(in), contiguous, target :: values(:, :)

    if (allocated(self%values)) then
      self%values(:, :size(values, 2)) = values
    else
      call server_store(operand(self%handle, c_loc(values)), size(values, kind=int64))
    end if
  end subroutine store

  ! Reads as many leading columns as there is room for.
  subroutine fetch(self, values)
    class(resident_matrix), intent(in) :: self
    real(dp), intent(out), contiguous, target :: values(:, :)

    if (allocated(self%values)) then
      values = self%values(:, :size(values, 2))
    else
      call server_fetch(operand(self%handle, c_loc(values)), size(values, kind=int64))
    end if
  end subroutine fetch

  ! self = a b + beta self, in the leading columns. Without beta, self is not read.
  subroutine multiply(self, a, b, columns, beta)
    class(resident_matrix), intent(inout) :: self
    type(resident_matrix), intent(in) :: a, b
    integer, intent(in) :: columns
    real(dp), intent(in), optional :: beta
    real(dp) :: kept

    kept = 0
    if (present(beta)) kept = beta
    if (allocated(self%values)) then
      call dgemm("N", "N", a%rows, columns, a%columns, 1.0_dp, a%values, a%rows, b%values, &
                 b%rows, kept, self%values, self%rows)
    else
      call server_multiply(product_request(a%rows, columns, a%columns, operand(a%handle), &
                                           operand(b%handle), operand(self%handle), kept))
    end if
  end subroutine multiply

  ! The product with an ordinary array.
  function times(self, b) result(c)
    class(resident_matrix), intent(in) :: self
    real(dp), intent(in), contiguous, target :: b(:, :)
    real(dp), allocatable, target :: c(:, :)

    allocate (c(self%rows, size(b, 2)))
    if (allocated(self%values)) then
      call dgemm("N", "N", self%rows, size(b, 2), self%columns, 1.0_dp, self%values, self%rows, &
                 b, size(b, 1), 0.0_dp, c, self%rows)
    else
      call server_multiply(product_request(self%rows, size(b, 2), self%columns, &
                                           operand(self%handle), operand(0, c_loc(b)), &
                                           operand(0, c_loc(c)), 0))
    end if
  end function times

  ! Of a symmetric matrix. Each solve is then one product, which is what a GPU does fastest.
  ! A server that finds the matrix singular fails instead.
  subroutine invert(self, regular)
    class(resident_matrix), intent(inout) :: self
    logical, intent(out) :: regular
    real(dp), allocatable :: factors(:, :), work(:)
    integer :: pivots(self%rows), n, i, info

    n = self%rows
    regular = .true.
    if (.not. allocated(self%values)) then
      call server_invert(self%handle, n)
      return
    end if
    call move_alloc(self%values, factors)
    allocate (self%values(n, n), work(64*n), source=0.0_dp)
    do i = 1, n
      self%values(i, i) = 1
    end do
    call dsysv("L", n, n, factors, n, pivots, self%values, n, work, size(work), info)
    regular = info == 0
  end subroutine invert

  subroutine exponentiate(self, on_host)
    class(resident_matrix), intent(inout) :: self
    procedure(host_exponential) :: on_host

    if (allocated(self%values)) then
      call on_host(self%rows, self%values)
    else
      call server_exponentiate(self%handle, self%rows)
    end if
  end subroutine exponentiate

  ! Exchanges the contents of two matrices of one shape, without copying.
  subroutine swap(self, other)
    class(resident_matrix), intent(inout) :: self
    type(resident_matrix), intent(inout) :: other
    real(dp), allocatable :: values(:, :)
    integer(int64) :: handle

    call move_alloc(self%values, values)
    call move_alloc(other%values, self%values)
    call move_alloc(values, other%values)
    handle = self%handle
    self%handle = other%handle
    other%handle = handle
  end subroutine swap

  subroutine release(self)
    type(resident_matrix), intent(inout) :: self

    if (self%handle /= 0) call server_release(self%handle)
    self%handle = 0
    if (allocated(self%values)) deallocate (self%values)
  end subroutine release
end module viaduct_resident
