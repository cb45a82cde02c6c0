# A target sees only the headers of what it links, which keeps dependencies pointing one way.

function(muster_set_warnings target)
    target_compile_definitions(${target} PRIVATE QT_NO_FOREACH)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${MUSTER_WERROR}>:-Werror>)
    endif()
endfunction()

# muster_library(<name> SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
function(muster_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    add_library(${name} STATIC ${arg_SOURCES})
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    muster_set_warnings(${name})
endfunction()

# muster_program(<name> SOURCES <file>... LINK <library>...)
function(muster_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    muster_set_warnings(${name})
endfunction()
