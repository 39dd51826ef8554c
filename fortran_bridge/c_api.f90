! The routines of fortran_bridge.h and state_space.h: C structures in, Fortran arrays on.
module viaduct_c_api
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_f_pointer, c_f_procpointer, &
                                         c_funptr, c_int, c_ptr
  use viaduct_band, only: band_solve
  use viaduct_corners, only: axles_of, c_axles
  use viaduct_discrete_system, only: deck_model
  use viaduct_modes, only: eigenvalue, lowest_modes
  use viaduct_offload, only: offload_failed
  use viaduct_resident, only: host_exponential
  use viaduct_sparse, only: c_sums, sums_of
  use viaduct_state_space, only: crossing, state_space_peaks
  use viaduct_way, only: c_way, way, way_of
  implicit none (type, external)
  private
  public :: band_frequency, band_modes, band_deflect, state_space

  type, bind(c) :: c_bands
    integer(c_int) :: unknowns, width
    type(c_ptr) :: stiffness, mass
  end type c_bands

  type, bind(c) :: c_deck
    type(c_bands) :: bands
    type(c_sums) :: points
    integer(c_int) :: way_count
    type(c_ptr) :: ways
  end type c_deck

  type, bind(c) :: c_crossing
    type(c_axles) :: train
    integer(c_int) :: way
    real(c_double) :: speed
    integer(c_int) :: steps
  end type c_crossing

  type, bind(c) :: c_integration
    real(c_double) :: time_step, damping_ratio
    integer(c_int) :: modes
    type(c_funptr) :: exponential
  end type c_integration

contains

  real(c_double) function band_frequency(bands, mode) bind(c, name="viaduct_band_frequency")
    type(c_bands), intent(in) :: bands
    integer(c_int), value, intent(in) :: mode

    band_frequency = sqrt(eigenvalue(band(bands, bands%stiffness), band(bands, bands%mass), mode))
  end function band_frequency

  subroutine band_modes(bands, modes, frequencies, shapes) bind(c, name="viaduct_band_modes")
    type(c_bands), intent(in) :: bands
    integer(c_int), value, intent(in) :: modes
    real(c_double), intent(out) :: frequencies(modes), shapes(bands%unknowns, modes)

    call lowest_modes(band(bands, bands%stiffness), band(bands, bands%mass), frequencies, shapes)
  end subroutine band_modes

  subroutine band_deflect(bands, columns, loads) bind(c, name="viaduct_band_deflect")
    type(c_bands), intent(in) :: bands
    integer(c_int), value, intent(in) :: columns
    real(c_double), intent(inout) :: loads(bands%unknowns, columns)

    call band_solve(band(bands, bands%stiffness), loads)
  end subroutine band_deflect

  logical(c_bool) function state_space(deck, integration, count, given, displacements, &
                                       accelerations) bind(c, name="viaduct_solve_state_space")
    type(c_deck), intent(in) :: deck
    type(c_integration), intent(in) :: integration
    integer(c_int), value, intent(in) :: count
    type(c_crossing), intent(in) :: given(count)
    real(c_double), intent(out) :: displacements(count), accelerations(count)
    type(crossing), allocatable :: crossings(:)
    type(c_way), pointer :: given_ways(:)
    type(way) :: ways(deck%way_count)
    procedure(host_exponential), pointer :: exponential
    integer :: j

    call c_f_procpointer(integration%exponential, exponential)
    call c_f_pointer(deck%ways, given_ways, [deck%way_count])
    do j = 1, size(ways)
      ways(j) = way_of(given_ways(j))
    end do
    allocate (crossings(count))
    do j = 1, count
      crossings(j)%train = axles_of(given(j)%train)
      crossings(j)%way = given(j)%way + 1
      crossings(j)%speed = given(j)%speed
      crossings(j)%steps = given(j)%steps
    end do
    call state_space_peaks(deck_of(deck), ways, integration%damping_ratio, integration%modes, &
                           integration%time_step, exponential, crossings, displacements, &
                           accelerations)
    state_space = .not. offload_failed()
  end function state_space

  type(deck_model) function deck_of(given) result(deck)
    type(c_deck), intent(in) :: given

    allocate (deck%stiffness, source=band(given%bands, given%bands%stiffness))
    allocate (deck%mass, source=band(given%bands, given%bands%mass))
    deck%points = sums_of(given%points)
  end function deck_of

  function band(bands, address)
    type(c_bands), intent(in) :: bands
    type(c_ptr), intent(in) :: address
    real(c_double), allocatable :: band(:, :)
    real(c_double), pointer :: values(:, :)

    call c_f_pointer(address, values, [bands%width + 1, bands%unknowns])
    band = values
  end function band
end module viaduct_c_api
