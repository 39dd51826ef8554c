! Finite elements for beams and plates, with consistent mass. fortran_bridge.h gives their
! degrees of freedom. Frequencies converge as the fourth power of an element's size.
module viaduct_elements
  use, intrinsic :: iso_c_binding, only: c_double
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use viaduct_cubics, only: derivative, hermite, products
  implicit none (type, external)
  private
  public :: beam_element, plate_element

  real(dp), parameter :: falling(4) = [1, -1, 0, 0], rising(4) = [0, 1, 0, 0]
  integer, parameter :: plate_dofs = 28

  type, bind(c) :: beam_section
    real(c_double) :: bending, shear, torsion, axial, mass, polar_mass
  end type beam_section

  type, bind(c) :: plate_section
    real(c_double) :: along, across, coupling, twisting, shear_along, shear_across
    real(c_double) :: mass, rotary_mass, strip_mass, strip(2), skew
  end type plate_section

contains

  ! Timoshenko's beam, in the shapes that solve its static equations, so it cannot lock.
  ! A bubble each in deflection and twist lets their strains vary along the element.
  pure subroutine beam_element(section, h, stiffness, mass, shapes) &
    bind(c, name="viaduct_beam_element")
    type(beam_section), intent(in) :: section
    real(c_double), value, intent(in) :: h
    real(c_double), intent(out) :: stiffness(10, 10), mass(10, 10), shapes(4, 4, 10)
    integer, parameter :: bending(4) = [1, 2, 7, 8]
    real(dp), parameter :: bubble(4) = [0, 4, -4, 0]
    real(dp), dimension(4, 10) :: deflection, strain, twist, shift
    real(dp) :: phi

    phi = 12*section%bending/(section%shear*h**2)
    deflection = 0
    deflection(:, bending) = hermite(h)
    deflection(:, 1) = deflection(:, 1) + phi*falling
    deflection(:, 7) = deflection(:, 7) + phi*rising
    deflection(:, 2) = deflection(:, 2) + phi*h/8*bubble
    deflection(:, 8) = deflection(:, 8) - phi*h/8*bubble
    deflection = deflection/(1 + phi)
    stiffness = section%bending*energy(derivative(derivative(deflection, h), h))

    if (phi > 0) then
      deflection(:, 5) = bubble
      strain = 0
      strain(1, bending) = phi/(1 + phi)*[-1/h, -0.5_dp, 1/h, -0.5_dp]
      strain(:, 5:5) = derivative(deflection(:, 5:5), h)
      stiffness = stiffness + section%shear*energy(strain)
    end if

    twist = 0
    twist(:, [3, 6, 9]) = reshape([falling, bubble, rising], [4, 3])
    shift = 0
    shift(:, [4, 10]) = reshape([falling, rising], [4, 2])
    stiffness = stiffness + section%torsion*energy(derivative(twist, h)) &
                + section%axial*energy(derivative(shift, h))
    mass = section%mass*(energy(deflection) + energy(shift)) + section%polar_mass*energy(twist)

    shapes = 0
    shapes(:, 1, :) = deflection
    shapes(:, 2, :) = twist

  contains

    pure function energy(field)
      real(dp), intent(in) :: field(4, 10)
      real(dp) :: energy(10, 10)

      energy = products(field, field, h)
    end function energy
  end subroutine beam_element

  ! Mindlin's plate on a parallelogram, in u = x - skew y and in y. The unknowns are the deflection
  ! w, in the bicubics of Bogner, Fox and Schmit, and the shear strains. The section turns by
  ! t = grad w - strain. With no strain that is Kirchhoff's plate exactly, so it cannot lock.
  pure subroutine plate_element(section, length, width, stiffness, mass, shapes) &
    bind(c, name="viaduct_plate_element")
    type(plate_section), intent(in) :: section
    real(c_double), value, intent(in) :: length, width
    real(c_double), intent(out) :: stiffness(plate_dofs, plate_dofs), mass(plate_dofs, plate_dofs)
    real(c_double), intent(out) :: shapes(16, plate_dofs)
    real(dp), dimension(16, plate_dofs) :: w, strain_x, strain_y, turn_x, turn_y, xx, yy, xy
    real(dp) :: u(4, 4), y(4, 4), lines(4, 2), one(4, 4), d_x(16, 16), d_y(16, 16), area(16, 16)
    integer :: i

    one = reshape([(merge(1, 0, mod(i, 5) == 0), i=0, 15)], [4, 4])
    d_x = kronecker(one, derivative(one, length))
    d_y = kronecker(derivative(one, width), one) - section%skew*d_x
    area = kronecker(products(one, one, width), products(one, one, length))

    u = hermite(length)
    y = hermite(width)
    lines = reshape([falling, rising], [4, 2])
    w = 0
    strain_x = 0
    strain_y = 0
    w(:, :16) = bicubics(u, y)
    w(:, 17:24) = bicubics(u(:, [2, 4]), y)
    strain_x(:, 17:24) = bicubics(lines, y)
    strain_y(:, 25:) = bicubics(lines, lines)
    strain_y = strain_y - section%skew*strain_x

    turn_x = matmul(d_x, w) - strain_x
    turn_y = matmul(d_y, w) - strain_y
    xx = matmul(d_x, turn_x)
    yy = matmul(d_y, turn_y)
    xy = (matmul(d_y, turn_x) + matmul(d_x, turn_y))/2
    stiffness = section%along*energy(xx, xx) + section%across*energy(yy, yy) &
                + section%coupling*(energy(xx, yy) + energy(yy, xx)) &
                + section%twisting*energy(xy, xy)
    if (section%shear_along < huge(1.0_dp)) then
      stiffness = stiffness + section%shear_along*energy(strain_x, strain_x) &
                  + section%shear_across*energy(strain_y, strain_y)
    end if

    mass = section%mass*energy(w, w) &
           + section%rotary_mass*(energy(turn_x, turn_x) + energy(turn_y, turn_y))
    area = kronecker(products(one, one, width, section%strip), products(one, one, length))
    mass = mass + section%strip_mass*energy(w, w)
    shapes = w

  contains

    pure function energy(a, b)
      real(dp), intent(in) :: a(16, plate_dofs), b(16, plate_dofs)
      real(dp) :: energy(plate_dofs, plate_dofs)

      energy = matmul(transpose(a), matmul(area, b))
    end function energy
  end subroutine plate_element

  ! Each cubic along times each across, as columns whose powers along run fastest.
  pure function bicubics(along, across) result(c)
    real(dp), intent(in) :: along(:, :), across(:, :)
    real(dp) :: c(16, size(along, 2)*size(across, 2))
    integer :: i, j

    do i = 1, size(along, 2)
      do j = 1, size(across, 2)
        c(:, size(across, 2)*(i - 1) + j) = [spread(along(:, i), 2, 4)*spread(across(:, j), 1, 4)]
      end do
    end do
  end function bicubics

  pure function kronecker(a, b) result(c)
    real(dp), intent(in) :: a(4, 4), b(4, 4)
    real(dp) :: c(16, 16)
    integer :: i, j

    do j = 1, 4
      do i = 1, 4
        c(4*i - 3:4*i, 4*j - 3:4*j) = a(i, j)*b
      end do
    end do
  end function kronecker
end module viaduct_elements
