"""The sequel's results, and the claims that state each. Try: lticheck check examples/sequel"""

from lticheck import Heading, Outline

OUTLINE = Outline(
    title="Learning to Control Linear Systems can be Hard",
    authors="Tsiamis, Ziemann, Morari, Matni and Pappas",
    credit="The restatements, the repairs and the checked proofs are lticheck's and model-written, not the authors'. "
    "They cover the deterministic lemmas below, and none of the main theorems.",
    notation="P solves the Riccati equation, and F is the optimal closed loop. Γ_κ is the Gramian at the "
    "controllability index κ. M is at least 1 and bounds the system's norms, and μ bounds its couplings from below.",
    numbered=[
        Heading("Lemma 10", "lemma-10", "The integrator is sensitive", flaw="it fails at n = 2, and so needs n ≥ 3"),
        Heading("Theorem B.1", "theorem-B.1", "The Gramian's bound", main=True),
        Heading(
            "Lemma B.2",
            "lemma-B.2",
            "The Riccati solution's bound",
            statement=["lemma-B.2:explicit-corrected"],
            reading="with its polynomial taken from (B.3), corrected",
        ),
        Heading("Lemma B.3", "lemma-B.3", "The closed loop's margin", statement=["lemma-B.3:radius", "lemma-B.3:hinf"]),
        Heading("Lemma E.4", "lemma-E.4", "The Riccati solution grows exponentially"),
    ],
    unnumbered=[
        Heading("Appendix A", "riccati-map", "The Riccati map is monotone", statement=["riccati-map:monotone"]),
        Heading("Stabilisation", "stabilisation", "The theorems on sample complexity"),
        Heading("Regret", "regret", "The theorems on regret"),
        Heading("The rest", "the-rest", "Every other statement and step"),
    ],
)
