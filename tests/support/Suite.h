#pragma once

#include <QCoreApplication>
#include <QTest>

#include <map>

namespace muster::test {

/// The suites of this program, each with its `main`.
std::map<QString, int (*)(int, char **)> &suites();

template <typename Suite, typename Application>
int runSuite(int argc, char **argv)
{
    const Application application(argc, argv);
    Suite suite;
    return QTest::qExec(&suite, argc, argv);
}

} // namespace muster::test

/// In place of QTEST_MAIN, so that suites can share a program.
#define MUSTER_SUITE(Suite, Application)                                                                     \
    [[maybe_unused]] const bool listed##Suite =                                                              \
        muster::test::suites().emplace(#Suite, muster::test::runSuite<Suite, Application>).second;
