"""Landlock decides which files a worker sees; seccomp, which system calls it has.

Both are allow-lists. They are prepared once in the fork server, and each worker takes them on
before it receives any student code.
"""

import ctypes
import errno
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_SYSTEM_FILES = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /dev/urandom /sys/devices/system/cpu"
)
# What Python and the numerical libraries use. Missing on purpose: sockets, signals to others,
# tracing, new processes, changes of owner, mode or limits, and memory that no limit counts.
_SYSTEM_CALLS = """
    read write recvfrom sendto futex mmap munmap mremap mprotect madvise brk close
    readv writev pread64 pwrite64 lseek fsync fdatasync ftruncate dup dup2 dup3
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage pause
    poll ppoll select pselect6 sched_yield sched_getaffinity getcpu getrandom uname sysinfo
    getpid gettid getuid geteuid getgid getegid getrlimit set_robust_list rseq exit exit_group
"""
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def unavailable() -> str | None:
    """Why student code cannot be confined on this machine, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import pyseccomp  # noqa: F401

        describe()
    except (ImportError, RuntimeError) as error:
        return f"the landlock and pyseccomp packages and libseccomp are needed ({error})"
    except (OSError, ValueError):  # the binding raises the latter for a kernel's odd name
        return "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock on)"
    return None


def describe(user: str | None = None) -> str:
    if user:
        return f"the user {user} and seccomp"
    import landlock

    ctypes.set_errno(0)  # the binding takes any leftover value for a failure
    return f"Landlock ABI {landlock.landlock_abi_version()} and seccomp"


class Confinement:
    def __init__(self, scratch: str, private: list[str], user: str | None) -> None:
        """With a `user`, file permissions take Landlock's place. That needs root."""
        import pwd

        self.calls = _CompiledFilter(_call_filter())
        self.account = pwd.getpwnam(user) if user else None
        if self.account:
            os.chown(scratch, self.account.pw_uid, self.account.pw_gid)
        else:
            ctypes.set_errno(0)
            self.files = _file_rules(scratch, [Path(path).resolve() for path in private])

    def drop_privileges(self) -> None:
        if self.account:
            os.setgroups([])
            os.setgid(self.account.pw_gid)
            os.setuid(self.account.pw_uid)

    def enter(self) -> None:
        if not self.account:
            ctypes.set_errno(0)
            self.files.apply()
        self.calls.load()


class _CompiledFilter(ctypes.Structure):
    """The kernel's `sock_fprog`. libseccomp's own `load` would compile it again in each worker."""

    _fields_ = [("instructions", ctypes.c_ushort), ("program", ctypes.c_char_p)]

    def __init__(self, calls: Any) -> None:
        with tempfile.TemporaryFile() as file:
            calls.export_bpf(file)
            file.seek(0)
            program = file.read()
        super().__init__(len(program) // 8, program)
        self.prctl = ctypes.CDLL(None, use_errno=True).prctl
        self.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def load(self) -> None:
        if self.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or self.prctl(
            _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self), 0, 0
        ):
            raise OSError(ctypes.get_errno(), "the system call filter was refused")


def _file_rules(scratch: str, private: list[Path]) -> Any:
    from landlock import FSAccess, Ruleset

    rules = Ruleset()
    roots = _library_folders()
    # Any other Python's copy of this package holds the solutions too.
    for root in roots:
        for pattern in ("pcakit", "*-packages/pcakit", "python*/*-packages/pcakit"):
            private = private + [copy.resolve() for copy in root.glob(pattern)]
    for root in roots:
        if root.is_dir():  # Python lists a folder to import from it
            rules.allow(root, rules=FSAccess.READ_DIR)
        rules.allow(*_all_except(root, private), rules=FSAccess.READ_FILE)
    if (data := Path(scratch).with_name("data")).exists():
        rules.allow(data.resolve(), rules=FSAccess.READ_DIR | FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.all_file() & ~FSAccess.EXECUTE)
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_FIFO
    rules.allow(scratch, rules=FSAccess.all() & ~(FSAccess.EXECUTE | FSAccess.MAKE_SYM | special))
    return rules


def _library_folders() -> set[Path]:
    folders = [*_SYSTEM_FILES.split(), *site.getsitepackages(), f"{sys.base_prefix}/lib"]
    folders += [sysconfig.get_path("stdlib"), *(p for p in sys.path if p.endswith("-packages"))]
    roots = {Path(folder).resolve() for folder in folders if Path(folder).exists()}
    return roots | {
        real for root in roots if root.name.endswith("-packages") for real in _linked(root)
    }


def _linked(packages: Path) -> Iterator[Path]:
    """Where libraries really are, if their folders or files were installed as symbolic links."""
    for library in packages.iterdir():
        if library.name.startswith("pcakit") or not library.exists():
            continue
        if library.is_symlink():
            yield library.resolve()
        elif library.is_dir():
            sample = next((path for path in library.glob("*") if path.is_file()), None)
            if sample and sample.is_symlink() and sample.resolve().parent.name == library.name:
                yield sample.resolve().parent


def _all_except(path: Path, private: list[Path]) -> Iterator[Path]:
    """Landlock cannot deny, so a folder with something private in it is allowed piece by piece."""
    name = str(path)
    inside = [secret for secret in private if f"{secret}/".startswith(f"{name}/")]
    if not inside:
        yield path
    elif path not in inside:
        for child in path.iterdir():
            if not child.is_symlink():  # its target is judged where it really is
                yield from _all_except(child, inside)


def _call_filter() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _SYSTEM_CALLS.split():
        allow(name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot see clone3's flags. Told that there is no such call, libc uses clone.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, command))
    return calls
