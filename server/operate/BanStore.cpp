#include "BanStore.h"

#include "platform/Files.h"
#include "platform/Save.h"

#include <QDir>
#include <QRegularExpression>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr qsizetype MaxFileBytes = 16 << 20;

} // namespace

std::optional<Failure> BanStore::load()
{
    Result<QList<Line>> lines = read();
    if (!lines)
        return Failure{lines.problem()};
    m_lines = std::move(*lines);
    return {};
}

Result<bool> BanStore::apply(const BanChanges &changes)
{
    Result<QList<Line>> current = read();
    if (!current)
        return Failure{current.problem()};
    QList<Line> &lines = *current;

    BanChanges missing = changes;
    bool differs = 0 < lines.removeIf([&](const Line &line) {
        const auto change = line.range ? changes.find(*line.range) : changes.end();
        if (change == changes.end())
            return false;
        missing.erase(change->first);
        return !change->second;
    });
    for (const auto &[range, banned] : missing) {
        if (banned)
            lines.append({range.toString(), range});
        differs = differs || banned;
    }
    if (const std::optional<Failure> failure = differs ? write(lines) : std::nullopt)
        return *failure;
    m_lines = std::move(lines);
    return differs;
}

std::set<AddressRange> BanStore::ranges() const
{
    std::set<AddressRange> ranges;
    for (const Line &line : m_lines) {
        if (line.range)
            ranges.insert(*line.range);
    }
    return ranges;
}

Result<QList<BanStore::Line>> BanStore::read() const
{
    if (m_path.isEmpty())
        return m_lines;
    if (const QFileInfo info(m_path); !info.exists() && info.dir().exists())
        return m_lines;
    const Result<QString> content = platform::readTextFile(m_path, MaxFileBytes);
    if (!content)
        return Failure{content.problem()};
    static const QRegularExpression lineEnd(u"\r\n?|\n"_s);

    QList<Line> lines;
    for (const QString &text : content->split(lineEnd)) {
        Line &line = lines.emplaceBack(Line{text});
        if (const QString entry = text.section(u'#', 0, 0).trimmed(); !entry.isEmpty()) {
            const Result<AddressRange> range = AddressRange::parse(entry);
            if (!range)
                return Failure{u"%1:%2: %3"_s.arg(m_path, QString::number(lines.size()), range.problem())};
            line.range = *range;
        }
    }
    if (lines.last().text.isEmpty())
        lines.removeLast();
    return lines;
}

std::optional<Failure> BanStore::write(const QList<Line> &lines) const
{
    if (m_path.isEmpty())
        return {};
    QByteArray bytes;
    for (const Line &line : lines)
        bytes += line.text.toUtf8() + '\n';
    if (bytes.size() > MaxFileBytes)
        return Failure{u"%1: a ban file holds 16MiB at most"_s.arg(m_path)};
    return platform::saveFile(m_path, bytes);
}

} // namespace muster
