muster_library(muster_platform
    SOURCES CommandLine.cpp Files.cpp Process.cpp Save.cpp SignalWatcher.cpp
    PUBLIC muster_common)
target_compile_definitions(muster_platform PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")

muster_library(muster_tls
    SOURCES Tls.cpp
    PUBLIC muster_common Qt6::Network
    PRIVATE muster_platform)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    muster_library(muster_epoll SOURCES linux/EpollDispatcher.cpp linux/TimerQueue.cpp PUBLIC muster_common)
endif()

# Server and clients have WebSocket or lack it together, and learn which from muster_tls.
find_package(Qt6 QUIET COMPONENTS WebSockets)
muster_optional(muster_tls WEBSOCKETS FEATURE "WebSocket" PACKAGE qt6-websockets-dev TARGET Qt6::WebSockets)

# muster_use_websockets(<target> <source>...) adds the sources only where Qt WebSockets is installed.
function(muster_use_websockets target)
    if(MUSTER_HAS_WEBSOCKETS)
        find_package(Qt6 REQUIRED COMPONENTS WebSockets)
        target_sources(${target} PRIVATE ${ARGN})
        target_link_libraries(${target} PRIVATE Qt6::WebSockets)
    endif()
endfunction()
