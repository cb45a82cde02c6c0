#pragma once

#include "BanList.h"

#include <QList>

#include <set>

namespace muster {

/// The bans as a text: one address or range on each line, and comments after `#`. With a file, each change
/// first reads it again and then replaces it atomically, so edits by hand and comments survive. A function
/// that fails has changed nothing.
class BanStore
{
public:
    /// Without a `path` the bans are kept in memory.
    explicit BanStore(QString path) : m_path(std::move(path)) {}

    /// A missing file changes nothing, so that losing it lifts no ban.
    std::optional<Failure> load();

    /// Returns whether that made a difference.
    Result<bool> apply(const BanChanges &changes);

    std::set<AddressRange> ranges() const;

private:
    struct Line {
        QString text;
        std::optional<AddressRange> range;
    };

    Result<QList<Line>> read() const;
    std::optional<Failure> write(const QList<Line> &lines) const;

    QString m_path;
    QList<Line> m_lines;
};

} // namespace muster
