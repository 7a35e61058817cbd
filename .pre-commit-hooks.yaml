- id: kfast-validate
  name: kfast validate
  description: Says what a Kubernetes API server would refuse. Needs kfast on PATH.
  entry: kfast validate
  language: system
  files: \.(ya?ml|json)$
  # One run for all files, so that a CRD in one covers the objects in another.
  require_serial: true
