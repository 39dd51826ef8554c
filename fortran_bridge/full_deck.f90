! A deck with all its degrees of freedom, made ready for steps of the trapezoidal rule:
!   (M + dt/2 C + dt^2/4 K) a = f - C v - K x,  with x and v as predicted.
! C = beta K + M shapes diag(excess) shapes' M, as in viaduct_discrete_system. Its second term acts
! on the kept modes alone, so it is applied to them after each solve and fills no matrix.
module viaduct_full_deck
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_funptr, c_int, c_ptr
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_attachments, only: law
  use viaduct_lapack, only: dgemm
  use viaduct_modes, only: stiffness_damping
  use viaduct_sparse, only: c_entries, c_sums, matrix_of, sums, sums_of
  use viaduct_step_matrix, only: step_matrix
  use viaduct_views, only: c_reals, copy_of
  implicit none (type, external)
  private
  public :: c_full_deck, full_deck

  type, bind(c) :: c_full_deck
    integer(c_int) :: unknowns
    type(c_entries) :: stiffness, mass
    integer(c_int) :: storage
    type(c_funptr) :: solve
    type(c_ptr) :: context
    type(c_reals) :: frequencies, damping_ratios, shapes
    type(c_sums) :: points, strokes
    type(c_ptr) :: laws
    real(c_double) :: time_step
    integer(c_int) :: iterations
  end type c_full_deck

  ! Arrays are (lane, unknown) or (lane, mode).
  type :: full_deck
    integer :: unknowns, modes, iterations
    real(dp) :: dt, beta
    type(step_matrix) :: matrix
    real(dp), allocatable :: shapes(:, :), momenta(:, :)  ! (mode, unknown): the latter times M
    real(dp), allocatable :: excess(:), inertia(:)  ! of each mode; its entry of the step's matrix
    type(sums) :: points, strokes
    real(dp), allocatable :: at_points(:, :)  ! (mode, point)
    type(law), allocatable :: laws(:)
    real(dp), allocatable :: responses(:, :)  ! to a unit force on each stroke: (stroke, unknown)
    real(dp), allocatable :: mobility(:, :)  ! (stroke, stroke)
  contains
    procedure :: prepare, accelerate, project
  end type full_deck

contains

  subroutine prepare(self, given, stands)
    class(full_deck), intent(inout) :: self
    type(c_full_deck), intent(in) :: given
    logical, intent(out) :: stands
    real(dp), dimension(given%frequencies%count) :: frequencies, ratios
    type(law), pointer :: laws(:)
    integer :: links, i

    frequencies = copy_of(given%frequencies)
    ratios = copy_of(given%damping_ratios)
    self%unknowns = given%unknowns
    self%modes = size(frequencies)
    self%iterations = given%iterations
    self%dt = given%time_step
    self%beta = stiffness_damping(ratios(self%modes), frequencies(self%modes))
    self%excess = 2*ratios*frequencies - self%beta*frequencies**2
    associate (factor => self%dt/2*self%beta + self%dt**2/4, matrix => self%matrix)
      self%inertia = 1 + factor*frequencies**2
      matrix%stiffness = matrix_of(given%stiffness)
      matrix%mass = matrix_of(given%mass)
      matrix%storage = given%storage
      matrix%sparse_solver = given%solve
      matrix%context = given%context
      call matrix%factorise(self%unknowns, factor, stands)
    end associate
    if (.not. stands) return

    self%shapes = transpose(reshape(copy_of(given%shapes), [self%unknowns, self%modes]))
    allocate (self%momenta, mold=self%shapes)
    call self%matrix%mass%multiply(self%shapes, self%momenta)
    self%points = sums_of(given%points)
    allocate (self%at_points(self%modes, self%points%count))
    call self%points%evaluate(self%shapes, self%at_points)

    self%strokes = sums_of(given%strokes)
    links = self%strokes%count
    allocate (self%responses(links, self%unknowns), self%mobility(links, links), source=0.0_dp)
    if (links == 0) return
    call c_f_pointer(given%laws, laws, [links])
    self%laws = laws
    do i = 1, links
      call self%strokes%add_weights(i, 1.0_dp, self%responses(i, :))
    end do
    call self%accelerate(self%responses)
    call self%strokes%evaluate(self%responses, self%mobility)
  end subroutine prepare

  ! Replaces loads with the accelerations that they give. The loads have all but the excess
  ! damping's, which comes from the modes' predicted rates.
  subroutine accelerate(self, loads, rates)
    class(full_deck), intent(in) :: self
    real(dp), intent(inout), contiguous :: loads(:, :)
    real(dp), intent(in), optional :: rates(:, :)
    real(dp) :: modal(size(loads, 1), self%modes)
    integer :: lanes, m

    lanes = size(loads, 1)
    call self%matrix%solve(loads)
    call self%project(loads, modal)
    modal = self%dt/2*modal
    if (present(rates)) modal = modal + rates
    do m = 1, self%modes
      modal(:, m) = modal(:, m)*(-self%excess(m)/(self%inertia(m) + self%dt/2*self%excess(m)))
    end do
    call dgemm("N", "N", lanes, self%unknowns, self%modes, 1.0_dp, modal, lanes, self%shapes, &
               self%modes, 1.0_dp, loads, lanes)
  end subroutine accelerate

  ! Each kept mode's part of a motion.
  subroutine project(self, motion, modal)
    class(full_deck), intent(in) :: self
    real(dp), intent(in), contiguous :: motion(:, :)
    real(dp), intent(inout), contiguous :: modal(:, :)

    call dgemm("N", "T", size(motion, 1), self%modes, self%unknowns, 1.0_dp, motion, &
               size(motion, 1), self%momenta, self%modes, 0.0_dp, modal, size(motion, 1))
  end subroutine project
end module viaduct_full_deck
