! All that a user's own solver sees of viaduct (docs/own-solver.md). Libraries are built against
! these names, so none may change.
module viaduct
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_procpointer, c_funptr, c_int, c_loc
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use viaduct_lapack, only: dsytrs, local_dsysv => dsysv
  use viaduct_matmul, only: matmul
  use viaduct_offload, only: offload_failed, offloaded, operand, server_factorise, server_fetch, &
                             server_release, server_reserve, server_store
  implicit none (type, external)
  private
  public :: matmul, dsysv, viaduct_value

  abstract interface
    real(c_double) function value_call(name, length) bind(c)
      import :: c_char, c_double, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: length
      character(kind=c_char), intent(in) :: name(length)
    end function value_call
  end interface

  procedure(value_call), pointer :: look_up => null()

contains

  ! A number of the present sample, by its key in the case.
  real(dp) function viaduct_value(name)
    character(len=*), intent(in) :: name

    viaduct_value = look_up(name, len_trim(name))
  end function viaduct_value

  ! The program calls this by its name in C.
  subroutine viaduct_set_values(routine) bind(c, name="viaduct_set_values")
    type(c_funptr), value, intent(in) :: routine

    call c_f_procpointer(routine, look_up)
  end subroutine viaduct_set_values

  ! LAPACK's, with the same results in a and ipiv. A large matrix is factorised on a server.
  ! allow(assumed-size)
  subroutine dsysv(uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info)
    character, intent(in) :: uplo
    integer, intent(in) :: n, nrhs, lda, ldb, lwork
    real(dp), intent(inout) :: a(lda, *), b(ldb, *), work(*)
    integer, intent(inout) :: ipiv(*)
    integer, intent(out) :: info
    real(dp), allocatable, target :: square(:, :)
    integer, allocatable :: pivots(:)
    type(operand) :: held

    if (lwork < 1 .or. min(lda, ldb) < n .or. scan(uplo, "UuLl") == 0 .or. &
        .not. offloaded(n, n, n)) then
      call local_dsysv(uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info)
      return
    end if
    allocate (square, source=a(:n, :n))
    allocate (pivots(n + 1))
    held = operand(server_reserve(size(square, kind=int64)), c_loc(square))
    call server_store(held, size(square, kind=int64))
    call server_factorise(held%handle, scan(uplo, "Uu") > 0, pivots)
    call server_fetch(held, size(square, kind=int64))
    call server_release(held%handle)
    info = n
    if (offload_failed()) return
    a(:n, :n) = square
    ipiv(:n) = pivots(:n)
    info = pivots(n + 1)
    if (info == 0) call dsytrs(uplo, n, nrhs, a, lda, ipiv, b, ldb, info)
  end subroutine dsysv
end module viaduct
