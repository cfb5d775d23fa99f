#error "The package must leave this file out of the build."
