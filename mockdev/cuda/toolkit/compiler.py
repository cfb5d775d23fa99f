#!/usr/bin/env python3
"""Compiles CUDA or HIP for Accord's mock device, with clang. The name that it is called by says which.

Kernels become clang's intermediate code, which the object file carries as text. The mock compiles that when a
kernel is first launched.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

TOOLKIT = Path(__file__).resolve().parent.parent
NAME = Path(sys.argv[0]).name
HIP = NAME not in ("nvcc", "accord-cudacc")
CLANG = os.environ.get("ACCORD_CLANG") or (TOOLKIT / "clang.txt").read_text().strip()
LIBRARIES = [f"-L{TOOLKIT / 'lib'}"]

USAGE = f"""Usage: {NAME} [OPTION]... FILE...
Compile and link {"HIP" if HIP else "CUDA"} sources for the mock device. Run the result with accord-mock.

It takes the options of {"hipcc" if HIP else "nvcc"} and of clang, and ignores those that tune GPU code.
Separate compilation of device code is accepted, but a kernel can call only what its own file defines.

Options:
  -c                     compile, and do not link
  -o FILE                write the result to FILE
  -g                     let findings name the lines of host code; kernels always have lines
  -ptx, -cubin, -fatbin, --genco
                         write only the kernels, for cuModuleLoad or hipModuleLoad
  --default-stream per-thread
                         give each host thread a default stream of its own
  -v                     show the commands
  --version              show the version
  -h, --help             show this text

Environment:
  ACCORD_CLANG           the clang to run, of the version that Accord was built with
