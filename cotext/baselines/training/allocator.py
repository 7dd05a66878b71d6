"""Tuning of the C allocator. It lasts for the whole process, so library calls never ask for it."""

import ctypes
import platform


def reuse_freed_memory() -> None:
    """glibc gives each large tensor back to the system, and faulting it in again is slow."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_maps = -1, -4
        library = ctypes.CDLL(None)
        library.mallopt(trim_threshold, 2**31 - 1)
        library.mallopt(most_maps, 0)
