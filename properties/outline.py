"""The paper's results in its own order, and the claims that state each."""

from lticheck import Heading, Outline

OUTLINE = Outline(
    title="Linear Systems can be Hard to Learn",
    authors="Tsiamis and Pappas",
    credit="The restatements, the repairs and the checked proofs are lticheck's and model-written, not the authors'.",
    notation="Below, d is the distance to uncontrollability, and c is the least coupling: the least singular value of "
    "the blocks H₁, A₂₁, A₃₂, … of the staircase form. E21 is the matrix with a single 1, in row 2 and column 1.",
    order=[
        "section-3:determinant",
        "lemma-1:k-zero",
        "theorem-3:margin",
        "theorem-3:constant",
        "theorem-4",
        "theorem-5",
        "lemma-B.1:toeplitz",
        "lemma-B.3:perturbation",
        "lemma-1:strict-upper",
        "lemma-1:binomial",
        "corollary-C.1:summation",
        "theorem-2:gramian",
        "lemma-E.1:vanishing",
        "lemma-E.1:sum",
        "theorem-5:pseudo-inverse",
        "lemma-G.1:coupling",
        "lemma-G.1:input",
        "lemma-G.4:product",
        "lemma-G.4:growth",
        "lemma-G.4",
        "theorem-5:recursion",
        "theorem-5:explicit",
    ],
    numbered=[
        Heading("Lemma 1", "lemma-1", "Powers grow polynomially", amendment="k ≥ 1"),
        Heading(
            "Theorem 1", "theorem-1", "Direct excitation is easy", main=True, side_statement="the Gramian's lower bound"
        ),
        Heading("Theorem 2", "theorem-2", "Controllability is not enough", main=True, reading="for M = σ = 1"),
        Heading("Lemma 2", "lemma-2", "The two-point bound", reading="for two systems with one H"),
        Heading(
            "Theorem 3", "theorem-3", "Exponentially hard classes", main=True, amendment="μ = 1/(8(n+1)) and δ ≤ 1/9"
        ),
        Heading("Remark 1", "remark-1", "Inputs do not help", side_statement="the gain from the input"),
        Heading(
            "Remark 2",
            "remark-2",
            "Shorter chains are hard too",
            statement=["remark-2", "remark-2:gramian"],
            side_statement="the chain's distance and Gramian",
        ),
        Heading("Theorem 4", "theorem-4", "A small index is easy", main=True, flaw="index 1 can be exponentially hard"),
        Heading(
            "Theorem 5",
            "theorem-5",
            "The Gramian's bound",
            main=True,
            flaw="a fading second input makes Γ_κ nearly singular",
        ),
        Heading(
            "Proposition A.1",
            "proposition-A.1",
            "The staircase form",
            reading="with “decreasing” read as non-increasing",
        ),
        Heading("Lemma B.1", "lemma-B.1", "The integrator's distance", reading="with (B.3) as an axiom"),
        Heading("Lemma B.2", "lemma-B.2", "The distance of system (9)"),
        Heading("Lemma B.3", "lemma-B.3", "The triangle inequality", statement=["lemma-B.3", "lemma-B.3:any-pair"]),
        Heading(
            "Corollary C.1",
            "corollary-C.1",
            "Gramians grow polynomially",
            statement=["corollary-C.1", "corollary-C.1:any-pair"],
        ),
        Heading("Lemma E.1", "lemma-E.1", "Little noise reaches state 2"),
        Heading(
            "Lemma F.1",
            "lemma-F.1",
            "Hw is sub-Gaussian",
            statement=["lemma-F.1", "lemma-F.1:signs", "lemma-F.1:any-noise"],
            reading="for Gaussian noise and random signs",
        ),
        Heading(
            "Lemma G.1",
            "lemma-G.1",
            "The distance bounds the couplings",
            statement=["lemma-G.1:coupling", "lemma-G.1:input"],
            flaw="with two inputs, a coupling can vanish while d does not",
        ),
        Heading("Lemma G.2", "lemma-G.2", "A recursive right inverse"),
        Heading("Lemma G.3", "lemma-G.3", "The least right inverse", reading="for full row rank"),
        Heading("Lemma G.4", "lemma-G.4", "The recursion for Λ", flaw="(G.9) fails for μ = d"),
    ],
    unnumbered=[
        Heading(
            "Section 3",
            "section-3",
            "The Gramian's determinant",
            statement=["section-3:determinant"],
            flaw="the determinant of Γ_N can reach 2^(n²−n)",
        ),
        Heading("Section 6", "section-6", "The rates in Figures 1 to 3", statement=["section-6:figures"]),
        Heading(
            "Open problem",
            "open-problem",
            "Jordan blocks are hard",
            statement=["open-problem:jordan"],
            reading="for 0 < λ < 1",
        ),
    ],
)
