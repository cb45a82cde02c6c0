muster_library(muster_test_support
    SOURCES CuttableProxy.cpp Peer.cpp ServerProcess.cpp TestServer.cpp VirtualServer.cpp WebSocketFrames.cpp
    PUBLIC muster_runtime Qt6::Test)
target_compile_definitions(muster_test_support PRIVATE MUSTER_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")

muster_library(muster_certificates SOURCES Certificates.cpp PUBLIC Qt6::Network)
target_link_libraries(muster_test_support PUBLIC muster_certificates)
