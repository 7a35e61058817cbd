- id: kfast-validate
  name: kfast validate
  description: Says what a Kubernetes API server would refuse. Needs kfast on PATH.
  entry: kfast validate
  language: system
  files: \.(ya?ml|json)$
  # One run for all files, so that a CRD in one covers the objects in another.
  require_serial: true
- id: kfast-validate-repo
  name: kfast validate --repo
  description: Checks every overlay and every manifest of the repository. Needs kfast on PATH.
  entry: kfast validate --repo .
  language: system
  # Any file can go into an overlay, and so can the removal of one.
  always_run: true
  pass_filenames: false
