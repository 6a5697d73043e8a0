"""How much memory the process may still take."""

from __future__ import annotations

import sys
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_SPARED = 0.85  # of the free memory; the rest is for Python and for other programs
_TRIFLE = 1 << 22  # bytes that are not worth asking the system about
# For each version of control groups: the folder, a limit, the use, and the prefix of statistics.
_LAYOUTS = [
    ("", "memory.max", "memory.current", ""),
    ("", "memory.high", "memory.current", ""),  # past it the kernel all but stalls the group
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
]
# Clean page cache counts as used, but the kernel gives it up on demand.
_CLEAN_CACHE = {"active_file": 1, "inactive_file": 1} | dict.fromkeys(
    ("file_dirty", "file_writeback", "dirty", "writeback"), -1
)


def available_memory() -> int:
    """The bytes free on the machine, or in its container or under `ulimit -v` if that is less."""
    import psutil

    rooms = [psutil.virtual_memory().available, *_group_room()]
    if sys.platform == "linux":
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            rooms.append(limit - process.memory_info().vms)
    return max(0, min(rooms))


def spare_memory() -> int:
    """The bytes that a job takes at most, unless it is given a limit."""
    return int(_SPARED * available_memory())


def process_memory() -> int:
    """The bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


def _group_room() -> list[int]:
    try:
        paths = {line.split(":", 2)[2] for line in _MEMBERSHIP.read_text().splitlines()}
    except OSError:
        return []
    groups = {group for path in paths for group in (Path(path), *Path(path).parents)}
    rooms = []
    for group in groups:
        for top, limit, use, prefix in _LAYOUTS:
            folder = _CGROUPS / top / group.as_posix().lstrip("/")
            try:
                room = int((folder / limit).read_text()) - int((folder / use).read_text())
                stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            except (OSError, ValueError):  # no such group, or a limit of "max"
                continue
            cache = sum(sign * int(stats.get(prefix + k, 0)) for k, sign in _CLEAN_CACHE.items())
            rooms.append(room + max(0, cache))
    return rooms


def in_units(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB", "PB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.0f} EB"


def require_memory(size: float, what: str, advice: str) -> None:
    """Refuse to make something that cannot fit."""
    if size > _TRIFLE and size > (room := available_memory()):
        raise MemoryError(
            f"{what} needs about {in_units(size)}, and {in_units(room)} is free; {advice}"
        )