"""

# nvcc's long names for options that take a value.
SHORT_NAMES = {
    "--output-file": "-o", "--include-path": "-I", "--system-include": "-isystem", "--define-macro": "-D",
    "--undefine-macro": "-U", "--pre-include": "-include", "--library": "-l", "--library-path": "-L",
    "--x": "-x", "--std": "-std", "--optimize": "-O", "--compiler-options": "-Xcompiler",
    "--linker-options": "-Xlinker", "--gpu-architecture": "-arch", "--generate-code": "-gencode",
    "--options-file": "-optf", "--default-stream": "-default-stream", "--dependency-output": "-MF",
    "--dependency-target-name": "-MT",
}
PASSED_WITH_VALUE = {"-I", "-isystem", "-D", "-U", "-include", "-iquote", "-idirafter", "-Xclang", "-mllvm"}
IGNORED_WITH_VALUE = set("""
    -code --gpu-code -ccbin --compiler-bindir -Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options
    -Xfatbin -maxrregcount --maxrregcount -cudart --cudart -rdc --relocatable-device-code -keep-dir --keep-dir
    -t --threads -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad --Werror -diag-suppress
    --diag-suppress --offload-arch --amdgpu-target --cuda-gpu-arch --rocm-path --hip-path --machine -dopt
    --dopt
    """.split())
IGNORED = set("""
    -forward-unknown-to-host-compiler -forward-unknown-to-host-linker -allow-unsupported-compiler -G
    -device-debug -lineinfo -generate-line-info -expt-relaxed-constexpr -expt-extended-lambda -extended-lambda
    -use_fast_math -keep -Wno-deprecated-gpu-targets -restrict -dlto -res-usage -resource-usage
    -munsafe-fp-atomics -fgpu-rdc -fno-gpu-rdc -hip-link -cuda-host-only -default-device
    -device-as-default-execution-space -extra-device-vectorization
    """.split())
MODES = {
    "-c": "object", "-compile": "object", "-dc": "object", "-device-c": "object", "-ptx": "kernels",
    "-cubin": "kernels", "-fatbin": "kernels", "-genco": "kernels", "-dlink": "device link",
    "-device-link": "device link", "-E": "text", "-M": "text", "-MM": "text",
}
# What may follow -Werror, which for clang takes no value.
NVCC_WARNINGS = r"[a-z,-]*(warnings|call|reorder|declarations|launch|this)"
OWN_WITH_VALUE = set(SHORT_NAMES.values()) - {"-O"} | {"-MQ"}


@dataclass
class Job:
    mode: str = "program"
    output: str = ""
    architecture: int = 0
    verbose: bool = False
    at_run_time: bool = False
    language: str = ""  # of the files that follow
    both: list[str] = field(default_factory=list)  # options for host code and for kernels
    host: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # files and libraries, in the linker's order
    sources: dict[str, str] = field(default_factory=dict)  # with their languages

    def take_value(self, name: str, value: str) -> list[str]:
        """Returns further words to read."""
        if name == "-o":
            self.output = value
        elif name == "-x":
            self.language = "gpu" if value in ("cu", "cuda", "hip") else value.replace("none", "")
        elif name in ("-arch", "-gencode"):
            self.architecture = max([self.architecture] + [int(n) for n in re.findall(r"_(\d+)", value)])
        elif name == "-default-stream":
            if value == "per-thread":
                self.both.append(f"-D{'HIP' if HIP else 'CUDA'}_API_PER_THREAD_DEFAULT_STREAM")
        elif name == "-optf":
            return [word for path in value.split(",") for word in shlex.split(Path(path).read_text())]
        elif name == "-Xcompiler":
            return [word for part in re.split(r"(?<!-Wl),", value) for word in part.split()]
        elif name == "-Xlinker":
            self.inputs.append("-Wl," + value)
        elif name in ("-l", "-L"):
            self.inputs += [name + part for part in value.split(",")]
        elif name == "-std":
            self.both.append("-std=" + value)
        elif name in PASSED_WITH_VALUE:
            self.both += [name, value]
        elif name in ("-MF", "-MT", "-MQ"):
            self.host += [name, value]
        return []

    def take_word(self, word: str) -> None:
        flag = word[1:] if word.startswith("--") else word
        if not word.startswith("-"):
            suffix = Path(word).suffix
            plain = {".c": "c", ".cc": "c++", ".cpp": "c++", ".cxx": "c++"}.get(suffix, "")
            for_gpu = suffix in (".cu", ".hip") or (HIP and plain == "c++")
            language = self.language or ("gpu" if for_gpu else plain)
            if language and not re.search(r"\.(o|a|so[.\d]*)$", word):
                self.sources[word] = language
            self.inputs.append(word)
        elif flag in MODES:
            self.mode = MODES[flag]
            self.host += [flag] if self.mode == "text" else []
        elif flag in ("-v", "-verbose"):
            self.verbose = True
        elif flag == "-at-run-time":
            self.mode, self.at_run_time = "kernels", True
        elif flag in IGNORED:
            pass
        elif word.startswith(("-l", "-L", "-Wl,")) or flag in ("-shared", "-rdynamic"):
            self.inputs.append(flag)
        elif re.match(r"-(O|g|M|m|f(?!ast-math|(no-)?(un)?signed-char)|pthread|pg)|--coverage", word):
            self.host.append(word)
        else:
            self.both.append({"--debug": "-g", "--disable-warnings": "-w"}.get(word, word))


def read_job(words: list[str]) -> Job:
    job = Job()
    while words:
        word = words.pop(0).replace("-fgpu-default-stream", "-default-stream")
        name, equals, value = word.partition("=")
        name = SHORT_NAMES.get(name, name)
        if word == "-Werror" and words and re.fullmatch(NVCC_WARNINGS, words[0]):
            words.pop(0)
        elif word.startswith("@"):
            words[:0] = job.take_value("-optf", word[1:])
        elif name == "-O":
            job.host.append("-O" + (value or (words.pop(0) if word != "-O" else "1")))
        elif name in OWN_WITH_VALUE | PASSED_WITH_VALUE | IGNORED_WITH_VALUE:
            if not equals and not words:
                raise ValueError(f"{word} needs a value")
            words[:0] = job.take_value(name, value if equals else words.pop(0))
        else:
            job.take_word(word)
    return job


def run(job: Job, words: list[str]) -> None:
    command = [CLANG, "--driver-mode=g++", "-Qunused-arguments", "-Wno-unknown-warning-option", *words]
    if job.verbose:
        print("#$", shlex.join(command), file=sys.stderr, flush=True)
    subprocess.run(command, check=True)


def gpu_options(job: Job) -> list[str]:
    """For both passes. With a folder to look in, clang does not find a real toolkit."""
    if HIP:
        macros = ["__HIP__", "__HIPCC__", "__HIP_PLATFORM_AMD__"] + ["__HIPCC_RTC__"] * job.at_run_time
    else:
        macros = ["__CUDACC__", "__NVCC__", "__CUDACC_VER_MAJOR__=13", "__CUDACC_VER_MINOR__=0",
                  "__CUDACC_VER_BUILD__=0"] + ["__CUDACC_RTC__"] * job.at_run_time
    macros += ["ACCORD_RUN_TIME_COMPILATION"] * job.at_run_time
    return ["-x", "cuda", f"--cuda-path={TOOLKIT / 'nvvm'}", "-nocudainc", "-nocudalib",
            "--cuda-gpu-arch=sm_80", "-Xclang", "-target-sdk-version=11.5", "-std=c++17", "-U__CUDA_ARCH__",
            *("-D" + macro for macro in macros), "-isystem", str(TOOLKIT / "include"),
            "-include", "hip/hip_runtime.h" if HIP else "cuda_runtime.h", *job.both]


def compile_kernels(job: Job, source: str, output: str) -> None:
    """No pass runs, so that no access moves or goes before the engine has seen it."""
    macro = "__HIP_DEVICE_COMPILE__" if HIP else f"__CUDA_ARCH__={job.architecture or 90}0"
    run(job, [*gpu_options(job), "-D" + macro, "--cuda-device-only", "-S", "-emit-llvm", "-O1",
              "-gline-tables-only", "-fno-discard-value-names", "-fno-strict-aliasing", "-ffp-contract=off",
              "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
              "-Xclang", "-target-feature", "-Xclang", "+ptx70", source, "-o", output])


def compile_source(job: Job, source: str, output: str, scratch: str) -> None:
    language = job.sources[source]
    if language != "gpu":
        both = [word for word in job.both if language != "c" or "++" not in word]
        words = ["-x", language, "-isystem", str(TOOLKIT / "include"), *both]
    else:
        words = [*gpu_options(job), "--cuda-host-only"]
        if job.mode != "text":
            compile_kernels(job, source, f"{scratch}/kernels.ll")
            words += ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", f"{scratch}/kernels.ll"]
    # Valgrind and older debuggers cannot read clang's DWARF 5. A tail call would hide its line from findings.
    words += ["-fdebug-default-version=4", *job.host, "-fno-optimize-sibling-calls"]
    run(job, [*words, *(["-c"] if job.mode != "text" else []), source, *(["-o", output] if output else [])])


def build(job: Job, scratch: str) -> None:
    if job.mode == "device link":  # each object carries its kernels whole, so there is nothing to link
        return run(job, ["-x", "c", "-c", "-fPIC", os.devnull, "-o", job.output or "a_dlink.o"])
    if not job.inputs:
        raise ValueError("no input files")
    if job.mode != "program" and job.output and len(job.sources) > 1:
        raise ValueError("-o names one file, but there are several sources")
    for number, source in enumerate(job.sources):
        stem = Path(source).stem
        if job.mode == "kernels":
            compile_kernels(job, source, job.output or stem + ".ptx")
        elif job.mode == "program":
            compile_source(job, source, f"{scratch}/{number}.o", scratch)
            job.inputs[job.inputs.index(source)] = f"{scratch}/{number}.o"
        else:
            compile_source(job, source, job.output or (stem + ".o" if job.mode == "object" else ""), scratch)
    if job.mode == "program":
        run(job, [*job.host, *(word for word in job.both if word == "-v"), *LIBRARIES, *job.inputs,
                  "-lamdhip64" if HIP else "-lcudart", f"-Wl,-rpath,{TOOLKIT / 'lib'}",
                  "-o", job.output or "a.out"])


def introduce(job: Job) -> None:
    """What CMake reads from a verbose compiler."""
    if HIP:
        job.both += ["-v"] if job.inputs else []
        lines = [f"Found HIP installation: {TOOLKIT}, version 6.3.0", "default -target-cpu gfx90a "]
    else:
        lines = [f"#$ TOP={TOOLKIT}", f"#$ NVVMIR_LIBRARY_DIR={TOOLKIT}/nvvm/libdevice",
                 f"#$ INCLUDES={shlex.quote(f'-I{TOOLKIT}/include')}",
                 f"#$ LIBRARIES={shlex.join(LIBRARIES)}",
                 f"#$ default -arch compute_{job.architecture or 90}"]
    print("\n".join(lines), file=sys.stderr, flush=True)


def main(words: list[str]) -> int:
    if {"-h", "--help"} & set(words):
        print(USAGE, end="")
        return 0
    if {"-V", "--version"} & set(words):
        # Build systems know a compiler by these words.
        print("Accord's stand-in for " + ("hipcc\nHIP version: 6.3.0" if HIP else
              "nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.0"))
        return 0
    try:
        job = read_job(words)
        if job.verbose:
            introduce(job)
            if not job.inputs:
                return 0
        with tempfile.TemporaryDirectory(prefix="accord-") as scratch:
            build(job, scratch)
    except subprocess.CalledProcessError:
        return 1
    except (OSError, ValueError) as error:
        print(f"{NAME}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
