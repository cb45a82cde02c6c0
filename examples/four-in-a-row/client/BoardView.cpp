#include "BoardView.h"

#include "Game.h"

#include <QMouseEvent>
#include <QPainter>

namespace four {
namespace {

constexpr int Cell = 64;

void drawDisc(QPainter &painter, int column, int row, char disc, const QColor &empty)
{
    const QPointF centre((column + 0.5) * Cell, (row + 0.5) * Cell);
    const QChar colour = QChar::fromLatin1(disc).toLower();
    painter.setBrush(colour == 'r' ? QColor("#e03e36") : colour == 'y' ? QColor("#ffd23f") : empty);
    painter.drawEllipse(centre, 0.4 * Cell, 0.4 * Cell);
    if (colour != disc) {
        painter.setBrush(Qt::white);
        painter.drawEllipse(centre, 0.15 * Cell, 0.15 * Cell);
    }
}

} // namespace

BoardView::BoardView()
{
    setFixedSize(Columns * Cell, (Rows + 1) * Cell);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void BoardView::setPosition(const QByteArray &cells, char nextDisc)
{
    m_cells = cells;
    m_nextDisc = nextDisc;
    update();
}

void BoardView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor("#2456b8"));
    painter.drawRoundedRect(rect().adjusted(0, Cell, 0, 0), 12, 12);

    const QColor empty = palette().window().color();
    const QByteArray cells = m_cells.leftJustified(Columns * Rows, '.');
    drawDisc(painter, m_aim, 0, m_nextDisc, empty);
    for (int cell = 0; cell < Columns * Rows; ++cell)
        drawDisc(painter, cell % Columns, 1 + cell / Columns, cells[cell], empty);
}

void BoardView::mouseMoveEvent(QMouseEvent *event)
{
    m_aim = std::clamp(event->pos().x() / Cell, 0, Columns - 1);
    update();
}

void BoardView::mousePressEvent(QMouseEvent *event)
{
    emit columnChosen(event->pos().x() / Cell);
}

void BoardView::keyPressEvent(QKeyEvent *event)
{
    if (const int column = event->key() - Qt::Key_1; column >= 0 && column < Columns)
        emit columnChosen(column);
}

} // namespace four
