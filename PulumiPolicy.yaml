description: Catches the damage that `pulumi preview` does not show.
runtime:
  name: nodejs
  options:
    # A tarball that was packed with `ignore-scripts` still names its development dependencies.
    production: true
