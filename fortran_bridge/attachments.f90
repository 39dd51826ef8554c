! The forces of bearings and dampers at the end of a step. The deck is linear, so it enters by its
! mobility alone: how much each stroke accelerates under a unit force on each.
module viaduct_attachments
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_lapack, only: dgesv
  implicit none (type, external)
  private
  public :: law, link, find_forces

  integer, parameter :: slider = 0, viscous = 1

  ! As direct.h has it.
  type, bind(c) :: law
    integer(c_int) :: kind
    real(c_double) :: stiffness, damping, exponent, mass, slip_force, built_in
  end type law

  ! One attachment in one crossing.
  type :: link
    real(dp) :: x = 0, v = 0  ! the stroke and its rate, if it had no acceleration at the step's end
    real(dp) :: memory(2) = 0  ! of the last step
    ! At the step's end:
    real(dp) :: force = 0  ! on the deck, beyond what its matrix gives
    real(dp) :: stroke = 0, whole_force = 0, next_memory(2) = 0
  end type link

contains

  ! Newton's method on force = response(acceleration under all other forces). Each response has the
  ! link's own mobility in it, which keeps its slope finite where a law's is not.
  ! `free` is each stroke's acceleration under no force. The links' forces are the first guess.
  subroutine find_forces(laws, mobility, free, dt, iterations, links, converged)
    type(law), intent(in) :: laws(:)
    real(dp), intent(in) :: mobility(:, :), free(:), dt
    integer, intent(in) :: iterations
    type(link), intent(inout) :: links(:)
    logical, intent(out) :: converged
    real(dp), parameter :: tolerance = 1e-9_dp, least_force = 1e3_dp
    real(dp), dimension(size(laws)) :: forces, step, misfit, gains
    real(dp) :: jacobian(size(laws), size(laws)), others, last_size
    integer :: pivots(size(laws)), n, iteration, i, info

    n = size(laws)
    forces = links%force
    last_size = huge(last_size)
    step = 0
    do iteration = 1, iterations
      do i = 1, n
        others = dot_product(mobility(:, i), forces) - mobility(i, i)*forces(i)
        call respond(laws(i), free(i) - others, mobility(i, i), dt, links(i), gains(i))
      end do
      misfit = links%force - forces
      converged = n == 1 .or. all(abs(misfit) <= tolerance*(least_force + maxval(abs(forces))))
      if (converged) return
      if (norm2(misfit) >= last_size) then
        step = step/2  ! it has passed a kink, and might come back over it for ever
        forces = forces - step
        last_size = 1.5_dp*last_size
        cycle
      end if
      last_size = norm2(misfit)
      do i = 1, n
        jacobian(:, i) = gains*mobility(:, i)
        jacobian(i, i) = 1
      end do
      step = misfit
      call dgesv(n, 1, jacobian, n, pivots, step, n, info)
      forces = forces + step
    end do
    converged = .false.
  end subroutine find_forces

  ! Solves one law together with acceleration = free - mobility force. The gain is the force's
  ! derivative by `free`.
  pure subroutine respond(its, free, mobility, dt, self, gain)
    type(law), intent(in) :: its
    real(dp), intent(in) :: free, mobility, dt
    type(link), intent(inout) :: self
    real(dp), intent(out) :: gain

    select case (its%kind)
    case (slider)
      call slide(its, self%x + dt**2/4*free, dt**2/4*mobility, self, gain)
      gain = gain*dt**2/4
    case (viscous)
      call flow(its, self%v + dt/2*free, dt/2*mobility, dt, self, gain)
      gain = gain*dt/2
      self%stroke = self%x + dt**2/4*(free - mobility*self%force)
    case default
      call swing(its, free, mobility, dt, self, gain)
    end select
  end subroutine respond

  ! A spring in series with a slider, whose memory is how far it has slipped.
  pure subroutine slide(its, free, flexibility, self, gain)
    type(law), intent(in) :: its
    real(dp), intent(in) :: free, flexibility
    type(link), intent(inout) :: self
    real(dp), intent(out) :: gain

    associate (k => its%stiffness, built_in => its%built_in, slip => self%memory(1))
      gain = (k - built_in)/(1 + (k - built_in)*flexibility)
      self%force = ((k - built_in)*free - k*slip)/(1 + (k - built_in)*flexibility)
      self%stroke = free - flexibility*self%force
      self%whole_force = k*(self%stroke - slip)
      self%next_memory(1) = slip
      if (abs(self%whole_force) <= its%slip_force) return
      self%whole_force = sign(its%slip_force, self%whole_force)
      gain = -built_in/(1 - built_in*flexibility)
      self%force = (self%whole_force - built_in*free)/(1 - built_in*flexibility)
      self%stroke = free - flexibility*self%force
      self%next_memory(1) = self%stroke - self%whole_force/k
    end associate
  end subroutine slide

  ! Maxwell's damper: (force / damping)^(1 / exponent) + give force = speed. Its logarithm is convex
  ! in the force's, so Newton's method comes down to the root from above without fail.
  pure subroutine flow(its, free, mobility, dt, self, gain)
    type(law), intent(in) :: its
    real(dp), intent(in) :: free, mobility, dt
    type(link), intent(inout) :: self
    real(dp), intent(out) :: gain
    real(dp) :: compliance, give, speed, force, rate, total, steepness
    integer :: iteration

    compliance = 0
    if (its%stiffness > 0) compliance = 2/(dt*its%stiffness)
    give = compliance + mobility
    speed = abs(free + self%memory(1))
    force = 0
    gain = 0
    if (speed > 1e-30_dp) then
      force = min(its%damping*speed**its%exponent, speed/give)
      do iteration = 1, 100
        rate = (force/its%damping)**(1/its%exponent)
        total = rate + give*force
        steepness = rate/its%exponent + give*force
        gain = force/steepness
        if (total <= speed*(1 + 1e-12_dp)) exit
        force = force*(speed/total)**(total/steepness)
      end do
    end if
    self%force = sign(force, free + self%memory(1))
    self%whole_force = self%force
    self%next_memory(1) = 2*compliance*self%force - self%memory(1)
  end subroutine flow

  ! A tuned mass, whose memory is its place and speed, predicted like the stroke's.
  pure subroutine swing(its, free, mobility, dt, self, gain)
    type(law), intent(in) :: its
    real(dp), intent(in) :: free, mobility, dt
    type(link), intent(inout) :: self
    real(dp), intent(out) :: gain
    real(dp) :: drag, share, a

    drag = its%damping*dt/2 + its%stiffness*dt**2/4
    share = 1/(1 + drag*(mobility + 1/its%mass))
    gain = drag*share
    associate (x => self%memory(1), v => self%memory(2))
      self%force = share*(its%stiffness*(self%x - x) + its%damping*(self%v - v)) + gain*free
      a = self%force/its%mass
      self%stroke = self%x - x + dt**2/4*(free - mobility*self%force - a)
      self%next_memory = [x + dt*v + dt**2*a, v + dt*a]
    end associate
    self%whole_force = self%force
  end subroutine swing
end module viaduct_attachments
