#include "Settings.h"

#include "util/Units.h"

#include <QRegularExpression>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr qint64 Billion = 1'000'000'000;
constexpr qint64 KiB = 1024;
constexpr qint64 GiB = KiB * KiB * KiB;

/// What a kind of value adds to a setting's name and help.
struct Binding {
    QString valueName;
    QString defaultText;
    decltype(Setting::apply) apply;
    Setting::Shape shape = Setting::Shape::Value;
};

template <typename Parse, typename Store>
decltype(Setting::apply) parsing(Parse parse, Store store)
{
    return [=](const QString &text) -> std::optional<Failure> {
        const auto parsed = parse(text);
        if (!parsed)
            return Failure{parsed.problem()};
        store(*parsed);
        return std::nullopt;
    };
}

template <typename Target, typename Parse>
decltype(Setting::apply) assigning(Target &target, Parse parse)
{
    return parsing(parse, [&target](const auto &value) { target = Target(value); });
}

Binding flag(bool &target)
{
    return {{},
            {},
            assigning(target, [](const QString &text) { return Result(text == u"true"); }),
            Setting::Shape::Flag};
}

template <typename Integer>
Binding count(Integer &target, qint64 min, qint64 max)
{
    return {u"N"_s, QString::number(target),
            assigning(target, [=](const QString &text) { return parseCount(text, min, max); })};
}

Binding size(qint64 &target, qint64 min, qint64 max)
{
    return {u"SIZE"_s, formatSize(target),
            assigning(target, [=](const QString &text) { return parseSize(text, min, max); })};
}

Binding duration(Duration &target, Duration min, Duration max)
{
    return {u"TIME"_s, formatDuration(target),
            assigning(target, [=](const QString &text) { return parseDuration(text, min, max); })};
}

Binding endpoints(QList<Endpoint> &target)
{
    return {u"URL"_s,
            {},
            parsing(&Endpoint::parse, [&target](const Endpoint &each) { target.append(each); }),
            Setting::Shape::List};
}

Result<QString> parseHost(const QString &text)
{
    const Result<Endpoint> endpoint = Endpoint::parse(text);
    if (!endpoint)
        return Failure{endpoint.problem()};
    static const QRegularExpression moreThanAHost(uR"(://|\]:|^[^:]*:[^:]*$|^\s*[0-9]+\s*$)"_s);
    if (text.contains(moreThanAHost))
        return Failure{u"it takes a name or an address alone; use port or listen for the rest"_s};
    return endpoint->host;
}

} // namespace

QList<Setting> settingsFor(Options &options)
{
    QList<Setting> settings;
    const auto add = [&](const char *name, const Binding &value, const char *help) {
        settings.append({name, value.valueName, help, value.shape, value.defaultText, value.apply});
    };
    Limits &limits = options.server.limits;

    add("headless", flag(options.headless), "Open no monitor window. Implied without a display.");
    add("host", {u"HOST"_s, options.address.host, assigning(options.address.host, parseHost)},
        "The address to listen on; 0.0.0.0 is every IPv4 address.");
    add("port", count(options.address.port, 0, 65535), "The port to listen on; 0 picks one.");
    add("listen", endpoints(options.listen),
        "Listen at this tcp:// URL in place of host and port. Repeatable.");
    add("max-sessions", count(limits.maxSessions, 1, Billion),
        "Connected sessions; as many again may be away.");
    add("max-per-address", count(limits.maxPerAddress, 1, Billion),
        "Connected sessions from one IPv4 address or IPv6 /64. Loopback is exempt.");
    add("max-packet", size(limits.maxPacket, KiB, 65535), "The largest packet a client may send.");
    add("max-backlog", size(limits.maxBacklog, 64 * KiB, 1024 * GiB),
        "Bytes one session may leave unread or unacknowledged.");
    add("max-total-backlog", size(limits.maxTotalBacklog, 64 * KiB, 1024 * GiB),
        "The same for all sessions together; past it the largest ends.");
    add("max-rate", count(limits.maxRate, 0, Billion),
        "Packets a second from one session, in bursts of ten seconds' worth; 0 is off.");
    add("max-bandwidth", size(limits.maxBandwidth, 0, 2 * GiB),
        "Bytes a second from one session, in bursts of two seconds' worth; 0 is off.");
    add("idle-timeout", duration(limits.idleTimeout, 100ms, 24h), "How long a link may be silent.");
    add("resume-window", duration(limits.resumeWindow, 0s, 24h),
        "How long a session waits for its client after a lost link.");
    add("portable", flag(options.server.portable), "Use Qt's own event loop and sockets in place of epoll.");
    add("quiet", flag(options.quiet), "Log no joins and leaves.");
    return settings;
}

} // namespace muster
