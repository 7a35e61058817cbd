# A comment
spec:
  ports:
  - name: http  # trailing
    port: 80
  -
    - - nested
  "quoted key": [a, "b", {c: 1, 'd': [], e: {}}, -1.5]
  empty:
  args:
    - --flag=a:b#c
    - 'x': y
last: ~
