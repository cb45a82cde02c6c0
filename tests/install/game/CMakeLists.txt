# Another project. It finds an installed Muster or, with -DMUSTER_REPOSITORY=URL, fetches it.
cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

set(PARTS Client Server CACHE STRING "Which of Muster's libraries to use")

if(MUSTER_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(Muster GIT_REPOSITORY ${MUSTER_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(Muster)
    foreach(program muster-server muster-client muster-ctl)
        if(TARGET ${program})
            message(FATAL_ERROR "Muster added ${program} unasked")
        endif()
    endforeach()
else()
    find_package(Muster 1 REQUIRED COMPONENTS ${PARTS})

    # Each installed header compiles alone.
    find_path(MUSTER_INCLUDE muster/Client.h REQUIRED)
    file(GLOB headers RELATIVE ${MUSTER_INCLUDE} ${MUSTER_INCLUDE}/muster/*)
    foreach(header IN LISTS headers)
        file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
        list(APPEND sources ${PROJECT_BINARY_DIR}/${header}.cpp)
    endforeach()
endif()

add_executable(game main.cpp ${sources})
list(TRANSFORM PARTS PREPEND Muster:: OUTPUT_VARIABLE libraries)
target_link_libraries(game PRIVATE ${libraries})

enable_testing()
add_test(NAME game COMMAND game)
add_test(NAME help COMMAND game --help)
add_test(NAME option COMMAND game --port 0 --deck tarot)
set_tests_properties(game help option PROPERTIES TIMEOUT 30)
set_tests_properties(help PROPERTIES PASS_REGULAR_EXPRESSION "--deck <name> +Which cards")
set_tests_properties(option PROPERTIES PASS_REGULAR_EXPRESSION "no deck tarot")
