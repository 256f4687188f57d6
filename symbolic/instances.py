"""A family's member as an argument of its instances, so that a counterexample shows the matrices."""

from lticheck import System
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import Grids, grid_of
from lticheck.strategies.space import Premises, Space


class Only(Space[System]):
    """One system. Unlike `st.just`, it tells a certificate that it hides no premise."""

    def __init__(self, member: System) -> None:
        super().__init__()
        self.member = member

    def sample(self, dice: Dice) -> System:
        return self.member

    def grids(self, member: System) -> Grids:
        return grid_of(member.A), grid_of(member.H)

    def nearest(self, grids: Grids) -> System:
        return self.member

    def premises(self, member: System) -> Premises:
        return iter(())

    def small_cases(self) -> list[Grids]:
        return [self.grids(self.member)]
