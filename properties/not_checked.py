"""What the paper imports, and what no computation here decides. Bracketed numbers are the paper's references."""

from lticheck import unchecked

distance_formula = unchecked(
    "lemma-B.1:formula",
    "The distance to uncontrollability is the least value of σ_min([A − sI, H]) over complex s.",
    reason="It is imported from [34]. lticheck computes the distance by this formula, so cannot test it.",
    where="Lemma B.1, (B.3)",
    latex=r"d(A,H) = \inf_{s \in \mathbb{C}} \sigma_{\min}([A - sI\ \ H])",
)

schur_form = unchecked(
    "lemma-1:schur",
    "Every square matrix is unitarily similar to a triangular one.",
    reason="It is a textbook result [33]. The checks of Lemma 1 itself work on A, and do not use it.",
    where="Appendix C, the first display",
    latex=r"A = U D U^*",
)

isotropic_bound = unchecked(
    "section-3:least-squares",
    "With isotropic noise, least squares is accurate once N exceeds a multiple of "
    "(n log(n/δ) + log det(Γ_N Γ_k⁻¹)) σ_w² / (ε² σ_min(Γ_k)).",
    reason="It is imported from [9, Theorem 2.1], and its constant is not given.",
    where="Section 3, after (4)",
    latex=r"N \ge \frac{c \sigma_w^2}{\epsilon^2 \sigma_{\min}(\Gamma_k)} "
    r"\Big(n \log\frac{n}{\delta} + \log\det(\Gamma_N \Gamma_k^{-1})\Big)",
)

any_noise = unchecked(
    "lemma-F.1:any-noise",
    "Hw is ‖H‖²-sub-Gaussian for every w that is 1-sub-Gaussian given the past.",
    reason="It ranges over all such laws. Gaussian noise, the only kind that the paper uses, and random signs are "
    "checked.",
    where="Lemma F.1",
    latex=r"\mathbb{E}(e^{s u'Hw_k} \mid \bar{\mathcal{F}}_{k-1}) \le e^{s^2 \|H\|_2^2 / 2}",
)

figures = unchecked(
    "section-6:figures",
    "The sample complexity of least squares looks exponential in n in Figures 1 to 3, except for λ = 1 and for κ = 2.",
    reason="Finitely many dimensions cannot decide a rate. `lticheck figures` repeats the experiments.",
    where="Section 6, Figures 1 to 3",
)
