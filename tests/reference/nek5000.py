"""Writing Nek5000 field files, for meshes and fields whose values are known everywhere."""

import numpy as np
from scipy.special import roots_jacobi


def reference_nodes(count, even=False):
    if even or count == 2:
        return np.linspace(-1, 1, count)
    return np.concatenate([[-1], roots_jacobi(count - 2, 1, 1)[0], [1]])


def box_nodes(cells, count, even=False):
    """Return (element, axis, node) for the unit square or cube, cut into `cells`."""
    along = (reference_nodes(count, even) + 1) / 2
    local = np.stack(np.meshgrid(*[along] * len(cells), indexing="ij")[::-1]).reshape(
        len(cells), -1
    )
    corners = np.array(list(np.ndindex(*cells[::-1])))[:, ::-1]
    return (corners[:, :, None] + local) / np.array(cells)[:, None]


def write_snapshot(
    folder,
    counter,
    time,
    blocks,
    *,
    case="case",
    numbers=None,
    parts=1,
    word=4,
    order="<",
    in_folders=False,
):
    """Write blocks such as {"X": (element, axis, node), "T": (element, node), "S01": …}."""
    first = next(iter(blocks.values()))
    dimensions = blocks["X"].shape[1] if "X" in blocks else 3 if _is_cube(first.shape[-1]) else 2
    count = round(first.shape[-1] ** (1 / dimensions))
    numbers = np.arange(1, len(first) + 1) if numbers is None else np.asarray(numbers)
    scalars = sum(name.startswith("S") for name in blocks)
    code = "".join(name for name in blocks if len(name) == 1) + (
        f"S{scalars:02}" if scalars else ""
    )
    paths = []
    for part, rows in enumerate(np.array_split(np.arange(len(first)), parts)):
        header = (
            f"#std {word} {count:2} {count:2} {count if dimensions == 3 else 1:2} {len(rows):10} "
            f"{len(first):10} {time:20.13E} {counter:9} {part:6} {parts:6} {code:10}"
        )
        label = str(part).zfill(len(str(parts)))
        path = folder / (f"A{label}" if in_folders else "") / f"{case}{label}.f{counter:05}"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(header.ljust(132).encode())
            np.array(6.54321, f"{order}f4").tofile(file)
            numbers[rows].astype(f"{order}i4").tofile(file)
            for block in blocks.values():
                block[rows].astype(f"{order}f{word}").tofile(file)
            for block in blocks.values() if dimensions == 3 else ():
                limits = np.stack([block[rows].min(axis=-1), block[rows].max(axis=-1)], axis=-1)
                limits.astype(f"{order}f4").tofile(file)
        paths.append(path)
    return paths


def _is_cube(nodes):
    """Tell 3-D from 2-D by the node count. 64 is taken as 4³, so avoid order 7 in 2-D."""
    return round(nodes ** (1 / 3)) ** 3 == nodes


def write_metafile(folder, count, case="case", first=1, template=None):
    path = folder / f"{case}.nek5000"
    template = template or f"{case}%01d.f%05d"
    path.write_text(f" filetemplate: {template}\n firsttimestep: {first}\n numtimesteps: {count}\n")
    return path
