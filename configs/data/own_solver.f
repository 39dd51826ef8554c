C     A solver of one's own, in fixed form: a simple span whose ends are
C     partly fixed, by beam elements and Newmark's rule. The USE line
C     gives it the case's numbers, and sends its large calls of MATMUL
C     and DSYSV to a server. docs/own-solver.md has the interface.
      SUBROUTINE CROSS(ISAMPL, ITRAIN, NAXLES, POSIT, FORCE, SPEED,
     &                 PEAKS, ISTAT, TIME)
      USE VIADUCT, ONLY: DSYSV, MATMUL, VIADUCT_VALUE
      IMPLICIT NONE
      INTEGER ISAMPL, ITRAIN, NAXLES, ISTAT
      DOUBLE PRECISION POSIT(NAXLES), FORCE(NAXLES), SPEED, PEAKS(4)
      DOUBLE PRECISION TIME
C
      INTEGER NE, N, I, J, ISTEP
      PARAMETER (NE = 12, N = 2*NE + 2)
      INTEGER IPIV(N)
      DOUBLE PRECISION PI, SPAN, EI, RHO, FIX, ZETA, W1, W3, DT, H, S
      PARAMETER (PI = 3.141592653589793D0)
      DOUBLE PRECISION K(N,N), M(N,N), C(N,N), A(N,N), AINV(N,N)
      DOUBLE PRECISION AK(N,N), AC(N,N), WORK(64*N)
      DOUBLE PRECISION U(N), V(N), ACC(N), F(N), KE(4,4), ME(4,4), D(4)
      DATA KE /12, 6, -12, 6,  6, 4, -6, 2,  -12, -6, 12, -6,
     &         6, 2, -6, 4/
      DATA ME /156, 22, 54, -13,  22, 4, 13, -3,  54, 13, 156, -22,
     &         -13, -3, -22, 4/
C
      SPAN = VIADUCT_VALUE('spans_m')
      EI = VIADUCT_VALUE('EI_Nm2')
      RHO = VIADUCT_VALUE('total_mass_kg_per_m')
      ZETA = VIADUCT_VALUE('damping_percent')/100
      FIX = VIADUCT_VALUE('end_fixity_Nm_per_rad')
      W1 = 2*PI*VIADUCT_VALUE('first_frequency_hz')
      W3 = 9*W1
      DT = 2*PI/W1/300
C
C     The matrices. Each node has a deflection and a slope.
      H = SPAN/NE
      D = (/1D0, H, 1D0, H/)
      K = 0
      M = 0
      DO 30 ISTEP = 0, 2*NE - 2, 2
        DO 20 J = 1, 4
          DO 10 I = 1, 4
            S = D(I)*D(J)
            K(ISTEP+I,ISTEP+J) = K(ISTEP+I,ISTEP+J) + S*KE(I,J)*EI/H**3
            M(ISTEP+I,ISTEP+J) = M(ISTEP+I,ISTEP+J)
     &                           + S*ME(I,J)*RHO*H/420
   10     CONTINUE
   20   CONTINUE
   30 CONTINUE
      DO 40 I = 1, N - 1, N - 2
        K(I,I) = 1D6*K(I,I)
        K(I+1,I+1) = K(I+1,I+1) + FIX
   40 CONTINUE
      C = 2*ZETA/(W1 + W3)*(W1*W3*M + K)
C
C     Each step solves with one matrix, so it is inverted once.
      A = M + DT/2*C + DT**2/4*K
      AINV = 0
      DO 50 I = 1, N
        AINV(I,I) = 1
   50 CONTINUE
      CALL DSYSV('L', N, N, A, N, IPIV, AINV, N, WORK, 64*N, ISTAT)
      IF (ISTAT .NE. 0) RETURN
      AK = MATMUL(AINV, K)
      AC = MATMUL(AINV, C)
C
C     The crossing, and three periods after it.
      U = 0
      V = 0
      ACC = 0
      PEAKS(1) = 0
      PEAKS(2) = 0
      DO 70 ISTEP = 1, NINT(((SPAN + POSIT(NAXLES))/SPEED + 6*PI/W1)/DT)
        TIME = ISTEP*DT
        F = 0
        DO 60 J = 1, NAXLES
          S = (SPEED*TIME - POSIT(J))/H
          IF (S .LT. 0 .OR. S .GE. NE) GO TO 60
          I = 2*INT(S)
          S = S - INT(S)
          F(I+1:I+4) = F(I+1:I+4) + FORCE(J)*D*(/1 - S*S*(3 - 2*S),
     &                 S*(1 - S)**2, S*S*(3 - 2*S), S*S*(S - 1)/)
   60   CONTINUE
        U = U + DT*V + DT**2/4*ACC
        V = V + DT/2*ACC
        ACC = MATMUL(AINV, F) - MATMUL(AC, V) - MATMUL(AK, U)
        U = U + DT**2/4*ACC
        V = V + DT/2*ACC
        PEAKS(1) = MAX(PEAKS(1), ABS(U(NE+1)))
        PEAKS(2) = MAX(PEAKS(2), ABS(ACC(NE+1)))
   70 CONTINUE
      END
