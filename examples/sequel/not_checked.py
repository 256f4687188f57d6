"""What this audit leaves out. None of the four false lines is known to harm it."""

from lticheck import unchecked

stabilisation = unchecked(
    "stabilisation",
    "The lower and upper bounds on the number of samples that stabilisation needs.",
    reason="They speak of learning algorithms and random data, and are not restated here.",
)

regret = unchecked(
    "regret",
    "The lower and upper bounds on the regret of online LQR.",
    reason="They speak of adaptive policies and random data, and are not restated here.",
)

the_rest = unchecked(
    "the-rest",
    "The other lemmas, and the other steps of the printed proofs.",
    reason="Only the lines that have a claim here were examined.",
)
