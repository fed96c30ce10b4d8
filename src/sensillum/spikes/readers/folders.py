"""Which files of a folder hold its spikes. Free of heavy imports, since every run asks."""

from pathlib import Path

PHY_LABELS = ("cluster_group.tsv", "cluster_groups.csv", "cluster_info.tsv", "cluster_KSLabel.tsv")
PHY_FILES = (
    "spike_times.npy",
    "spike_clusters.npy",
    "spike_templates.npy",
    "params.py",
    *PHY_LABELS,
)


def is_phy(path: Path) -> bool:
    return (path / PHY_FILES[0]).exists()


def files_of(path: Path) -> list[Path]:
    """List what is read from a Phy folder or a folder of rasters. A file stands for itself."""
    if not path.is_dir():
        return [path]
    found = (path / name for name in PHY_FILES) if is_phy(path) else path.glob("[!.]*.mat")
    return sorted(filter(Path.is_file, found))
