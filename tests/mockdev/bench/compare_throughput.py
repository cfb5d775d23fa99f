"""Measures small commands a second on the mock and on PoCL, in interleaved rounds.

Usage: compare_throughput.py ACCORD_MOCK THROUGHPUT [rounds]
"""
import os
import statistics
import subprocess
import sys


def measure(*words):
    rate, _, memory, _ = subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE,
                                        text=True).stdout.split()
    return float(rate), int(memory) / 1024


def main(mock, throughput, rounds="5"):
    pocl = ["env", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd"]
    drivers = {"mock": [mock, "--quiet", "--"],
               "PoCL pthread": [*pocl, "POCL_DEVICES=pthread"],
               "PoCL basic": [*pocl, "POCL_DEVICES=basic"]}
    print(f"load {os.getloadavg()[0]:.2f}; commands a second, median of {rounds} rounds, a wait every 100")
    for load in ("transfers", "events", "kernels"):
        rates = {name: [] for name in drivers}
        for _ in range(int(rounds)):
            for name, start in drivers.items():
                rates[name].append(measure(*start, throughput, load, 100_000)[0])
        print(f"{load:>10}:", "; ".join(f"{name} {statistics.median(rates[name]):,.0f}" for name in drivers))
    print("the mock with no wait before the end")
    for load in ("transfers", "events"):
        for commands in (1_000_000, 10_000_000):
            rate, memory = measure(*drivers["mock"], throughput, load, commands, 0)
            print(f"{load:>10}: {commands:>10,} commands, {1e9 / rate:.0f} ns each, peak {memory:.1f} MiB")
    print(f"load {os.getloadavg()[0]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
