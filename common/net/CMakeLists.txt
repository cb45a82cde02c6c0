muster_library(muster_tls
    SOURCES Tls.cpp
    PUBLIC muster_common Qt6::Network
    PRIVATE muster_cli)
