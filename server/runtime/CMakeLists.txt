muster_library(muster_server
    SOURCES
        AdminFeed.cpp
        BanStore.cpp
        ClusterDriver.cpp
        Commander.cpp
        Dissect.cpp
        Host.cpp
        Inspector.cpp
        LocalAdmin.cpp
        NatsBus.cpp
        Observer.cpp
        Server.cpp
    PUBLIC muster_net muster_cluster)
muster_optional(muster_server NATS FEATURE "clustering" PACKAGE libnats-dev PKG_CONFIG libnats)
set_source_files_properties(Host.cpp PROPERTIES COMPILE_DEFINITIONS MUSTER_VERSION="${PROJECT_VERSION}")
