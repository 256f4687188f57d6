"""Some columns of an identity. With them, a proof writes a block matrix as a sum of products."""

from lticheck.exact.matrix import Matrix
from lticheck.quantities.matrices import eye
from lticheck.quantities.records import quantity


@quantity("Z", "E_{{{2}}}^{{{0} \\times {1}}}", gives=lambda rows, columns, before: (rows, columns))
def injection(rows: int, columns: int, before: int) -> Matrix:
    return eye(rows)[:, before : before + columns]
