muster_library(muster_cluster
    SOURCES
        Cluster.cpp
        Directory.cpp
        Matchmaker.cpp
        Membership.cpp
        NodeLink.cpp
        Peers.cpp
        SharedBans.cpp
        TunnelEntrances.cpp
        TunnelExits.cpp
        Visit.cpp
        Visitors.cpp
        Visits.cpp
    PUBLIC muster_core)
