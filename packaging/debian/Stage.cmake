# cpack runs this on the installed components, before it packs them.

set(stage ${CPACK_TEMPORARY_DIRECTORY})

file(COPY ${stage}/Server/usr/share/muster/muster.toml DESTINATION ${stage}/Server/etc/muster)

# /usr/bin/muster-server is an alternative: this one where it is installed, and otherwise muster-server-headless.
file(RENAME ${stage}/Desktop/usr/bin/muster-server ${stage}/Desktop/usr/bin/muster-server-desktop)

foreach(component IN LISTS CPACK_COMPONENTS_ALL)
    string(TOUPPER ${component} key)
    set(doc_dir ${stage}/${component}/usr/share/doc/${CPACK_DEBIAN_${key}_PACKAGE_NAME})
    file(COPY ${CMAKE_CURRENT_LIST_DIR}/../../LICENSE DESTINATION ${doc_dir} NO_SOURCE_PERMISSIONS)
    file(RENAME ${doc_dir}/LICENSE ${doc_dir}/copyright)
endforeach()
