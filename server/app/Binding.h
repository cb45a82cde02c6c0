#pragma once

#include "text/Units.h"

#include <QList>

#include <functional>
#include <optional>

namespace muster {

/// Ties a setting to the variable that it fills.
struct Binding {
    enum class Shape { Flag, Number, Text, Path, List };

    Shape shape = Shape::Text;
    QString valueName;
    QString defaultText;
    /// Takes a list's items, or one value (`true` or `false` for a flag), in place of what the variable held.
    /// Or says what is wrong with them.
    std::function<std::optional<Failure>(const QStringList &)> store;
};

namespace binding {

/// `parse` turns text into a Result of something that `target` can hold.
template <typename Target, typename Parse>
Binding one(Target &target, Parse parse, Binding described)
{
    described.store = [&target, parse](const QStringList &texts) -> std::optional<Failure> {
        for (const QString &text : texts) {
            const auto parsed = parse(text);
            if (!parsed)
                return Failure{parsed.problem()};
            target = Target(*parsed);
        }
        return std::nullopt;
    };
    return described;
}

template <typename Item, typename Parse>
Binding list(QList<Item> &target, Parse parse, const QString &valueName)
{
    const auto store = [&target, parse](const QStringList &texts) -> std::optional<Failure> {
        target.clear();
        for (const QString &text : texts) {
            const Result<Item> parsed = parse(text);
            if (!parsed)
                return Failure{parsed.problem()};
            target.append(*parsed);
        }
        return std::nullopt;
    };
    return {Binding::Shape::List, valueName, {}, store};
}

Binding flag(bool &target);
Binding count(qint64 &target, qint64 min, qint64 max);
Binding size(qint64 &target, qint64 min, qint64 max);
Binding duration(Duration &target, Duration min, Duration max);
Binding file(QString &target);
Binding folder(QString &target);
Binding host(QString &target);
Binding port(quint16 &target);
Binding port(std::optional<quint16> &target);

} // namespace binding
} // namespace muster
