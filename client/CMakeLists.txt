add_subdirectory(qt)

if(NOT MUSTER_PROGRAMS)
    return()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(bench)
endif()
add_subdirectory(app)
