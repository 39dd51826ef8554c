# Functions that install what is missing and build. Sourced by the other scripts.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  g++ gfortran cmake ninja-build patchelf pkg-config
  libboost-dev libcereal-dev libcli11-dev libcsv-dev libhwy-dev libopenblas-dev
  librandom123-dev libspdlog-dev libtomlplusplus-dev nlohmann-json3-dev
  libarmadillo-dev libarpack2-dev libsuitesparse-dev libjs-chart.js libkissfft-dev libxxhash-dev
  libcpp-httplib-dev libexpat1-dev libmagic-dev libmatio-dev libxlsxwriter-dev libzip-dev zlib1g-dev
  libdnnl-dev libisal-dev libclblast-dev ocl-icd-opencl-dev opencl-clhpp-headers
)

say() {
  echo "viaduct: $*" >&2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so these must be installed by hand: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "ask an administrator to run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  quietly "${apt[@]}" update
  quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# Sets mpi_home: the site's MPI, else conda-forge's MPICH, which can spawn, else Debian's (empty).
choose_mpi() {
  mpi_home=${VIADUCT_MPI_HOME-$root/build/mpich}
  if [[ ! -v VIADUCT_MPI_HOME && ! -x $mpi_home/bin/mpiexec ]]; then
    local conda
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    conda=${conda:-${MAMBA_EXE:-${CONDA_EXE:-}}}
    if [[ -n $conda ]]; then
      say "installing MPICH from conda-forge into build/mpich"
      # Later versions of UCX time the processor's clock for 0.4 s at the start of every process.
      quietly "$conda" create --yes --prefix "$mpi_home" --override-channels --channel conda-forge \
        'mpich>=5,<6' 'ucx<1.21' || say "that failed, so Debian's MPICH will serve"
    fi
    [[ -x $mpi_home/bin/mpiexec ]] || mpi_home=
  fi
  [[ -n $mpi_home ]] || install_packages mpich libmpich-dev
}

# Sets mpi_home: the site's Open MPI, else Debian's.
choose_open_mpi() {
  [[ -v VIADUCT_MPI_HOME ]] || install_packages openmpi-bin libopenmpi-dev
  mpi_home=${VIADUCT_MPI_HOME-/usr/lib/$(g++ -print-multiarch)/openmpi}
}

# build PRESET
build() {
  local preset=$1 stamp=$root/build/configured
  [[ $preset == release || $preset == test ]] || stamp=$root/build/$preset/configured
  install_packages "${build_packages[@]}"
  if [[ $preset == open-mpi ]]; then choose_open_mpi; else choose_mpi; fi
  # The test preset is the release one and more, so it serves both.
  if ! grep -qsxF -e "$preset $mpi_home" -e "test $mpi_home" "$stamp"; then
    say "building; the first time takes a few minutes"
    quietly cmake -S "$root" --preset "$preset" "-DVIADUCT_MPI_HOME=$mpi_home"
    echo "$preset $mpi_home" >"$stamp"
  fi
  if [[ -t 2 ]]; then
    (cd "$root" && cmake --build --preset "$preset" >&2)
  else
    (cd "$root" && quietly cmake --build --preset "$preset")
  fi
}
