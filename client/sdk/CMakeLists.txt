muster_library(muster_client
    SOURCES
        include/muster/Client.h
        include/muster/Models.h
        include/muster/Values.h
        Client.cpp
        Engine.cpp
        net/QtPlatform.cpp
        net/TcpTransport.cpp
        protocol/Link.cpp
        protocol/Outbox.cpp
        protocol/Protocol.cpp
        protocol/ProtocolInput.cpp
        protocol/Sentences.cpp
        protocol/Session.cpp
        view/Models.cpp
        view/RoomView.cpp
        view/View.cpp
    PUBLIC muster_common
    PRIVATE Qt6::Network)
target_include_directories(muster_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
