"""Check that two results folders hold the same netCDF files, with the same numbers."""

import sys
from pathlib import Path

import xarray as xr

first, second = map(Path, sys.argv[1:])
names = [{path.relative_to(folder) for path in folder.rglob("*.nc")} for folder in (first, second)]
if not names[0] or names[0] != names[1]:
    sys.exit(f"The folders hold different files: {names[0] ^ names[1]}")
for name in sorted(names[0]):
    xr.testing.assert_equal(*(xr.load_dataset(folder / name) for folder in (first, second)))
print(f"{len(names[0])} netCDF files agree.")
