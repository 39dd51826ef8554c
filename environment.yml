# All that a build needs, for a user without root: see docs/installing.md.
name: viaduct
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=13
  - gxx=13
  - gfortran=13
  - cmake>=3.25
  - ninja
  - pkg-config
  - mpich>=5,<6
  - ucx<1.21 # later versions add 0.4 s to the start of every process
  - armadillo
  - arpack=*=nompi*
  - cereal
  - cli11<2.4
  - cpp-httplib
  - expat
  - fmt<11
  - isa-l
  - libboost-devel
  - libhwy
  - libiconv
  - libmagic
  - libmatio
  - libzip
  - nlohmann_json
  - openblas
  - spdlog
  - suitesparse
  - tomlplusplus
  - xxhash
  - zlib
  # Networks on the processor
  - onednn=2.*=omp*
  # OpenCL
  - clblast
  - clhpp
  - ocl-icd
  # The Python module
  - python=3.12 # as in CMakePresets.json
  - numpy
