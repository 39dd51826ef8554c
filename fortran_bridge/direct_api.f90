! The routines of direct.h.
module viaduct_direct_api
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_int, c_loc, c_null_ptr, c_ptr
  use viaduct_corners, only: axles_of, c_axles
  use viaduct_direct, only: cross, journey, record
  use viaduct_full_deck, only: c_full_deck, full_deck
  use viaduct_offload, only: offload_failed
  use viaduct_rolling_stock, only: c_train, train_of
  use viaduct_way, only: c_way, way_of
  implicit none (type, external)
  private
  public :: open_direct, close_direct, cross_direct

  integer, parameter :: record_columns = 7

  type, bind(c) :: c_record
    integer(c_int) :: displacement_point, acceleration_point
    type(c_ptr) :: rows
  end type c_record

contains

  type(c_ptr) function open_direct(given) result(solver) bind(c, name="viaduct_open_direct")
    type(c_full_deck), intent(in) :: given
    type(full_deck), pointer :: deck
    logical :: stands

    allocate (deck)
    call deck%prepare(given, stands)
    solver = c_loc(deck)
    if (stands) return
    deallocate (deck)
    solver = c_null_ptr
  end function open_direct

  subroutine close_direct(solver) bind(c, name="viaduct_close_direct")
    type(c_ptr), value, intent(in) :: solver
    type(full_deck), pointer :: deck

    call c_f_pointer(solver, deck)
    deallocate (deck)
  end subroutine close_direct

  logical(c_bool) function cross_direct(solver, track, stock, loads, count, journeys, wanted) &
    bind(c, name="viaduct_cross_direct")
    type(c_ptr), value, intent(in) :: solver
    type(c_way), intent(in) :: track
    type(c_train), intent(in) :: stock
    type(c_axles), intent(in) :: loads
    integer(c_int), value, intent(in) :: count
    type(journey), intent(inout) :: journeys(count)
    type(c_record), intent(in), optional :: wanted
    type(full_deck), pointer :: deck
    type(record), allocatable :: recorded

    call c_f_pointer(solver, deck)
    if (present(wanted)) then
      allocate (recorded)
      recorded%displacement_point = wanted%displacement_point + 1
      recorded%acceleration_point = wanted%acceleration_point + 1
      call c_f_pointer(wanted%rows, recorded%rows, &
                       [record_columns + 2*deck%strokes%count, journeys(1)%last_step + 1])
    end if
    call cross(deck, way_of(track), train_of(stock, deck%dt), axles_of(loads), journeys, recorded)
    cross_direct = .not. offload_failed()
  end function cross_direct
end module viaduct_direct_api
