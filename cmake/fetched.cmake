# The five small libraries that conda-forge lacks, from their makers.

include(FetchContent)

# The source is unpacked into fetched/NAME, and its own build is not used.
macro(viaduct_fetch name)
  FetchContent_Declare(${name} ${ARGN} SOURCE_DIR ${PROJECT_BINARY_DIR}/fetched/${name}
                       SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

viaduct_fetch(chart
  URL https://github.com/chartjs/Chart.js/releases/download/v3.9.1/chart.js-3.9.1.tgz)
viaduct_fetch(kissfft
  URL https://github.com/mborgerding/kissfft/archive/refs/tags/131.1.0.tar.gz
  URL_HASH SHA256=76c1aac87ddb7258f34b08a13f0eebf9e53afa299857568346aa5c82bcafaf1a)
viaduct_fetch(libcsv
  URL https://github.com/rgamble/libcsv/archive/b1d5212831842ee5869d99bc208a21837e4037d5.tar.gz)
viaduct_fetch(libxlsxwriter
  URL https://github.com/jmcnamara/libxlsxwriter/archive/refs/tags/RELEASE_1.1.4.tar.gz)
viaduct_fetch(random123
  URL https://github.com/DEShawResearch/random123/archive/refs/tags/v1.14.0.tar.gz
  URL_HASH SHA256=effafd8656b18030b2a5b995cd3650c51a7c45052e6e1c21e48b9fa7a59d926e)

set(VIADUCT_CHART_JS ${chart_SOURCE_DIR}/dist/chart.min.js)
include_directories(SYSTEM ${kissfft_SOURCE_DIR}/.. ${libcsv_SOURCE_DIR} ${random123_SOURCE_DIR}/include)
enable_language(C)
add_library(csv STATIC ${libcsv_SOURCE_DIR}/libcsv.c)

find_package(ZLIB REQUIRED)
set(xlsx ${libxlsxwriter_SOURCE_DIR})
file(GLOB xlsx_sources ${xlsx}/src/*.c)
add_library(xlsxwriter STATIC ${xlsx_sources} ${xlsx}/third_party/minizip/ioapi.c
            ${xlsx}/third_party/minizip/zip.c ${xlsx}/third_party/tmpfileplus/tmpfileplus.c)
target_compile_definitions(xlsxwriter PRIVATE NOCRYPT NOUNCRYPT USE_NO_MD5)
target_include_directories(xlsxwriter SYSTEM PUBLIC ${xlsx}/include)
target_link_libraries(xlsxwriter PRIVATE ZLIB::ZLIB)
