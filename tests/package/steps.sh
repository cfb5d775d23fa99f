#!/usr/bin/env bash
# The steps of ci/package, which sets $projects to a copy of this folder and $work to a scratch folder.
: "${projects:?}" "${work:?}"

fail() {
  echo "package: $*" >&2
  exit 1
}

# Runs a command, keeps what it prints in $work/log, and shows that only if the command fails.
quietly() {
  "$@" >"$work/log" 2>&1 || {
    cat "$work/log" >&2
    fail "failed: $*"
  }
}

# printed PATTERN: a line from the last command must match.
printed() {
  grep -qE -- "$1" "$work/log" || {
    cat "$work/log" >&2
    fail "no line matches '$1'"
  }
}

# refused PATTERN COMMAND...: the command must fail, and say why.
refused() {
  if "${@:2}" >"$work/log" 2>&1; then fail "should have failed: ${*:2}"; fi
  printed "$1"
}

# build PROJECT FOLDER [CMAKE OPTION...]
build() {
  quietly cmake -G Ninja -S "$projects/$1" -B "$work/$2" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:3}"
  quietly cmake --build "$work/$2"
}

# Open MPI reads these. CI may run as root, on fewer cores than ranks, and without a network.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm=isolated

run_c_clients() {
  quietly "$1/c_client"
  printed '^22 on opencl_cpu_pocl$'
  # Both ranks meet on one device, and on an empty kernel cache.
  ACCORD_CACHE=$(mktemp -d -p "$work") quietly mpiexec -n 2 "$1/mpi_client"
  printed '^sum 33, devices 1$'
}

run_fortran_client() {
  quietly "$1/fortran_client"
  printed '^14 and 21$'
}

# run_suite PREFIX BACKEND
run_suite() {
  quietly "$1/bin/accord-check" --backend "$2" --only 'MEMSET-FILLS-BYTES' --json "$work/report.json"
  quietly cat "$work/report.json"
  printed '"verdict": "pass"'
}

# check_prefix PREFIX NAME: the clients and the tools, with nothing but that prefix to go by.
check_prefix() {
  local prefix=$1 c=$2-c fortran=$2-fortran
  # One language each, since find_package must not need another.
  build clients "$c" -DLANGUAGES=C -DCMAKE_PREFIX_PATH="$prefix"
  build clients "$fortran" -DLANGUAGES=Fortran -DCMAKE_PREFIX_PATH="$prefix"
  quietly ldd "$work/$c/c_client"
  grep -qF "libaccord.so.0 => $prefix/" "$work/log" || fail "the client does not load libaccord from $prefix"
  run_c_clients "$work/$c"
  run_fortran_client "$work/$fortran"
  run_suite "$prefix" opencl_cpu_pocl

  ACCORD_BACKEND=auto ACCORD_VERBOSE=1 quietly "$prefix/bin/accord-mock" --profile two-gpus -- \
    mpiexec -n 2 "$work/$c/mpi_client"
  printed '^sum 33, devices 2$'
  printed 'accord.*device 0'
  printed 'accord.*device 1'
}

# check_manual PREFIX: each link of the installed manual leads somewhere, and each tool has its man page.
check_manual() {
  local page link tool
  while IFS= read -r page; do
    while IFS= read -r link; do
      [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link, which is not installed"
    done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
  done < <(find "$1/share/doc/accord" -name '*.md')
  quietly cat "$1/share/doc/accord/docs/check/contract.md"
  for tool in "$1"/bin/*; do
    quietly cat "$1/share/man/man1/$(basename "$tool").1"
    printed '^\\fB\\-' # An option's entry.
  done
}

check_static_library() {
  build clients static -DLANGUAGES='C;CXX' -DCMAKE_PREFIX_PATH="$1"
  quietly "$work/static/static_client"
  printed '^22 on opencl_cpu_pocl$'
}

check_pkg_config() {
  local folder flags
  folder=$(dirname "$(find "$1" -name accord.pc)")
  # Without -r, read takes the backslashes with which pkg-config protects blanks.
  # shellcheck disable=SC2162
  read -a flags < <(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs accord)
  quietly cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$projects"/clients/{c_client,product}.c "${flags[@]}" \
    -o "$work/by_pkg_config"
  LD_LIBRARY_PATH=$folder/.. quietly "$work/by_pkg_config"
  printed '^22 on opencl_cpu_pocl$'
}

check_stand_in() {
  local stand_in=$1/share/accord/libxstream
  # Accord's own prefix must not offer it. The last option hides any real one that this machine has.
  refused 'provided by "libxstream"' cmake -G Ninja -S "$projects/cp2k_like" -B "$work/shadow" \
    -DCMAKE_PREFIX_PATH="$1" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF
  build cp2k_like cp2k -DCMAKE_PREFIX_PATH="$stand_in"
  quietly "$work/cp2k/src/miniapp"
  printed '^11$'
  refused usage "$stand_in/empty-header" kernels.cl

  ACCORD_GRID=device quietly "$work/cp2k/src/grids"
  printed '^point 3, element 3, 2 tasks$'
  # On a CPU, CP2K's own code is the default.
  quietly "$work/cp2k/src/grids"
  printed '^integrated on the host$'
  printed ', 0 tasks$'
  ACCORD_PW=device quietly "$work/cp2k/src/waves"
  printed '^4 and 2, 1 on the device$'
  quietly "$work/cp2k/src/waves"
  printed '^4 and 2, 0 on the device$'
  build cp2k_like on-host -DCMAKE_PREFIX_PATH="$stand_in" -DACCORD_CP2K_GRID=OFF -DACCORD_CP2K_PW=OFF
  for part in grids waves; do
    quietly "$work/on-host/src/$part"
    printed '^built without'
  done
}

# check_dbcsr FOLDER CMAKE OPTION...: LIBSMM's thread safety must follow DBCSR's use of OpenMP.
check_dbcsr() {
  local openmp
  for openmp in 0 1; do
    build dbcsr_like "$@" -DUSE_OPENMP=$openmp
    quietly "$work/$1/program"
    printed "^devices 1, thread safe $openmp\$"
  done
}

check_dbcsr_routes() {
  check_dbcsr by-file -DCMAKE_PROJECT_dbcsr_INCLUDE="$1/share/accord/dbcsr.cmake"
  refused 'USE_ACCEL=cuda builds another backend' cmake "$work/by-file" -DUSE_ACCEL=cuda
  check_dbcsr by-lookup -DUSE_ACCEL=opencl -DCMAKE_PREFIX_PATH="$1/share/accord/libxstream"
  check_dbcsr by-lookup -DBY_FUNCTION=ON
}
