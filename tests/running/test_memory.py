"""Free memory on the machine, in a container and under `ulimit -v`."""

import sys
from types import SimpleNamespace

import pytest

from polyenum._running import Runner, memory

from support import run_python


@pytest.mark.parametrize(
    ("top", "files", "expected"),
    [
        ("", {}, 9000),
        ("", {"max": "max", "current": "300", "stat": "inactive_file 50"}, 9000),
        ("", {"max": "1000", "current": "300", "stat": "inactive_file 50"}, 750),
        ("", {"max": "1000", "current": "990", "stat": "active_file 700\nfile_dirty 10"}, 700),
        ("", {"max": "max", "high": "800", "current": "300", "stat": "anon 300"}, 500),
        ("", {"max": "1000", "high": "800", "current": "900", "stat": "anon 900"}, 0),
        (
            "memory",
            {"limit_in_bytes": "900", "usage_in_bytes": "900", "stat": "total_active_file 400"},
            400,
        ),
        ("memory", {"limit_in_bytes": "900", "usage_in_bytes": "300", "stat": "cache 1"}, 600),
    ],
)
def test_a_container_has_less_than_its_machine(tmp_path, monkeypatch, top, files, expected):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=9000))
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    (tmp_path / "cgroup").write_text("0::/pod/job\n")
    (tmp_path / top / "pod").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / top / "pod" / f"memory.{name}").write_text(text)
    assert memory.available_memory() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to this limit")
def test_a_limit_on_addresses_holds():
    script = """
        import resource
        from polyenum._running import available_memory

        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 10**8, resource.RLIM_INFINITY))
        print(available_memory())
    """
    assert 8e7 < int(run_python(script).stdout) <= 1e8


def test_a_quota_of_cpus_limits_the_threads(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    assert Runner().workers == 1
