#pragma once

#include <QLineEdit>

namespace muster::ui {

/// A line edit whose hint stays readable: some of Qt's platform themes leave it black in a dark palette.
class Field : public QLineEdit
{
    Q_OBJECT

public:
    Field(const QString &objectName, const QString &hint, const QString &text = {});

protected:
    void changeEvent(QEvent *event) override;

private:
    void colorHint();
};

} // namespace muster::ui
