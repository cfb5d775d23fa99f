"""accord-bench as a user runs it. Arguments: the program, a backend with planted faults, and a class."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BENCH, FAULTY = sys.argv[1:3]
REFERENCE = "opencl_cpu_pocl"


class BenchRuns(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def bench(self, *arguments):
        quick = ["--products", "64", "--warm-up", "0", "--rounds", "3", "--json", self.folder / "out.json"]
        return subprocess.run([BENCH, *quick, *arguments], capture_output=True, text=True, check=False)

    def report(self):
        report = json.loads((self.folder / "out.json").read_text())
        return report, {row["id"]: row for row in report["rows"]}


class GridTest(BenchRuns):
    def test_grids_and_transforms_give_checked_figures(self):
        run = self.bench("--backend", REFERENCE, "--only", "pw/[fb][oa]*",
                         "grid/list 1 SR", "grid/forces 1 SR")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        _, rows = self.report()
        self.assertEqual([row["unit"] for row in rows.values()], ["ms"] * 6)
        result = rows["pw/forward 16"]["results"][0]
        self.assertAlmostEqual(result["value"], 1e3 * statistics.median(result["seconds"]))


class BenchTest(BenchRuns):
    def test_every_kind_of_workload_gives_a_checked_figure(self):
        run = self.bench("--backend", REFERENCE, "--only", "calls", "hot/13x5*", "DBM/mix", "first")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        _, rows = self.report()
        self.assertEqual(len(rows), 11)
        for name, row in rows.items():
            self.assertGreater(row["results"][0]["value"], 0, name)
            self.assertIn(name, run.stdout)
        stack = rows["hot/13x5x13"]
        result = stack["results"][0]
        operations = 2 * 13 * 5 * 13
        self.assertAlmostEqual(result["value"], 64 * operations / statistics.median(result["seconds"]) / 1e9)
        copy = rows["calls/device copy"]["results"][0]["value"]
        # 64 products draw both blocks of A and of B, and all four of C, which is read and written.
        traffic = 8 * (2 * 13 * 13 + 2 * 5 * 13 + 2 * 4 * 13 * 5)
        self.assertAlmostEqual(stack["bound"] / (2 * copy * 64 * operations / traffic), 1)

    def test_a_recording_is_checked_and_timed(self):
        recording = Path(__file__).parents[2] / "conformance/suite/recordings/dbm-mixed-blocks.recording"
        run = self.bench("--backend", REFERENCE, "--replay", recording)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        _, rows = self.report()
        self.assertEqual(list(rows), ["replay/dbm-mixed-blocks.recording"])
        seconds = rows["replay/dbm-mixed-blocks.recording"]["results"][0]["seconds"]
        self.assertEqual([time > 0 for time in seconds], [True] * 3)
        run = self.bench("--backend", REFERENCE, "--replay", __file__)
        self.assertEqual(run.returncode, 2)
        self.assertIn("bench_test.py:1: this is not a recording", run.stderr)

    def test_a_replay_with_declined_stacks_has_no_time(self):
        recording = Path(__file__).parents[2] / "conformance/suite/recordings/dbcsr-mixed-blocks.recording"
        run = self.bench("--backend", FAULTY, "--replay", recording)
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        _, rows = self.report()
        failure = rows["replay/" + recording.name]["results"][0]["failure"]
        self.assertRegex(failure, r"^declined \d+ launches$")

    def test_a_fault_costs_one_figure_and_ratios_follow_the_times(self):
        odd_name = shutil.copy(FAULTY, self.folder / "<a&b>.so")
        plot = self.folder / "out.svg"
        run = self.bench("--backend", odd_name, "--backend", REFERENCE, "--plot", plot,
                         "--only", "cold/?x?x?", "cold/13x13x13")
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        report, rows = self.report()
        failures = [row["results"][0].get("failure") for row in rows.values()]
        self.assertEqual(failures, ["crashed (Aborted)", "declined (-1)", "wrong result", None, None])
        self.assertIsNone(rows["cold/6x6x6"]["ratio"])
        timed = [rows["cold/9x9x9"], rows["cold/13x13x13"]]
        for row in timed:
            self.assertAlmostEqual(row["ratio"], row["results"][0]["value"] / row["results"][1]["value"])
        self.assertGreaterEqual(min(timed[0]["results"][0]["seconds"]), 0.1)
        mean = math.sqrt(timed[0]["ratio"] * timed[1]["ratio"])
        self.assertAlmostEqual(report["groups"][0]["geometric_mean"], mean)
        self.assertIn("Speed of <a&b>,", "".join(ElementTree.parse(plot).getroot().itertext()))

    def test_bad_usage_is_named_before_any_work(self):
        for arguments, message in [
            ([], "--backend is required"),
            (["--backend", "./missing.so"], "cannot use the backend ./missing.so"),
            (["--backend", "cuda"], REFERENCE),
            (["--backend", REFERENCE, "--device", "9"], "no device 9"),
            (["--backend", REFERENCE, "--only", "warm"], 'no workload matches "warm"'),
            (["--backend", REFERENCE, "--plot", self.folder / "out.svg"], "need a second --backend"),
            (["--backend", REFERENCE, "--seed", "x"], "--seed"),
            (["--backend", REFERENCE, "--timeout", "nan"], "--timeout"),
            (["--backend", REFERENCE, "--plot", ""], "--plot was given an empty value"),
            (["--backend", REFERENCE] * 2 + ["--plot", f"{self.folder}/./out.json"], "name the same file"),
        ]:
            run = self.bench(*arguments)
            self.assertEqual((run.returncode, run.stdout), (2, ""), arguments)
            self.assertIn(message, run.stderr)

    def test_the_seed_chooses_the_random_shapes(self):
        first, again, other = (self.bench("--list", "--only", "random", "--seed", s).stdout for s in "112")
        self.assertEqual(len(set(first.split())), 20)
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        ten, padded = (self.bench("--list", "--only", "random", "--seed", s).stdout for s in ("10", "010"))
        self.assertEqual(ten, padded)

    def test_a_closed_pipe_does_not_cost_the_report(self):
        read_end, write_end = os.pipe()
        os.close(read_end)
        words = [BENCH, "--backend", REFERENCE, "--only", "calls/record*", "--json", self.folder / "out.json"]
        self.assertEqual(subprocess.run(words, stdout=write_end, stderr=write_end).returncode, 0)
        os.close(write_end)
        self.assertEqual(list(self.report()[1]), ["calls/record and wait"])

    def test_nothing_outlives_a_timeout_or_a_kill(self):
        # The backend's helper holds stderr open, so that reading it to its end waits for that process too.
        words = [BENCH, "--backend", FAULTY, "--products", "64", "--only", "cold/23x23x23"]
        timed_out = subprocess.run([*words, "--timeout", "5"], capture_output=True, text=True, timeout=300)
        self.assertIn("no answer in 5 s", timed_out.stdout)
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            self.assertIn(b"hanging\n", iter(process.stderr.readline, b""))
            process.kill()
            process.communicate(timeout=300)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
