muster_library(muster_server
    SOURCES include/muster/Server.h include/muster/TestRoom.h Server.cpp TestRoom.cpp
    PUBLIC muster_rooms
    PRIVATE muster_server_app)
target_include_directories(muster_server PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

muster_public_library(Server LINK muster_server HEADERS server/sdk server/rooms common/api common/wire)
