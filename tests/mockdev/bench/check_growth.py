"""Runs each load of mock_growth at one size and at ten times that, and compares the costs.

CPU time and peak memory may grow twelvefold. Where nothing stays live, memory may not grow at all. Every run
has a small stack, so that recursion along a chain would crash.
"""
import argparse
import resource
import subprocess
import sys

MOST_GROWTH = 12
FLAT_SLACK_KIB = 4096
STACK_BYTES = 512 << 10
# More than twice the profiles' backlog of commands, so that a flat load has reached its full memory.
FLAT_SIZE = 40_000
LIVE_SIZE = 2_000
# Other processes add CPU time through the caches, so a load that seems too slow is tried again.
TRIES = 5


def cost(args, load, profile, size):
    words = [args.accord_mock, "--quiet", "--timeout", "60", "--fail-on", "warning", "--profile", profile]
    words += ["--", args.mock_growth, load, str(size)]
    run = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True)
    seconds, kib = run.stdout.split()
    return float(seconds), int(kib)


def holds(args, load, profile, kind):
    size = FLAT_SIZE if kind == "flat" else LIVE_SIZE
    cost(args, load, profile, 1)  # fills the kernel cache
    for _ in range(TRIES):
        small_seconds, small_kib = cost(args, load, profile, size)
        seconds, kib = cost(args, load, profile, 10 * size)
        if args.memory_only or seconds <= MOST_GROWTH * small_seconds:
            break
    good = kib <= (small_kib + FLAT_SLACK_KIB if kind == "flat" else MOST_GROWTH * small_kib)
    good = good and (args.memory_only or seconds <= MOST_GROWTH * small_seconds)
    print(f"{load:26} {size:6} {small_seconds:6.3f} s x{seconds / small_seconds:5.1f} "
          f"{small_kib / 1024:6.1f} MiB x{kib / small_kib:5.2f} {'' if good else 'TOO MUCH'}", flush=True)
    return good


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accord_mock")
    parser.add_argument("mock_growth")
    parser.add_argument("loads", nargs="*", help="all by default")
    parser.add_argument("--memory-only", action="store_true", help="leave out CPU time, which is noisy")
    args = parser.parse_args()
    listed = subprocess.run([args.mock_growth], check=True, stdout=subprocess.PIPE, text=True).stdout
    loads = {line.split()[0]: line.split() for line in listed.splitlines()}
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    return 0 if all([holds(args, *loads[name]) for name in args.loads or loads]) else 1


if __name__ == "__main__":
    sys.exit(main())
