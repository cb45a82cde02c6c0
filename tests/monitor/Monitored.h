#pragma once

#include "Driving.h"
#include "MonitorWindow.h"
#include "TestServer.h"

namespace muster::test {

/// A real server with its monitor on the screen.
struct Monitored {
    explicit Monitored(ServerSettings settings = {}) : server(std::move(settings))
    {
        checkModels(window);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        QTRY_COMPARE(label(window, "state"), "Listening on " + server.url());
    }

    TestServer server;
    monitor::MonitorWindow window{server.admin()};
};

} // namespace muster::test
