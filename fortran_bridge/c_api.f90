! The routines of fortran_bridge.h: C structures in, Fortran arrays on.
module viaduct_c_api
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_f_pointer, c_f_procpointer, &
                                         c_funptr, c_int, c_ptr
  use viaduct_band, only: band_solve
  use viaduct_deck, only: deck_model
  use viaduct_modes, only: eigenvalue, lowest_modes
  use viaduct_offload, only: offload_failed
  use viaduct_resident, only: host_exponential
  use viaduct_state_space, only: crossing, state_space_peaks
  implicit none (type, external)
  private
  public :: band_frequency, band_modes, band_deflect, state_space

  type, bind(c) :: c_bands
    integer(c_int) :: unknowns, width
    type(c_ptr) :: stiffness, mass
  end type c_bands

  type, bind(c) :: c_deck
    type(c_bands) :: bands
    integer(c_int) :: elements, terms
    type(c_ptr) :: nodes, unknowns, cubics
  end type c_deck

  type, bind(c) :: c_crossing
    integer(c_int) :: axles
    type(c_ptr) :: positions, loads
    real(c_double) :: speed
    integer(c_int) :: steps
  end type c_crossing

  type, bind(c) :: c_integration
    real(c_double) :: time_step, damping_ratio
    integer(c_int) :: modes, points
    type(c_ptr) :: point_positions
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
    procedure(host_exponential), pointer :: exponential
    integer :: j

    call c_f_procpointer(integration%exponential, exponential)
    allocate (crossings(count))
    do j = 1, count
      crossings(j)%positions = reals(given(j)%positions, given(j)%axles)
      crossings(j)%loads = reals(given(j)%loads, given(j)%axles)
      crossings(j)%speed = given(j)%speed
      crossings(j)%steps = given(j)%steps
    end do
    call state_space_peaks(deck_of(deck), integration%damping_ratio, integration%modes, &
                           reals(integration%point_positions, integration%points), &
                           integration%time_step, exponential, crossings, displacements, &
                           accelerations)
    state_space = .not. offload_failed()
  end function state_space

  type(deck_model) function deck_of(given) result(deck)
    type(c_deck), intent(in) :: given
    integer(c_int), pointer :: unknowns(:, :)
    real(c_double), pointer :: cubics(:, :, :)

    call c_f_pointer(given%unknowns, unknowns, [given%terms, given%elements])
    call c_f_pointer(given%cubics, cubics, [4, given%terms, given%elements])
    allocate (deck%stiffness, source=band(given%bands, given%bands%stiffness))
    allocate (deck%mass, source=band(given%bands, given%bands%mass))
    allocate (deck%nodes, source=reals(given%nodes, given%elements + 1))
    allocate (deck%unknowns, source=unknowns)
    allocate (deck%cubics, source=cubics)
  end function deck_of

  function band(bands, address)
    type(c_bands), intent(in) :: bands
    type(c_ptr), intent(in) :: address
    real(c_double), allocatable :: band(:, :)
    real(c_double), pointer :: values(:, :)

    call c_f_pointer(address, values, [bands%width + 1, bands%unknowns])
    band = values
  end function band

  function reals(address, count)
    type(c_ptr), intent(in) :: address
    integer(c_int), intent(in) :: count
    real(c_double), allocatable :: reals(:)
    real(c_double), pointer :: values(:)

    call c_f_pointer(address, values, [count])
    reals = values
  end function reals
end module viaduct_c_api
