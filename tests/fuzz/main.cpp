#include "Input.h"
#include "Targets.h"

#include <QDir>

namespace {

using namespace muster::fuzz;

const Target *target = nullptr;

/// libFuzzer leaves options that begin with two dashes to the program.
QString option(const QStringList &arguments, const QString &name)
{
    return arguments.filter(name).value(0).mid(name.size());
}

void writeSeeds(const QDir &directory)
{
    int number = 0;
    for (const QByteArray &seed : target->seeds()) {
        QFile file(directory.filePath(QStringLiteral("seed-%1").arg(++number)));
        require(file.open(QIODevice::WriteOnly) && file.write(seed) == seed.size(), "seeds can be written");
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's interface

extern "C" int LLVMFuzzerInitialize(int *count, char ***values)
{
    const QStringList arguments(*values, *values + *count);
    for (const Target *candidate : Targets) {
        if (option(arguments, "--target=") == candidate->name)
            target = candidate;
    }
    if (!target) {
        qCritical("usage: muster-fuzz --target=NAME [--write-seeds=DIRECTORY] [LIBFUZZER-ARGUMENT...]");
        for (const Target *candidate : Targets)
            qCritical("  --target=%s", candidate->name);
        std::exit(2);
    }
    if (const QString directory = option(arguments, "--write-seeds="); !directory.isEmpty())
        writeSeeds(directory);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const quint8 *data, std::size_t size)
{
    target->run(QByteArrayView(data, qsizetype(size)));
    return 0;
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
