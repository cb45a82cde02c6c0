#pragma once

#include <QFile>
#include <QTemporaryDir>

namespace muster::test {

class Folder : public QTemporaryDir
{
public:
    /// Returns the file's path.
    QString save(const QString &name, const QByteArray &content) const
    {
        QFile file(filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
            qFatal("Cannot write %s", qPrintable(file.fileName()));
        return file.fileName();
    }
};

} // namespace muster::test
