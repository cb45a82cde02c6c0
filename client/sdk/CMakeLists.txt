muster_library(muster_client
    SOURCES
        include/muster/Values.h
    PUBLIC muster_common
    PRIVATE Qt6::Network)
target_include_directories(muster_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
