#include "ui/Field.h"

#include "ui/Theme.h"

#include <QEvent>

namespace muster::ui {

Field::Field(const QString &objectName, const QString &hint, const QString &text) : QLineEdit(text)
{
    setObjectName(objectName);
    setPlaceholderText(hint);
    colorHint();
}

void Field::changeEvent(QEvent *event)
{
    QLineEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        colorHint();
}

void Field::colorHint()
{
    QPalette own; // The other roles stay inherited.
    own.setColor(QPalette::PlaceholderText, colorOf(Tone::Muted, palette()));
    if (own.placeholderText() != palette().placeholderText())
        setPalette(own);
}

} // namespace muster::ui
