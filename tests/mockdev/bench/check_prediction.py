"""Compares the H100 profile's virtual times with those measured on the GPU.

Usage: check_prediction.py ACCORD_MOCK PIPELINES [fit|held-out] [smallest size in bytes]

h100.csv holds microseconds from three runs of the pipelines program on an H100 80GB HBM3.
"""
import csv
import pathlib
import statistics
import subprocess
import sys

TOLERANCE = 0.15


def key(row):
    return row["set"], row["steps"], int(row["bytes"]), int(row["streams"]), int(row["chunks"])


def main(mock, pipelines, which="held-out", *smallest):
    with open(pathlib.Path(__file__).with_name("h100.csv")) as file:
        measured = {key(row): statistics.median(float(row[f"run{i}"]) for i in (1, 2, 3))
                    for row in csv.DictReader(file)}
    output = subprocess.run([mock, "--quiet", "--profile", "h100", "--", pipelines, which, *smallest],
                            check=True, stdout=subprocess.PIPE, text=True).stdout
    errors = []
    for row in csv.DictReader(output.splitlines()):
        predicted, real = float(row["microseconds"]), measured[key(row)]
        errors.append(abs(predicted / real - 1))
        print("{1:>4} {2:>10} B, {3} streams, {4} chunks:".format(*key(row)),
              f"measured {real:9.1f} us, predicted {predicted:9.1f} us, {predicted / real - 1:+6.1%}")
    within = sum(error <= TOLERANCE for error in errors)
    print(f"{within} of {len(errors)} within {TOLERANCE:.0%};",
          f"median error {statistics.median(errors):.1%}, largest {max(errors):.1%}")
    return 0 if within == len(errors) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
