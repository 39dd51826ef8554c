! Products that go to a server if they are large, and else to BLAS.
module viaduct_products
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int, c_loc
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  use viaduct_offload, only: offload_failed, offloaded, operand, product_request, server_multiply
  use viaduct_user_case, only: in_user_routine, refuse
  implicit none (type, external)
  private

  integer(c_int), parameter :: column_major = 102, as_stored = 111, transposed = 112  ! of cblas.h

  ! allow(assumed-size)
  interface
    subroutine cblas_dgemm(layout, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) &
      bind(c)
      import :: c_double, c_int
      implicit none (type, external)
      integer(c_int), value, intent(in) :: layout, turn_a, turn_b, m, n, k, lda, ldb, ldc
      real(c_double), value, intent(in) :: alpha, beta
      real(c_double), intent(in) :: a(*), b(*)
      real(c_double), intent(inout) :: c(*)
    end subroutine cblas_dgemm
  end interface

contains

  ! c = a b. Shapes that do not agree, or a server's failure, give NaN.
  subroutine multiply(a_shape, a, b_shape, b, c) bind(c, name="viaduct_multiply")
    integer(c_int), intent(in) :: a_shape(2), b_shape(2)
    real(c_double), intent(in), target :: a(a_shape(1), a_shape(2)), b(b_shape(1), b_shape(2))
    real(c_double), intent(out), target :: c(a_shape(1), b_shape(2))
    character(len=200) :: fault

    associate (m => a_shape(1), n => b_shape(2), k => a_shape(2))
      if (k /= b_shape(1)) then
        write (fault, "(4(a, i0), a)") "gave MATMUL shapes that do not agree, ", m, " by ", k, &
          " times ", b_shape(1), " by ", n, "; the first needs a column for each row of the second"
        call refuse(fault)
        c = ieee_value(0.0_dp, ieee_quiet_nan)
      else if (offloaded(m, n, k)) then
        call server_multiply(product_request(m, n, k, operand(0, c_loc(a)), operand(0, c_loc(b)), &
                                             operand(0, c_loc(c)), 0))
        if (offload_failed()) c = ieee_value(0.0_dp, ieee_quiet_nan)
      else
        call cblas_dgemm(column_major, as_stored, as_stored, m, n, k, 1.0_dp, a, max(m, 1), b, &
                         max(k, 1), 0.0_dp, c, max(m, 1))
      end if
    end associate
  end subroutine multiply

  ! BLAS's DGEMM: c = alpha op(a) op(b) + beta c. The program exports it under that routine's
  ! symbol, so a user's library calls it with no change to its source.
  ! allow(assumed-size)
  subroutine gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) &
    bind(c, name="dgemm_")
    character(kind=c_char), intent(in) :: transa, transb
    integer(c_int), intent(in) :: m, n, k, lda, ldb, ldc
    real(c_double), intent(in) :: alpha, beta, a(lda, *), b(ldb, *)
    real(c_double), intent(inout) :: c(ldc, *)
    real(dp), allocatable :: product(:, :)
    logical :: turns_a, turns_b

    turns_a = transa /= "N" .and. transa /= "n"
    turns_b = transb /= "N" .and. transb /= "n"
    if (in_user_routine()) then
      if (verify(transa//transb, "NnTtCc") /= 0) then
        call refuse("gave DGEMM '"//transa//"' and '"//transb//"', but each must be 'N' or 'T'")
      end if
      call check_operand("A", merge([k, m], [m, k], turns_a), lda)
      call check_operand("B", merge([n, k], [k, n], turns_b), ldb)
      call check_operand("C", [m, n], ldc)
    end if
    if (.not. (in_user_routine() .and. offloaded(m, n, k) .and. abs(alpha) > 0)) then
      call cblas_dgemm(column_major, merge(transposed, as_stored, turns_a), &
                       merge(transposed, as_stored, turns_b), m, n, k, alpha, a, lda, b, ldb, &
                       beta, c, ldc)
      return
    end if
    allocate (product(m, n))
    call multiply([m, k], packed(a, lda, m, k, turns_a), [k, n], packed(b, ldb, k, n, turns_b), &
                  product)
    if (abs(beta) <= 0) c(:m, :n) = 0  ! which may then hold anything, even NaN
    c(:m, :n) = alpha*product + beta*c(:m, :n)
  end subroutine gemm

  ! BLAS would print a line and return, with the result unset.
  subroutine check_operand(name, stored, leading)
    character, intent(in) :: name
    integer, intent(in) :: stored(2), leading
    character(len=200) :: fault

    if (all(stored >= 0) .and. leading >= max(stored(1), 1)) return
    write (fault, "(3(a, i0), a)") "gave DGEMM shapes that do not agree: "//name//" is ", &
      stored(1), " by ", stored(2), ", but LD"//name//" is ", leading, &
      "; check M, N, K and the leading dimensions"
    call refuse(fault)
  end subroutine check_operand

  ! op(a), with no gaps between its columns.
  ! allow(assumed-size)
  pure function packed(a, leading, rows, columns, turns) result(dense)
    integer, intent(in) :: leading, rows, columns
    real(dp), intent(in) :: a(leading, *)
    logical, intent(in) :: turns
    real(dp), allocatable :: dense(:, :)

    if (turns) then
      allocate (dense, source=transpose(a(:columns, :rows)))
    else
      allocate (dense, source=a(:rows, :columns))
    end if
  end function packed
end module viaduct_products
