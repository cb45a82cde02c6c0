#include "Suite.h"

#include <cstdio>

std::map<QString, int (*)(int, char **)> &muster::test::suites()
{
    static std::map<QString, int (*)(int, char **)> all;
    return all;
}

int main(int argc, char **argv)
{
    const auto &suites = muster::test::suites();
    if (const auto suite = suites.find(argc > 1 ? argv[1] : ""); suite != suites.end()) {
        argv[1] = argv[0];
        return suite->second(argc - 1, argv + 1);
    }
    std::fprintf(stderr, "usage: %s SUITE [CASE...] [QtTest's options]\nSuites:\n", argv[0]);
    for (const auto &[name, run] : suites)
        std::fprintf(stderr, "  %s\n", qPrintable(name));
    return 2;
}
