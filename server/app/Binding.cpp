#include "Binding.h"

#include "text/Endpoint.h"
#include "text/Text.h"

#include <QRegularExpression>

namespace muster::binding {
namespace {

using namespace Qt::StringLiterals;
using Shape = Binding::Shape;

Result<bool> parseFlag(const QString &text)
{
    if (text != u"true" && text != u"false")
        return Failure{u"%1 is neither true nor false"_s.arg(inQuotes(text))};
    return text == u"true";
}

/// An unset shell variable must not quietly switch off what the file is for.
Result<QString> parsePath(const QString &text)
{
    if (text.isEmpty())
        return Failure{u"the file name is empty"_s};
    return text;
}

Result<QString> parseHost(const QString &text)
{
    const Result<Endpoint> endpoint = Endpoint::parse(text);
    if (!endpoint)
        return Failure{endpoint.problem()};
    static const QRegularExpression moreThanAHost(uR"(://|\]:|^[^:]*:[^:]*$|^\s*[0-9]+\s*$)"_s);
    if (text.contains(moreThanAHost))
        return Failure{u"it takes a name or an address alone, without a scheme or a port"_s};
    return endpoint->host;
}

Result<quint16> parsePort(const QString &text)
{
    const Result<qint64> number = parseCount(text, 0, 65535);
    if (!number)
        return Failure{number.problem()};
    return quint16(*number);
}

} // namespace

Binding flag(bool &target)
{
    return one(target, parseFlag, {Shape::Flag});
}

Binding count(qint64 &target, qint64 min, qint64 max)
{
    const auto parse = [=](const QString &text) { return parseCount(text, min, max); };
    return one(target, parse, {Shape::Number, u"N"_s, QString::number(target)});
}

Binding size(qint64 &target, qint64 min, qint64 max)
{
    const auto parse = [=](const QString &text) { return parseSize(text, min, max); };
    return one(target, parse, {Shape::Text, u"SIZE"_s, formatSize(target)});
}

Binding duration(Duration &target, Duration min, Duration max)
{
    const auto parse = [=](const QString &text) { return parseDuration(text, min, max); };
    return one(target, parse, {Shape::Text, u"TIME"_s, formatDuration(target)});
}

Binding file(QString &target)
{
    return one(target, parsePath, {Shape::Path, u"FILE"_s, target});
}

Binding folder(QString &target)
{
    Binding binding = file(target);
    binding.valueName = u"DIR"_s;
    return binding;
}

Binding host(QString &target)
{
    return one(target, parseHost, {Shape::Text, u"HOST"_s, target});
}

Binding port(quint16 &target)
{
    return one(target, parsePort, {Shape::Number, u"N"_s, QString::number(target)});
}

Binding port(std::optional<quint16> &target)
{
    return one(target, parsePort, {Shape::Number, u"N"_s, target ? QString::number(*target) : QString()});
}

} // namespace muster::binding
