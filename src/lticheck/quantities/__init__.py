"""One record for each function of the language. Whatever a module lists in `__all__`, `lticheck` exports."""

from lticheck.errors import InputError as InputError
from lticheck.errors import Undecided as Undecided
from lticheck.exact.comparison import Comparison as Comparison
from lticheck.exact.matrix import Matrix as Matrix
from lticheck.exact.real import Real as Real
from lticheck.quantities.complex import *
from lticheck.quantities.divergence import *
from lticheck.quantities.elementary import *
from lticheck.quantities.equations import *
from lticheck.quantities.gramians import *
from lticheck.quantities.linalg import *
from lticheck.quantities.matrices import *
from lticheck.quantities.matrix_functions import *
from lticheck.quantities.spectra import *
from lticheck.quantities.stability import *
from lticheck.quantities.staircase_form import *
from lticheck.quantities.system import *
from lticheck.quantities.system_norms import *
from lticheck.quantities.transient_bound import *
from lticheck.quantities.uncontrollability import *
