import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    folder = os.environ.get("SENSILLUM_REFERENCE_DATA")
    if not folder:
        pytest.skip("SENSILLUM_REFERENCE_DATA does not name the folder of recorded reference data")
    return Path(folder).resolve()
