#include "TargetOptions.h"
#include "Verbs.h"
#include "platform/Save.h"

#include <QCoreApplication>

using namespace muster;

int main(int argc, char **argv)
{
    platform::CommandLine commandLine("muster-ctl",
                                      "Looks at and operates a Muster server.\n\n" + ctl::describeVerbs());
    remote::addTargetOptions(commandLine);
    ctl::addVerbOptions(commandLine);
    commandLine.parseOrExit(argc, argv, argc);

    const QCoreApplication application(argc, argv);
    return platform::exitCodeAfterOutput(ctl::runVerb(commandLine));
}
