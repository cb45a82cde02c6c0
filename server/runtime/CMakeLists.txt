muster_library(muster_server
    SOURCES AdminFeed.cpp Host.cpp LocalAdmin.cpp Server.cpp
    PUBLIC muster_net)
