! The energy account of one crossing by the direct method. Each entry is found by itself, so that
! work = energy + absorbed checks the solution.
module viaduct_energy
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_full_deck, only: full_deck
  implicit none (type, external)
  private
  public :: account

  type :: account
    real(dp) :: work = 0  ! of the axles on the deck
    real(dp) :: energy = 0  ! of the deck's motion and strain
    real(dp) :: absorbed = 0  ! by its damping and its attachments
    real(dp), allocatable, private :: v(:, :), loads(:, :), forces(:)  ! at the last step
  contains
    procedure :: add_step
  end type account

contains

  ! The motion and the loads are one lane's. The forces are the attachments'.
  subroutine add_step(self, deck, x, v, loads, forces)
    class(account), intent(inout) :: self
    type(full_deck), intent(in) :: deck
    real(dp), intent(in), contiguous :: x(:, :), v(:, :), loads(:, :)
    real(dp), intent(in) :: forces(:)
    real(dp), dimension(1, deck%unknowns) :: mean, product
    real(dp) :: modal(1, deck%modes), rates(1, size(forces))

    if (.not. allocated(self%v)) then
      self%v = 0*v
      self%loads = 0*loads
      self%forces = 0*forces
    end if
    mean = (self%v + v)/2
    self%work = self%work + deck%dt*sum((self%loads + loads)/2*mean)
    call deck%matrix%restore(mean, product)
    call deck%project(mean, modal)
    call deck%strokes%evaluate(mean, rates)
    self%absorbed = self%absorbed + deck%dt*(deck%beta*sum(mean*product) &
                                             + sum(deck%excess*modal(1, :)**2) &
                                             + sum((self%forces + forces)/2*rates(1, :)))
    call deck%matrix%restore(x, product)
    self%energy = sum(x*product)/2
    call deck%matrix%mass%multiply(v, product)
    self%energy = self%energy + sum(v*product)/2
    self%v = v
    self%loads = loads
    self%forces = forces
  end subroutine add_step
end module viaduct_energy
