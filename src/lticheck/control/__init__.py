"""Control quantities of a pair (A, H), matrix equations and system norms.

A fast method proposes each value, and a bound then verifies it. The first attempt is in floats, with a rigorous bound
on every rounding. Where that is too wide, balls of 96 bits or more take over.

Riccati solutions
    Proposed by SciPy and Newton steps. Where those fail, by doubling or the matrix sign function at a higher precision.
    Verified by a fixed-point bound on the residual. Exact tests show that there is no solution.
Lyapunov solutions
    Up to 6 states, and wherever the following fails, a closed form in balls or fractions.
    Above that, proposed by doubling or Schur's form, and refined with precise residuals. The error is at most the
    residual times a bound from the solution for Q = I or, for any A above 12 states, from its eigenvectors or Schur's
    form.
The H∞ norm
    Proposed by level sets of the Hamiltonian. One frequency bounds it below. For the bound above, discs or a polynomial
    show that no eigenvalue lies on the axis.
Square roots
    Proposed by LAPACK, then by a polar iteration. Verified by the residual.
The spectral radius and abscissa, in `lticheck.exact`
    Proposed by LAPACK, then by Aberth's iteration on the characteristic polynomial of each diagonal block. Verified by
    discs about the eigenvalues, or about the polynomial's roots. Above 40 states, norms of powers come before the
    polynomial.
"""
