! Whether the caller has stopped wanting a result. A time loop then ends, and the caller throws.
module viaduct_abandon
  use, intrinsic :: iso_c_binding, only: c_bool
  implicit none (type, external)
  private
  public :: abandoned

  interface
    pure logical(c_bool) function abandoned() bind(c, name="viaduct_is_abandoned")
      import :: c_bool
      implicit none (type, external)
    end function abandoned
  end interface
end module viaduct_abandon
