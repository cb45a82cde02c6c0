#pragma once

#include "Game.h"

#include <QByteArray>

namespace four {

class Board
{
public:
    /// Returns false, changing nothing, if the column is full or does not exist.
    bool drop(int column, char disc);

    bool isWon() const { return m_cells.contains('R') || m_cells.contains('Y'); }
    bool isFull() const { return !m_cells.contains('.'); }
    const QByteArray &cells() const { return m_cells; }

private:
    char at(int column, int row) const;
    void markLinesThrough(int column, int row);

    QByteArray m_cells = QByteArray(Columns * Rows, '.');
};

} // namespace four
