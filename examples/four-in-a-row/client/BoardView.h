#pragma once

#include <QWidget>

namespace four {

/// Draws the board, and takes a click or a key from 1 to 7.
class BoardView : public QWidget
{
    Q_OBJECT

public:
    BoardView();

    /// `nextDisc` is shown over the column under the mouse; '.' for none.
    void setPosition(const QByteArray &cells, char nextDisc);

signals:
    void columnChosen(int column);

private:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

    QByteArray m_cells;
    char m_nextDisc = '.';
    int m_aim = 3;
};

} // namespace four
