! All that a user's own solver sees of viaduct (docs/own-solver.md). Libraries are built against
! these names, so none may change.
module viaduct
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use viaduct_lapack, only: dsytrs, local_dsysv => dsysv
  use viaduct_matmul, only: matmul
  use viaduct_offload, only: offload_failed, offloaded, operand, server_factorise, server_fetch, &
                             server_release, server_reserve, server_store
  use viaduct_user_case, only: extent_of, fill_array, path_of, value_of
  implicit none (type, external)
  private
  public :: matmul, dsysv, viaduct_array, viaduct_file, viaduct_size, viaduct_value

  ! Fills the caller's array, which must have the shape of the case's.
  interface viaduct_array
    module procedure fill_vector, fill_matrix
  end interface viaduct_array

contains

  ! A number of the present sample, by its key in the case.
  pure real(dp) function viaduct_value(name)
    character(len=*), intent(in) :: name

    viaduct_value = value_of(name, len_trim(name))
  end function viaduct_value

  ! As the intrinsic size, of an array in the case.
  pure integer function viaduct_size(name, dim)
    character(len=*), intent(in) :: name
    integer, intent(in), optional :: dim

    if (present(dim)) then
      viaduct_size = extent_of(name, len_trim(name), dim)
    else
      viaduct_size = extent_of(name, len_trim(name), 0)
    end if
  end function viaduct_size

  pure subroutine fill_vector(name, entries)
    character(len=*), intent(in) :: name
    real(dp), intent(out) :: entries(:)

    call fill_array(name, len_trim(name), size(entries), 1, entries)
  end subroutine fill_vector

  pure subroutine fill_matrix(name, entries)
    character(len=*), intent(in) :: name
    real(dp), intent(out) :: entries(:, :)

    call fill_array(name, len_trim(name), size(entries, 1), size(entries, 2), entries)
  end subroutine fill_matrix

  ! The path at which this worker can read a data file of the case.
  pure function viaduct_file(name) result(path)
    character(len=*), intent(in) :: name
    character(len=64) :: path

    call path_of(name, len_trim(name), len(path), path)
  end function viaduct_file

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
