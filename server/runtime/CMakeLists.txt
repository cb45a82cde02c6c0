muster_library(muster_runtime
    SOURCES
        AdminFeed.cpp
        BanStore.cpp
        ClusterDriver.cpp
        Commander.cpp
        Host.cpp
        Inspector.cpp
        LocalAdmin.cpp
        LogCategories.cpp
        NatsBus.cpp
        Observer.cpp
        ServerThread.cpp
    PUBLIC muster_net muster_cluster
    PRIVATE muster_cli)
muster_optional(muster_runtime NATS FEATURE "clustering" PACKAGE libnats-dev PKG_CONFIG libnats)
if(MUSTER_HAS_NATS)
    target_sources(muster_runtime PRIVATE NatsConnection.cpp)
endif()
set_source_files_properties(Host.cpp PROPERTIES COMPILE_DEFINITIONS MUSTER_VERSION="${PROJECT_VERSION}")
