description: Catches the damage that `pulumi preview` does not show.
runtime:
  name: nodejs
  options:
    # Without this, every machine that must run the pack installs its development dependencies too.
    production: true
