"""Measures small commands a second on the mock and on PoCL, in interleaved rounds.

Usage: compare_throughput.py ACCORD_MOCK THROUGHPUT [rounds]
"""
import os
import statistics
import subprocess
import sys


def measure(*words):
    """Commands a second, commands a second of CPU time, and MiB."""
    fields = subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE,
                            text=True).stdout.split()
    return float(fields[0]), float(fields[2]), int(fields[4]) / 1024


def main(mock, throughput, rounds="5"):
    pocl = ["env", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd"]
    drivers = {"mock": [mock, "--quiet", "--"],
               "mock --no-hazards": [mock, "--quiet", "--no-hazards", "--"],
               "PoCL pthread": [*pocl, "POCL_DEVICES=pthread"],
               "PoCL basic": [*pocl, "POCL_DEVICES=basic"]}
    print(f"load {os.getloadavg()[0]:.2f}; median of {rounds} rounds, a wait every 100 commands")
    for load in ("transfers", "events", "kernels"):
        results = {name: [] for name in drivers}
        for _ in range(int(rounds)):
            for name, start in drivers.items():
                results[name].append(measure(*start, throughput, load, 100_000))
        for name, samples in results.items():
            wall, cpu, _ = (statistics.median(column) for column in zip(*samples))
            print(f"{load:>10} {name:>18}: {wall:>10,.0f} a second, {cpu:>10,.0f} a CPU second")
    print("the mock with no wait before the end")
    for commands in (1_000_000, 10_000_000):
        _, cpu, memory = measure(*drivers["mock"], throughput, "transfers", commands, 0)
        print(f"{commands:>10,} transfers: {1e9 / cpu:.0f} ns of CPU time each, peak {memory:.1f} MiB")
    print(f"load {os.getloadavg()[0]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
