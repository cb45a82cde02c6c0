muster_plain_library(muster_wire SOURCES PacketReader.cpp ReplayLog.cpp Utf8.cpp)
target_include_directories(muster_wire PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
