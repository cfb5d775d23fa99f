"""Compares kernels' CPU time on the exact engine, PoCL and Oclgrind, and fails if a target is missed.

Usage: compare_kernels.py ACCORD_MOCK MOCK_KERNEL_TIMES
"""
import subprocess
import sys

MOST_TIMES_POCL = 25
LEAST_TIMES_AS_FAST_AS_OCLGRIND = 50


def milliseconds(*words):
    lines = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {name: float(time) for name, time in map(str.split, lines)}


def main(mock, times):
    pocl = milliseconds("env", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd", "POCL_DEVICES=basic",
                        times, "20")
    exact = milliseconds(mock, "--quiet", "--kernels", "exact", "--fail-on", "warning", "--", times, "20")
    # With the checks that the engine makes too.
    oclgrind = milliseconds("oclgrind", "--num-threads", "1", "--data-races", times, "1")
    met = True
    for name, time in exact.items():
        slower, faster = time / pocl[name], oclgrind[name] / time
        print(f"{name:>10}: PoCL {pocl[name]:.2f} ms, exact {time:.1f} ms, Oclgrind {oclgrind[name]:.0f} ms; "
              f"{slower:.1f} times PoCL's time, {faster:.0f} times as fast as Oclgrind")
        met = met and slower <= MOST_TIMES_POCL and faster >= LEAST_TIMES_AS_FAST_AS_OCLGRIND
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
