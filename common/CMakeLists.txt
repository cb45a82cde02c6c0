muster_library(muster_common
    SOURCES
        include/muster/Rooms.h
        include/muster/Types.h
        admin/Admin.h
        admin/Dissect.cpp
        admin/Event.cpp
        util/Endpoint.cpp
        util/Text.cpp
        util/Units.cpp
        util/Vocabulary.h
        wire/Codec.cpp
        wire/PacketReader.cpp
        wire/ReplayLog.cpp
    PUBLIC Qt6::Core)
target_include_directories(muster_common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

muster_library(muster_cli
    SOURCES cli/CommandLine.cpp cli/Files.cpp cli/Process.cpp cli/Save.cpp cli/SignalWatcher.cpp
    PUBLIC muster_common)
target_compile_definitions(muster_cli PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")

add_subdirectory(jwt)
add_subdirectory(net)
add_subdirectory(remote)
if(MUSTER_WIDGETS)
    add_subdirectory(widgets)
endif()
