muster_library(muster_test_support
    SOURCES
        Certificates.cpp
        CuttableProxy.cpp
        Peer.cpp
        ServerProcess.cpp
        TestServer.cpp
        VirtualServer.cpp
        WebSocketFrames.cpp
        $<$<BOOL:${UNIX}>:Ctl.cpp>
    HEADERS muster_test_headers
    PUBLIC muster_server_app Qt6::Test)

muster_library(muster_suite_main SOURCES SuiteMain.cpp HEADERS muster_test_headers PUBLIC Qt6::Test)
