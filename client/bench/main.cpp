#include "Workloads.h"
#include "cli/CommandLine.h"
#include "cli/Save.h"
#include "linux/EpollDispatcher.h"
#include "load/Crowd.h"
#include "measure/Progress.h"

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
    QCoreApplication::setEventDispatcher(new EpollDispatcher);
    const QCoreApplication application(argc, argv);
    bench::Crowd::stopOnSignals();
    const Result<bench::Report> report = measure(options);
    bench::showProgress({});
    if (!report) {
        cli::printProblem(report.problem());
        return cli::ExitFailure;
    }
    cli::printLine(options.json ? report->json() : report->table());
    if (!report->isClean()) {
        cli::printProblem(QStringLiteral("Messages were lost, repeated or reordered."));
        return cli::ExitFailure;
    }
    return cli::exitCodeAfterOutput(0);
}
