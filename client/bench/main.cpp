#include "Workloads.h"
#include "load/ClientPool.h"
#include "measure/Progress.h"
#include "platform/CommandLine.h"
#include "platform/Save.h"

#include <QCoreApplication>

using namespace muster;

namespace {

Result<bench::Report> measure(const bench::Options &options)
{
    try {
        bench::Report report(options);
        bench::findWorkload(options.workload)->run(options, report);
        return report;
    } catch (const Failure &failure) {
        return failure;
    }
}

} // namespace

int main(int argc, char **argv)
{
    const auto options = bench::Options::parseOrExit(argc, argv);
    const QCoreApplication application(argc, argv);
    bench::ClientPool::stopOnSignals();
    const Result<bench::Report> report = measure(options);
    bench::showProgress({});
    if (!report) {
        platform::printProblem(report.problem());
        return platform::ExitFailure;
    }
    platform::printLine(options.json ? report->json() : report->table());
    if (!report->isClean()) {
        platform::printProblem(QStringLiteral("Messages were lost, repeated or reordered."));
        return platform::ExitFailure;
    }
    return platform::exitCodeAfterOutput(0);
}
