muster_library(muster_admin_server
    SOURCES AdminConnection.cpp AdminPool.cpp AdminServer.cpp LocalListener.cpp NetworkListener.cpp
    PUBLIC muster_runtime muster_remote
    PRIVATE muster_tls)
