"""Running this folder, wherever it has been copied and whatever it is called there."""

import argparse
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    spec = spec_from_file_location("lticheck_verifier", Path(__file__).with_name("__init__.py"))
    assert spec and spec.loader
    sys.modules[spec.name] = verifier = module_from_spec(spec)
    spec.loader.exec_module(verifier)
    parser = argparse.ArgumentParser(description=verifier.__doc__)
    parser.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    sys.exit(verifier.verify_paths(parser.parse_args().paths))
