cmake_minimum_required(VERSION 3.22)
project(Muster VERSION 1.0.0 DESCRIPTION "A game session and lobby server" LANGUAGES CXX)

# Inside another project, Muster is only its two libraries unless it is asked for more.
option(MUSTER_PROGRAMS "Build muster-server, muster-client and the tools" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_WIDGETS "Build the windows (needs Qt Widgets)" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_TESTS "Build the test suites (needs Qt Test)" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_EXAMPLES "Build the example game" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_QT "Build more than the client core, which needs no Qt" ON)
option(MUSTER_SANITIZE "Build with ASan and UBSan" OFF)
option(MUSTER_WERROR "Treat compiler warnings as errors" OFF)

if(MUSTER_TESTS AND NOT MUSTER_PROGRAMS)
    message(FATAL_ERROR "The tests run the programs: turn MUSTER_PROGRAMS on or MUSTER_TESTS off")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(MUSTER_SANITIZE)
    include(cmake/Sanitizers.cmake)
endif()
include(cmake/Targets.cmake)

add_subdirectory(common/wire)
add_subdirectory(client/core)
if(NOT MUSTER_QT)
    return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network)
if(MUSTER_WIDGETS)
    find_package(Qt6 REQUIRED COMPONENTS Widgets)
endif()

include(cmake/Optional.cmake)
include(cmake/Precompiled.cmake)
muster_precompile(muster_headers HEADERS <QAbstractItemModel> <QCoreApplication> <QDebug> <QStringList> <QTimer>)

add_subdirectory(common)
if(MUSTER_PROGRAMS)
    add_subdirectory(monitor)
endif()
add_subdirectory(server)
add_subdirectory(client)

if(MUSTER_INSTALL)
    add_subdirectory(packaging)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(muster_programs)
    foreach(program muster-server muster-server-headless muster-client muster-monitor muster-ctl muster-bench
            muster-bare-relay muster-bench-server)
        if(TARGET ${program})
            add_dependencies(muster_programs ${program})
        endif()
    endforeach()
endif()

if(MUSTER_TESTS)
    enable_testing() # Before the examples, or CTest would not see their tests.
endif()

if(MUSTER_EXAMPLES)
    add_subdirectory(examples)
endif()

if(MUSTER_TESTS)
    add_subdirectory(tests)
    if(MUSTER_INSTALL AND NOT MUSTER_SANITIZE) # Sanitized archives would not link into a plain game.
        add_subdirectory(tests/install)
    endif()
endif()
