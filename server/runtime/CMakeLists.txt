muster_library(muster_server
    SOURCES
        AdminFeed.cpp
        BanStore.cpp
        Commander.cpp
        Dissect.cpp
        Host.cpp
        Inspector.cpp
        LocalAdmin.cpp
        Observer.cpp
        Server.cpp
    PUBLIC muster_net)
set_source_files_properties(Host.cpp PROPERTIES COMPILE_DEFINITIONS MUSTER_VERSION="${PROJECT_VERSION}")
