# AddressSanitizer and UndefinedBehaviorSanitizer for every target, stopping at the first finding.
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
add_link_options(-fsanitize=address,undefined)
