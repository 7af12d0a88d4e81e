# The generator reads only these media types as files when it is told to.
content_type_overrides:
  application/atom+xml: application/octet-stream
  application/xml: application/octet-stream
  application/zip: application/octet-stream
  image/jpeg: application/octet-stream
  image/png: application/octet-stream
  image/svg+xml: application/octet-stream
  image/webp: application/octet-stream
  image/x-icon: application/octet-stream
post_hooks: []
