# Spack's modules exist only inside Spack.
# mypy: disable-error-code="import, misc"
from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version, when
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Accord(CMakePackage):
    """An OpenCL library for CP2K's offload runtime and DBCSR's ACC and LIBSMM interfaces, with a
    conformance suite and a mock device."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("tools", default=True, description="Build accord-check, accord-mock and the other tools")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("help2man", type="build")
    depends_on("opencl@1.2:")
    depends_on("opencl-clhpp", type="build")

    with when("+tools"):
        depends_on("boost@1.74: +context")
        depends_on("cli11@2.1:")
        depends_on("elfutils")
        depends_on("fmt@9: +pic")
        depends_on("googletest@1.12: +gmock")
        depends_on("nlohmann-json@3.11:")
        depends_on("opencl@3:")
        depends_on("tomlplusplus@3.3:")
        depends_on("utfcpp")

    conflicts("%gcc@:11", msg="Accord needs GCC 12 or later")
    conflicts("%clang@:13", msg="Accord needs Clang 14 or later")

    def cmake_args(self) -> "list[str]":
        return [self.define_from_variant("ACCORD_TOOLS", "tools"), self.define("BUILD_TESTING", False)]
