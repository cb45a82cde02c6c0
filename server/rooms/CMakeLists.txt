muster_library(muster_rooms
    SOURCES GuessLimiter.cpp Properties.cpp Room.cpp RoomCode.cpp RoomManager.cpp
    PUBLIC muster_common)
