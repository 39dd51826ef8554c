! Explicit interfaces to the BLAS and LAPACK routines that the bridge uses.
module viaduct_lapack
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: dgemm, dgbtrf, dgbtrs, dgesv, dpbtrf, dsysv, dsytrs

  ! The reference interfaces take assumed-size arrays.
  ! allow(assumed-size)
  interface
    subroutine dgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
      import :: dp
      implicit none (type, external)
      character, intent(in) :: transa, transb
      integer, intent(in) :: m, n, k, lda, ldb, ldc
      real(dp), intent(in) :: alpha, beta, a(*), b(*)
      real(dp), intent(inout) :: c(*)
    end subroutine dgemm

    subroutine dgbtrf(m, n, kl, ku, ab, ldab, ipiv, info)
      import :: dp
      implicit none (type, external)
      integer, intent(in) :: m, n, kl, ku, ldab
      real(dp), intent(inout) :: ab(*)
      integer, intent(out) :: ipiv(*), info
    end subroutine dgbtrf

    subroutine dgbtrs(trans, n, kl, ku, nrhs, ab, ldab, ipiv, b, ldb, info)
      import :: dp
      implicit none (type, external)
      character, intent(in) :: trans
      integer, intent(in) :: n, kl, ku, nrhs, ldab, ldb, ipiv(*)
      real(dp), intent(in) :: ab(*)
      real(dp), intent(inout) :: b(*)
      integer, intent(out) :: info
    end subroutine dgbtrs

    subroutine dpbtrf(uplo, n, kd, ab, ldab, info)
      import :: dp
      implicit none (type, external)
      character, intent(in) :: uplo
      integer, intent(in) :: n, kd, ldab
      real(dp), intent(inout) :: ab(*)
      integer, intent(out) :: info
    end subroutine dpbtrf

    subroutine dgesv(n, nrhs, a, lda, ipiv, b, ldb, info)
      import :: dp
      implicit none (type, external)
      integer, intent(in) :: n, nrhs, lda, ldb
      real(dp), intent(inout) :: a(*), b(*)
      integer, intent(out) :: ipiv(*), info
    end subroutine dgesv

    subroutine dsysv(uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info)
      import :: dp
      implicit none (type, external)
      character, intent(in) :: uplo
      integer, intent(in) :: n, nrhs, lda, ldb, lwork
      real(dp), intent(inout) :: a(*), b(*), work(*)
      integer, intent(out) :: ipiv(*), info
    end subroutine dsysv

    subroutine dsytrs(uplo, n, nrhs, a, lda, ipiv, b, ldb, info)
      import :: dp
      implicit none (type, external)
      character, intent(in) :: uplo
      integer, intent(in) :: n, nrhs, lda, ldb, ipiv(*)
      real(dp), intent(in) :: a(*)
      real(dp), intent(inout) :: b(*)
      integer, intent(out) :: info
    end subroutine dsytrs
  end interface
end module viaduct_lapack
