"""The version that every pickle of the library holds."""

PICKLE_VERSION = 1


def check_version(version: int) -> None:
    if version != PICKLE_VERSION:
        raise ValueError(f"this pickle has format {version}, and needs a newer polyenum")
